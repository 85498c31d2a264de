package corpus

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"foxing/internal/files"
)

// buildIndex writes under a name of its own, so that an index is whole or absent even when the
// parts of a cluster job all build it at once, on a file system without locks.
func buildIndex(ctx context.Context, path, stamp string, inputs []input, options Options, keep bool) (_ *Corpus, err error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, cacheError(err)
	}
	records, err := files.ScratchIn(folder)
	if err != nil {
		return nil, cacheError(err)
	}
	defer records.Close()
	marks, err := files.ScratchIn(folder)
	if err != nil {
		return nil, cacheError(err)
	}
	defer marks.Close()
	file, err := os.CreateTemp(folder, unfinished)
	if err != nil {
		return nil, cacheError(err)
	}
	defer func() { _ = os.Remove(file.Name()) }() // an open file can still be read, and prune tries again
	c := &Corpus{file: file}
	defer func() {
		if err != nil {
			_ = file.Close() // abandoned
		}
	}()

	const bufferBytes = 1 << 20
	text, table, marked := bufio.NewWriterSize(file, bufferBytes), bufio.NewWriterSize(records, bufferBytes), bufio.NewWriterSize(marks, bufferBytes)
	j := newJoiner(text, table, marked, options.Validation)
	c.summary, err = build(ctx, inputs, options, j)
	// A buffered writer keeps its first error, which tells a full cache from a bad input.
	if err := cmp.Or(text.Flush(), table.Flush(), marked.Flush()); err != nil {
		return nil, cacheError(err)
	}
	if err == nil {
		c.summary.Split, err = j.split(ctx, marks, options.Validation)
	}
	if err != nil {
		return nil, err
	}
	c.summary.Stamp = stamp
	err = c.finishIndex(records)
	if err == nil && keep {
		err = files.At(path).Publish(file)
	}
	if err != nil {
		return nil, cacheError(err)
	}
	return c, nil
}

func (c *Corpus) finishIndex(records *os.File) error {
	if _, err := io.Copy(c.file, io.NewSectionReader(records, 0, c.summary.Paragraphs*recordBytes)); err != nil {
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

const unfinished = "unfinished-"

func cacheError(cause error) error {
	return fmt.Errorf("cannot write the corpus index: %w; set XDG_CACHE_HOME (HOME on macOS) to a folder with room for the uncompressed text", cause)
}
