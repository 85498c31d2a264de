package corpus

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"foxing/internal/files"
)

type format int

const (
	plainText format = iota
	jsonLines
	parquetFile
)

type input struct {
	path       string
	size       int64
	modified   time.Time
	format     format
	compressed bool
	stream     bool // a pipe, which has no size and can be read only once
	builtIn    bool
}

func newInput(path string, info fs.FileInfo) (in input, extension string) {
	in = input{path: path, size: info.Size(), modified: info.ModTime(), stream: !info.Mode().IsRegular()}
	name := strings.ToLower(filepath.Base(path))
	if extension = filepath.Ext(name); slices.Contains([]string{".gz", ".zst", ".zstd"}, extension) {
		in.compressed, extension = true, filepath.Ext(strings.TrimSuffix(name, extension))
	}
	switch extension {
	case ".jsonl", ".ndjson", ".json":
		in.format = jsonLines
	case ".parquet":
		in.format = parquetFile
	}
	return in, extension
}

func (in input) open() (io.ReadCloser, error) {
	if in.builtIn {
		return io.NopCloser(strings.NewReader(sample)), nil
	}
	if in.format == parquetFile {
		return files.Fetch(in.path)
	}
	return files.Open(in.path)
}

// findInputs lists the files at paths, each folder's in order of name, and those of the folders'
// files that are not text.
func findInputs(paths []string) (inputs []input, ignored []string, err error) {
	if len(paths) == 0 {
		return []input{{path: "built-in sample", size: int64(len(sample)), builtIn: true}}, nil, nil
	}
	var search folderSearch
	for _, path := range paths {
		info, err := files.Stat(path)
		if err != nil {
			return nil, nil, fmt.Errorf("text %s: %w", path, errors.Unwrap(err))
		}
		if !info.IsDir() {
			in, _ := newInput(path, info)
			search.inputs = append(search.inputs, in)
			continue
		}
		before := len(search.inputs)
		if err := search.walk(path, []fs.FileInfo{info}); err != nil {
			return nil, nil, err
		}
		if len(search.inputs) == before {
			return nil, nil, fmt.Errorf("%s holds no text (.txt, .jsonl or .parquet; the first two may be .gz or .zst)", path)
		}
	}
	return search.inputs, search.ignored, nil
}

type folderSearch struct {
	inputs  []input
	ignored []string
}

// walk follows links, of which Hugging Face's download cache is made, but not back into one of
// the folders that it is in.
func (s *folderSearch) walk(folder string, within []fs.FileInfo) error {
	entries, err := files.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := files.Join(folder, entry.Name())
		info, err := files.Lookup(path)
		if err != nil {
			return err
		}
		in, extension := newInput(path, info)
		switch {
		case slices.ContainsFunc(within, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }):
		case info.IsDir():
			if err := s.walk(path, append(within, info)); err != nil {
				return err
			}
		case in.stream || !isText(entry.Name(), extension, in.compressed):
			s.ignored = append(s.ignored, path)
		default:
			s.inputs = append(s.inputs, in)
		}
	}
	return nil
}

// isText tells a folder's text from what comes with it, such as README.md and dataset_info.json.
func isText(name, extension string, compressed bool) bool {
	switch extension {
	case ".txt", ".text", ".jsonl", ".ndjson", ".parquet":
		return true
	case ".json":
		return compressed // as C4 is published
	case "":
		return name != strings.ToUpper(name) || name == strings.ToLower(name) // wiki_00, but not LICENSE
	}
	return false
}

func totalSize(inputs []input) (size int64) {
	for _, in := range inputs {
		size += in.size
	}
	return size
}

func needsIndex(inputs []input) bool {
	return totalSize(inputs) > maxInMemory ||
		slices.ContainsFunc(inputs, func(in input) bool { return in.compressed || in.stream || in.format == parquetFile })
}
