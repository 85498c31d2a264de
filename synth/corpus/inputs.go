package corpus

import (
	"cmp"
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
	"foxing/internal/splitname"
	"foxing/internal/table"
)

type format int

const (
	unknown format = iota // plain text, unless it begins as one of the next two does
	jsonLines
	delimited
	parquetFile
	otherTable // Arrow or a workbook
)

var formats = map[string]format{
	".jsonl": jsonLines, ".ndjson": jsonLines, ".json": jsonLines, ".csv": delimited, ".tsv": delimited,
	".parquet": parquetFile, ".arrow": otherTable, ".xlsx": otherTable, ".xlsm": otherTable,
}

type input struct {
	path       string
	size       int64
	modified   time.Time
	format     format
	compressed bool
	stream     bool // a pipe, which has no size and can be read only once
	builtIn    bool
}

func newInput(path string, info fs.FileInfo) input {
	name := table.NameOf(path)
	in := input{
		path: path, size: info.Size(), modified: info.ModTime(),
		format: formats[name.Format], compressed: name.Compressed, stream: !info.Mode().IsRegular(),
	}
	if in.format == parquetFile && in.compressed {
		in.format = otherTable
	}
	return in
}

func (in input) open() (io.ReadCloser, error) {
	if in.builtIn {
		return io.NopCloser(strings.NewReader(sample)), nil
	}
	if in.format == parquetFile {
		return files.At(in.path).Fetch()
	}
	return files.At(in.path).Open()
}

// search finds the files of a corpus.
type search struct {
	Options
	takesMarkdown bool
	ignored       []string
	notes         []string
}

// findInputs lists the files at paths, each folder's in order of name, with notes on those that it left out.
func findInputs(paths []string, options Options) (inputs []input, notes []string, err error) {
	if len(paths) == 0 {
		return []input{{path: "built-in sample", size: int64(len(sample)), builtIn: true}}, nil, nil
	}
	s := search{Options: options}
	for _, path := range paths {
		info, err := files.At(path).Stat()
		if err != nil {
			return nil, nil, cmp.Or(files.Outage(err), fmt.Errorf("text %s: %w", path, errors.Unwrap(err)))
		}
		found := []input{newInput(path, info)}
		if info.IsDir() {
			found, err = s.folder(path, info)
		}
		if err != nil {
			return nil, nil, err
		}
		inputs = append(inputs, found...)
	}
	if len(s.ignored) > 0 {
		s.notes = append(s.notes, fmt.Sprintf("left out %d of the folders' files as not text, such as %s; name a file itself to use it",
			len(s.ignored), s.ignored[0]))
	}
	return inputs, s.notes, nil
}

// found is a file in a folder that the user named.
type found struct {
	input
	split string
	made  bool // by Foxing
}

// folder returns the text in a folder. Foxing's own shards, and the splits that a dataset holds out,
// count only where there is nothing else, since the user can then mean nothing else.
func (s *search) folder(path string, info fs.FileInfo) (inputs []input, _ error) {
	s.takesMarkdown = s.Markdown
	ignored := len(s.ignored)
	all, err := s.walk(path, "", []fs.FileInfo{info})
	if err == nil && len(all) == 0 { // beside other text, Markdown is mostly notes about it
		s.takesMarkdown, s.ignored = true, s.ignored[:ignored]
		all, err = s.walk(path, "", []fs.FileInfo{info})
	}
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(all, func(f found) bool { return !f.made }) {
		all = slices.DeleteFunc(all, func(f found) bool { return f.made })
	}
	hasTraining := slices.ContainsFunc(all, func(f found) bool { return f.split == splitname.Train })
	var heldOut []input
	for _, f := range all {
		// A book called The Acid Test is no split.
		isSplit := hasTraining || f.format != unknown || splitname.Whole(table.NameOf(f.path).Stem)
		if isSplit && f.split != "" && f.split != splitname.Train {
			heldOut = append(heldOut, f.input)
		} else {
			inputs = append(inputs, f.input)
		}
	}
	switch {
	case len(all) == 0:
		return nil, fmt.Errorf("%s holds no text: no .txt, .md, .jsonl, .parquet or .arrow file, and no table with the column %q", path, s.Column)
	case len(inputs) == 0:
		return heldOut, nil
	case len(heldOut) > 0:
		s.notes = append(s.notes, fmt.Sprintf("left out %d of the folder's files as a test or validation split, such as %s; name a file itself to use it",
			len(heldOut), heldOut[0].path))
	}
	return inputs, nil
}

// walk follows links, of which Hugging Face's download cache is made, but not back into one of
// the folders that it is in.
func (s *search) walk(root, within string, above []fs.FileInfo) (all []found, _ error) {
	folder := files.Join(root, within)
	entries, err := files.At(folder).ReadDir()
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name, path := entry.Name(), files.Join(folder, entry.Name())
		made := table.OwnShard(entries, name)
		if strings.HasPrefix(name, ".") || made && (within != "" || entry.IsDir()) {
			continue
		}
		info, err := files.Lookup(path)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(above, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
			continue
		}
		if info.IsDir() {
			inside, err := s.walk(root, filepath.Join(within, name), append(above, info))
			if err != nil {
				return nil, err
			}
			all = append(all, inside...)
			continue
		}
		in := newInput(path, info)
		switch isText, err := s.isText(in); {
		case err != nil:
			return nil, err
		case isText:
			all = append(all, found{in, splitname.Of(filepath.Join(within, name)), made})
		default:
			s.ignored = append(s.ignored, path)
		}
	}
	return all, nil
}

// isText tells a folder's text from what comes with it, such as README.md, dataset_info.json and a catalogue.
func (s *search) isText(in input) (bool, error) {
	name := filepath.Base(in.path)
	switch extension := table.NameOf(name).Format; {
	case in.stream:
		return false, nil
	case extension == "":
		return name != strings.ToUpper(name) || name == strings.ToLower(name), nil // wiki_00, but not LICENSE
	case extension == ".json":
		return in.compressed, nil // as C4 is published
	case isMarkdown(extension):
		stem := table.NameOf(name).Stem
		return s.takesMarkdown && !slices.Contains([]string{"readme", "changelog", "license", "contributing"}, strings.ToLower(stem)), nil
	case in.format == unknown:
		return extension == ".txt" || extension == ".text", nil
	case in.format == jsonLines, in.format == parquetFile:
		return true, nil
	case table.Companion(name):
		return false, nil
	case extension == ".arrow":
		return true, nil
	}
	_, err := s.openTable(in, in.open)
	if errors.Is(err, table.ErrColumns) {
		return false, nil
	}
	return true, err
}

func totalSize(inputs []input) (size int64) {
	for _, in := range inputs {
		size += in.size
	}
	return size
}

func needsIndex(inputs []input) bool {
	return totalSize(inputs) > maxInMemory ||
		slices.ContainsFunc(inputs, func(in input) bool {
			return in.compressed || in.stream || in.format == parquetFile || in.format == otherTable
		})
}
