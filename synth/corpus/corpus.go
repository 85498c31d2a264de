// Package corpus turns users' text, of any size, into numbered paragraphs that can be read in any
// order.
//
// It reads text files, JSON Lines and Parquet, and folders of them. A small corpus is held in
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
	"math"
	"os"
	"strings"

	"foxing/internal/plural"
)

// MinParagraph is the fewest characters in a paragraph, as in PHD. Shorter ones are joined.
const MinParagraph = 200

// Options says how to read a corpus. The zero value suits UTF-8 text.
type Options struct {
	Column     string  // holds the text in JSON Lines and Parquet; "text" if empty
	Encoding   string  // of files that are not UTF-8, such as "latin1"
	Validation float64 // the share of documents to hold out
	// Progress, if set, is called with the bytes read while an index is being built.
	Progress func(done, total int64)
}

// File identifies an input for a dataset's manifest.
type File struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// Corpus is a list of paragraphs. It is safe for concurrent use.
type Corpus struct {
	summary
	// The index is either in memory or in a file.
	text    string
	records []byte
	file    *os.File

	threshold uint32 // hashes below it are held out
	byPassage bool
	notes     []string
}

// summary is what is known of a corpus without reading it.
type summary struct {
	Stamp               string // of the inputs' sizes and times
	Inputs              []File
	Paragraphs, Bytes   int64
	Characters          string
	Documents, Passages hashRange
}

type hashRange struct{ Low, High uint32 }

func (r hashRange) with(hash uint32) hashRange { return hashRange{min(r.Low, hash), max(r.High, hash)} }

func (r hashRange) partedBy(threshold uint32) bool { return r.Low < threshold && threshold <= r.High }

// A record places a paragraph in the index: its offset (8 bytes), its size, and the hashes of its
// document and its passage (4 each).
const sizeAt, documentAt, passageAt, recordBytes = 8, 12, 16, 20

// Up to this size, reading the files takes less than a twentieth of a second.
const maxInMemory = 8 << 20

//go:embed sample.txt
var sample string

// Open reads the files and folders at paths. With none, it gives the built-in sample text.
func Open(ctx context.Context, paths []string, options Options) (*Corpus, error) {
	if !(options.Validation >= 0 && options.Validation < 1) {
		return nil, fmt.Errorf("--validation must be at least 0 and less than 1, not %g", options.Validation)
	}
	options.Column = cmp.Or(options.Column, "text")
	if _, err := decoderFor(options.Encoding); err != nil {
		return nil, err
	}
	inputs, ignored, err := findInputs(paths)
	if err != nil {
		return nil, err
	}
	var c *Corpus
	if needsIndex(inputs) {
		c, err = openIndex(ctx, inputs, options)
	} else {
		c, err = readIntoMemory(ctx, inputs, options)
	}
	if errors.Is(err, errEmpty) {
		err = fmt.Errorf("%s: %w", strings.Join(paths, ", "), err)
	}
	if err != nil {
		return nil, err
	}
	if len(ignored) > 0 {
		c.notes = append(c.notes, fmt.Sprintf("left out %d of the folders' files as not text, such as %s; name a file itself to use it",
			len(ignored), ignored[0]))
	}
	if err := c.holdOut(options.Validation); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func readIntoMemory(ctx context.Context, inputs []input, options Options) (*Corpus, error) {
	var text strings.Builder
	var records bytes.Buffer
	text.Grow(int(totalSize(inputs)))
	options.Progress = nil
	summary, err := build(ctx, inputs, options, &text, &records)
	return &Corpus{summary: summary, text: text.String(), records: records.Bytes()}, err
}

func (c *Corpus) holdOut(share float64) error {
	c.threshold = uint32(share * math.MaxUint32)
	switch {
	case share == 0 || c.Documents.partedBy(c.threshold):
	case c.Passages.partedBy(c.threshold):
		c.byPassage = true
		c.notes = append(c.notes, "too few documents to hold out whole ones, so validation takes passages from within them")
	case c.Passages.Low < c.Passages.High:
		c.byPassage, c.threshold = true, min(max(c.threshold, c.Passages.Low+1), c.Passages.High)
		c.notes = append(c.notes, fmt.Sprintf("too little text for --validation %g, so the smaller split gets one passage", share))
	default:
		return fmt.Errorf("--validation needs more text: a single passage, of %s, cannot be parted", plural.Count(c.Paragraphs, "paragraphs"))
	}
	return nil
}

// Len returns the number of paragraphs, which is at least 1.
func (c *Corpus) Len() int64 { return c.Paragraphs }

// Text returns a paragraph: one line of UTF-8 with single spaces.
func (c *Corpus) Text(number int64) (string, error) {
	record, err := c.record(number)
	if err != nil {
		return "", err
	}
	start, size := binary.LittleEndian.Uint64(record[:]), uint64(binary.LittleEndian.Uint32(record[sizeAt:]))
	if c.file == nil {
		return c.text[start : start+size], nil
	}
	if size > 2*maxParagraph || start > uint64(c.Bytes) {
		return "", c.damaged(errors.New("a record is out of range"))
	}
	text := make([]byte, size)
	if _, err := c.file.ReadAt(text, int64(start)); err != nil {
		return "", c.damaged(err)
	}
	return string(text), nil
}

// HeldOut reports whether a paragraph belongs to validation.
func (c *Corpus) HeldOut(number int64) (bool, error) {
	if c.threshold == 0 {
		return false, nil
	}
	record, err := c.record(number)
	hash := record[documentAt:]
	if c.byPassage {
		hash = record[passageAt:]
	}
	return binary.LittleEndian.Uint32(hash) < c.threshold, err
}

func (c *Corpus) record(number int64) (record [recordBytes]byte, err error) {
	if number < 0 || number >= c.Paragraphs {
		return record, fmt.Errorf("paragraph %d of %d: %w", number, c.Paragraphs, io.EOF)
	}
	if c.file == nil {
		return [recordBytes]byte(c.records[number*recordBytes:]), nil
	}
	if _, err := c.file.ReadAt(record[:], c.Bytes+number*recordBytes); err != nil {
		return record, c.damaged(err)
	}
	return record, nil
}

func (c *Corpus) damaged(cause error) error {
	return fmt.Errorf("the corpus index %s is damaged (%w); delete it and run again", c.file.Name(), cause)
}

// Chars returns printable ASCII and every other character that occurs, in order of code point.
func (c *Corpus) Chars() []rune { return []rune(c.Characters) }

// Files identifies the inputs, in the order read.
func (c *Corpus) Files() []File { return c.Inputs }

// Notes returns what the user should know about how the corpus was read.
func (c *Corpus) Notes() []string { return c.notes }

// Close releases the index.
func (c *Corpus) Close() error {
	if c.file == nil {
		return nil
	}
	return c.file.Close()
}
