package corpus

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"foxing/internal/files"
)

// buildIndex writes under a name of its own, so that an index is whole or absent even when the
// parts of a cluster job all build it at once, on a file system without locks.
func buildIndex(ctx context.Context, path, stamp string, inputs []input, options Options, keep bool) (_ *Corpus, err error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, cacheError(err)
	}
	removeAbandoned(folder)
	records, err := files.ScratchIn(folder)
	if err != nil {
		return nil, cacheError(err)
	}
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
		err = files.Publish(file, path)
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
