package corpus

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"foxing/internal/files"
)

// An index file holds the paragraphs' text, their records, the summary as JSON, and the summary's
// size in 8 bytes. indexVersion changes with that layout and with the rules for paragraphs.
const indexVersion = 4

// openIndex opens the inputs' index, and builds it first if it is absent or out of date.
func openIndex(ctx context.Context, paths []string, inputs []input, options Options) (*Corpus, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, cacheError(err)
	}
	name, stamp, err := identify(paths, inputs, options)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(cache, "foxing", "corpus", name+".index")
	stream := slices.ContainsFunc(inputs, func(in input) bool { return in.stream })
	c, err := loadIndex(path)
	if err == nil && (stream || !c.serves(stamp, inputs, options.Validation)) {
		err = errors.Join(errors.New("out of date"), c.Close())
	}
	if err != nil {
		c, err = buildIndex(ctx, path, stamp, inputs, options, !stream)
		if err != nil {
			return nil, err
		}
	}
	for i, in := range inputs {
		c.summary.Inputs[i].Path = in.path
	}
	// The lock and the time tell prune that the index is in use. It can be read without them.
	_ = files.TryLock(c.file)
	_ = os.Chtimes(path, time.Time{}, time.Now())
	prune(filepath.Dir(path))
	return c, nil
}

func (c *Corpus) serves(stamp string, inputs []input, validation float64) bool {
	return c.summary.Stamp == stamp && len(c.summary.Inputs) == len(inputs) && (validation == 0 || validation == c.summary.Split.Share)
}

// identify returns a name for what the user named, so that a corpus that was edited or has grown
// replaces its old index, and a stamp that tells whether it was.
func identify(paths []string, inputs []input, options Options) (name, stamp string, err error) {
	names, stamps := sha256.New(), sha256.New()
	fmt.Fprintf(names, "%q %q\n", options.Column, options.Encoding)
	for _, path := range paths {
		path, err := files.Abs(path)
		if err != nil {
			return "", "", err
		}
		fmt.Fprintf(names, "%q\n", path)
	}
	fmt.Fprintln(stamps, indexVersion, options.Markdown)
	for _, in := range inputs {
		fmt.Fprintf(stamps, "%q %d %d\n", filepath.Base(in.path), in.size, in.modified.UnixNano())
	}
	return fmt.Sprintf("%.12x", names.Sum(nil)), fmt.Sprintf("%x", stamps.Sum(nil)), nil
}

// The cache keeps the indexes that were used last, for so long.
const keptIndexes, keptFor = 4, 30 * 24 * time.Hour

// prune removes old indexes, and the drafts of killed runs. No live run leaves its draft alone for a
// day. What cannot be removed now is tried again by the next run.
func prune(folder string) {
	entries, _ := os.ReadDir(folder)
	var indexes []fs.FileInfo
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil:
		case indexName.MatchString(info.Name()):
			indexes = append(indexes, info)
		case strings.HasPrefix(info.Name(), unfinished) && time.Since(info.ModTime()) > 24*time.Hour:
			_ = os.Remove(filepath.Join(folder, info.Name()))
		}
	}
	slices.SortFunc(indexes, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, info := range indexes {
		if expired := time.Since(info.ModTime()) > keptFor; expired || i >= keptIndexes {
			removeUnused(filepath.Join(folder, info.Name()), expired)
		}
	}
}

var indexName = regexp.MustCompile(`^[0-9a-f]{24}\.index$`)

// removeUnused spares an index that another run may be reading: on a network file system, that run
// would fail. Where there are no locks to tell by, only age counts.
func removeUnused(path string, expired bool) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	if err := files.TryLock(file); err == nil || expired && !errors.Is(err, files.ErrLocked) {
		_ = os.Remove(path)
	}
}

func loadIndex(path string) (*Corpus, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	c := &Corpus{file: file}
	if err := c.readSummary(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return c, nil
}

func (c *Corpus) readSummary() error {
	var trailer [8]byte
	end, err := c.file.Seek(-int64(len(trailer)), io.SeekEnd)
	if err != nil {
		return err
	}
	if _, err := c.file.ReadAt(trailer[:], end); err != nil {
		return err
	}
	size := int64(binary.LittleEndian.Uint64(trailer[:]))
	if err := json.NewDecoder(io.NewSectionReader(c.file, end-size, size)).Decode(&c.summary); err != nil {
		return err
	}
	held := c.summary.Split.Held
	if c.summary.Paragraphs < 1 || c.summary.Bytes+c.summary.Paragraphs*recordBytes != end-size || held != nil && int64(len(held)) != (c.summary.Paragraphs+7)/8 {
		return io.ErrUnexpectedEOF
	}
	return nil
}
