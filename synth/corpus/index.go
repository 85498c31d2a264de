package corpus

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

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
