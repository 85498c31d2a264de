// Package corpus turns users' text, of any size, into numbered paragraphs that can be read in any
// order.
//
// It reads text files, JSON Lines and tables, and folders of them. A small corpus is held in
// memory. A large or compressed one is indexed once into the user's cache folder, and read from
// there a paragraph at a time.
package corpus

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"foxing/internal/option"
	"foxing/synth/internal/markup"
)

// MinParagraph is the fewest characters in a paragraph, as in PHD. Shorter ones are joined.
const MinParagraph = 200

const defaultColumn = "text"

// These end the errors that an option can mend.
var (
	errColumn   = option.Errorf("name the column that holds the text with {Column|--text-column}")
	errEncoding = option.Errorf("name its encoding, as in {Encoding|--encoding} latin1 (or windows-1251, gbk, shift_jis, utf-16le)")
)

// Options says how to read a corpus. The zero value suits UTF-8 text.
type Options struct {
	Column     string  // holds the text in JSON Lines and tables; "text" if empty
	Encoding   string  // of files that are not UTF-8, such as "latin1"
	Markdown   bool    // every text is, and not only the files named .md
	Validation float64 // the share of documents to hold out
	// ValidationIfPossible holds out nothing of a text that cannot be parted, and makes no notes of how it parts.
	ValidationIfPossible bool
	// Progress, if set, is called with the bytes read while an index is being built.
	Progress func(done, total int64)
}

// File identifies an input for a dataset's manifest.
type File struct {
	Path   string `json:"-"` // an index keeps no paths
	Size   int64
	SHA256 string
}

// Corpus is a list of paragraphs. It is safe for concurrent use.
type Corpus struct {
	summary summary
	// The index is either in memory or in a file.
	text    string
	records []byte
	file    *os.File

	notes []string
}

// summary is what is known of a corpus without reading it.
type summary struct {
	Stamp             string // of the inputs' sizes and times
	Inputs            []File
	Paragraphs, Bytes int64
	Characters        string
	Split             split
}

// A record places a paragraph in the index: its offset (8 bytes) and its size (4).
const sizeAt, recordBytes = 8, 12

// Up to this size, reading the files takes less than a twentieth of a second.
const maxInMemory = 8 << 20

//go:embed sample.txt
var sample string

// Open reads the files and folders at paths. With none, it gives the built-in sample text.
func Open(ctx context.Context, paths []string, options Options) (*Corpus, error) {
	if !(options.Validation >= 0 && options.Validation < 1) {
		return nil, option.Errorf("{Validation|--validation} must be at least 0 and less than 1, not %g", options.Validation)
	}
	options.Column = cmp.Or(options.Column, defaultColumn)
	if _, err := decoderFor(options.Encoding); err != nil {
		return nil, err
	}
	inputs, notes, err := findInputs(paths, options)
	if err != nil {
		return nil, err
	}
	var c *Corpus
	if needsIndex(inputs) {
		c, err = openIndex(ctx, paths, inputs, options)
	} else {
		c, err = readIntoMemory(ctx, inputs, options)
	}
	if errors.Is(err, errEmpty) {
		err = fmt.Errorf("%s: %w", strings.Join(paths, ", "), err)
	}
	if err != nil {
		return nil, err
	}
	c.notes = notes
	switch {
	case options.Validation == 0:
		c.summary.Split = split{} // of an index that was built with one
	case options.ValidationIfPossible:
	case c.summary.Split.Held == nil:
		return nil, errors.Join(errCannotPart, c.Close())
	case c.summary.Split.Note != "":
		c.notes = append(c.notes, c.summary.Split.Note)
	}
	return c, nil
}

func readIntoMemory(ctx context.Context, inputs []input, options Options) (*Corpus, error) {
	var text strings.Builder
	var records, marks bytes.Buffer
	text.Grow(int(totalSize(inputs)))
	options.Progress = nil
	j := newJoiner(&text, &records, &marks, options.Validation)
	summary, err := build(ctx, inputs, options, j)
	if err == nil {
		summary.Split, err = j.split(ctx, bytes.NewReader(marks.Bytes()), options.Validation)
	}
	return &Corpus{summary: summary, text: text.String(), records: records.Bytes()}, err
}

// Validation returns the share that is held out, or 0 if nothing is.
func (c *Corpus) Validation() float64 {
	if c.summary.Split.Held == nil {
		return 0
	}
	return c.summary.Split.Share
}

// Len returns the number of paragraphs, which is at least 1.
func (c *Corpus) Len() int64 { return c.summary.Paragraphs }

// Text returns a paragraph: one line of UTF-8 with single spaces.
func (c *Corpus) Text(number int64) (string, error) {
	text, err := c.Marked(number)
	return markup.Plain(text), err
}

// Marked is Text for the typesetter. A section of Markdown is one paragraph, and here has its structure in it.
func (c *Corpus) Marked(number int64) (string, error) {
	record, err := c.record(number)
	if err != nil {
		return "", err
	}
	start, size := binary.LittleEndian.Uint64(record[:]), uint64(binary.LittleEndian.Uint32(record[sizeAt:]))
	if c.file == nil {
		return c.text[start : start+size], nil
	}
	if size > 2*maxParagraph || start > uint64(c.summary.Bytes) {
		return "", c.damaged(errors.New("a record is out of range"))
	}
	text := make([]byte, size)
	if _, err := c.file.ReadAt(text, int64(start)); err != nil {
		return "", c.damaged(err)
	}
	return string(text), nil
}

// HeldOut reports whether a paragraph belongs to validation. No such paragraph has a copy in training.
func (c *Corpus) HeldOut(number int64) (bool, error) {
	if err := c.checkNumber(number); err != nil || c.summary.Split.Held == nil {
		return false, err
	}
	return c.summary.Split.Held[number/8]&(1<<(number%8)) != 0, nil
}

func (c *Corpus) checkNumber(number int64) error {
	if number < 0 || number >= c.summary.Paragraphs {
		return fmt.Errorf("paragraph %d of %d: %w", number, c.summary.Paragraphs, io.EOF)
	}
	return nil
}

func (c *Corpus) record(number int64) (record [recordBytes]byte, err error) {
	if err := c.checkNumber(number); err != nil {
		return record, err
	}
	if c.file == nil {
		return [recordBytes]byte(c.records[number*recordBytes:]), nil
	}
	if _, err := c.file.ReadAt(record[:], c.summary.Bytes+number*recordBytes); err != nil {
		return record, c.damaged(err)
	}
	return record, nil
}

func (c *Corpus) damaged(cause error) error {
	return fmt.Errorf("the corpus index %s is damaged (%w); delete it and run again", c.file.Name(), cause)
}

// Chars returns printable ASCII and every other character that occurs, in order of code point.
func (c *Corpus) Chars() []rune { return []rune(c.summary.Characters) }

// Files identifies the inputs, in the order read.
func (c *Corpus) Files() []File { return c.summary.Inputs }

// Notes returns what the user should know about how the corpus was read.
func (c *Corpus) Notes() []string { return c.notes }

// Close releases the index.
func (c *Corpus) Close() error {
	if c.file == nil {
		return nil
	}
	return c.file.Close()
}
