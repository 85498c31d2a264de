package corpus

import (
	"bufio"
	"cmp"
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
	"slices"
	"time"

	"foxing/internal/files"
)

// An index file holds the paragraphs' text, their records, the summary as JSON, and the summary's
// size in 8 bytes. indexVersion changes with that layout and with the rules for paragraphs.
const indexVersion = 2

// openIndex opens the inputs' index, and builds it first if it is absent or out of date.
func openIndex(ctx context.Context, inputs []input, options Options) (*Corpus, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, cacheError(err)
	}
	name, stamp, err := identify(inputs, options)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(cache, "foxing", "corpus", name+".index")
	stream := slices.ContainsFunc(inputs, func(in input) bool { return in.stream })
	if c, err := loadIndex(path); err == nil {
		if c.Stamp == stamp && len(c.Inputs) == len(inputs) && !stream {
			for i, in := range inputs {
				c.Inputs[i].Path = in.path // as spelt in this run
			}
			return c, nil
		}
		_ = c.Close() // only read
	}
	return buildIndex(ctx, path, stamp, inputs, options, !stream)
}

// identify returns a name for what is read, so that an edited corpus replaces its old index, and
// a stamp that tells whether it was edited.
func identify(inputs []input, options Options) (name, stamp string, err error) {
	names, stamps := sha256.New(), sha256.New()
	fmt.Fprintf(names, "%q %q\n", options.Column, options.Encoding)
	fmt.Fprintln(stamps, indexVersion)
	for _, in := range inputs {
		path, err := files.Abs(in.path)
		if err != nil {
			return "", "", err
		}
		fmt.Fprintf(names, "%q\n", path)
		fmt.Fprintln(stamps, in.size, in.modified.UnixNano())
	}
	return fmt.Sprintf("%.12x", names.Sum(nil)), fmt.Sprintf("%x", stamps.Sum(nil)), nil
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
	if c.Paragraphs < 1 || c.Bytes+c.Paragraphs*recordBytes != end-size {
		return io.ErrUnexpectedEOF
	}
	return nil
}

// buildIndex writes under a temporary name, so that an index is whole or absent even when the
// parts of a cluster job all build it at once.
func buildIndex(ctx context.Context, path, stamp string, inputs []input, options Options, keep bool) (_ *Corpus, err error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, cacheError(err)
	}
	removeAbandoned(folder)
	records, err := os.CreateTemp(folder, unfinished)
	if err != nil {
		return nil, cacheError(err)
	}
	defer discard(records.Name())
	defer records.Close()
	file, err := os.CreateTemp(folder, unfinished)
	if err != nil {
		return nil, cacheError(err)
	}
	defer discard(file.Name()) // an open file can still be read
	c := &Corpus{file: file}
	defer func() {
		if err != nil {
			_ = file.Close() // abandoned
		}
	}()

	const bufferBytes = 1 << 20
	text, table := bufio.NewWriterSize(file, bufferBytes), bufio.NewWriterSize(records, bufferBytes)
	c.summary, err = build(ctx, inputs, options, text, table)
	// A buffered writer keeps its first error, which tells a full cache from a bad input.
	if err := cmp.Or(text.Flush(), table.Flush()); err != nil {
		return nil, cacheError(err)
	}
	if err != nil {
		return nil, err
	}
	c.Stamp = stamp
	if err = c.finishIndex(records); err == nil && keep {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return nil, cacheError(err)
	}
	return c, nil
}

func (c *Corpus) finishIndex(records *os.File) error {
	if _, err := io.Copy(c.file, io.NewSectionReader(records, 0, c.Paragraphs*recordBytes)); err != nil {
		return err
	}
	summary, err := json.Marshal(c.summary)
	if err != nil {
		return err
	}
	if _, err := c.file.Write(binary.LittleEndian.AppendUint64(summary, uint64(len(summary)))); err != nil {
		return err
	}
	return c.file.Sync()
}

const unfinished = "unfinished-*"

// removeAbandoned clears up after runs that were killed. No live one leaves its files alone for a day.
func removeAbandoned(folder string) {
	names, _ := fs.Glob(os.DirFS(folder), unfinished)
	for _, name := range names {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			discard(path)
		}
	}
}

// discard removes an unfinished file. If that fails, a later run finds it abandoned.
func discard(path string) { _ = os.Remove(path) }

func cacheError(cause error) error {
	return fmt.Errorf("cannot write the corpus index: %w; set XDG_CACHE_HOME (HOME on macOS) to a folder with room for the uncompressed text", cause)
}
