// Package table streams the rows of users' tables: TSV and CSV as GLUE and spreadsheets write
// them, JSON Lines, JSON arrays, Parquet, Arrow and Excel's workbooks, compressed or not. Only a
// workbook is held in memory whole.
package table

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// ErrColumns is the error of a file that is empty or lacks the caller's columns.
var ErrColumns = errors.New("expected")

// Columns are the names in a table's header, with accents composed and no spaces around them.
type Columns []string

func tidy(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

// Find returns the position of the first of the names that is a column, or -1. Letter case matters
// only between two columns that differ in nothing else.
func (c Columns) Find(names ...string) int {
	for _, name := range names {
		name = tidy(name)
		if at := slices.Index(c, name); at >= 0 {
			return at
		}
		if at := slices.IndexFunc(c, func(column string) bool { return strings.EqualFold(column, name) }); at >= 0 {
			return at
		}
	}
	return -1
}

// Header says how the caller knows a header from the titles that may stand above it.
type Header struct {
	Matches func(Columns) bool
	Wanted  string  // for messages: "the columns sentence and label"
	Implied Columns // the columns of a delimited file that has no header, if that is allowed
}

// Row is one record of a table, or one that could not be read.
type Row struct {
	Place string   // "line 14" or "row 3"
	Cells []string // one per column, as saved; null is empty, and lists and objects are JSON
	Fault string   // why there are no cells

	nested []int
}

// Nested reports whether a cell holds a list or an object, and not text that looks like one.
func (r Row) Nested(column int) bool { return slices.Contains(r.nested, column) }

// Cell returns the value in a column with its accents composed (NFC), so that a text has one spelling
// whatever saved it. It returns "" for a column that [Columns.Find] did not find.
func (r Row) Cell(column int) string {
	if column < 0 {
		return ""
	}
	return norm.NFC.String(r.Cells[column])
}

// Table is a file whose header has been read. It holds no open file.
type Table struct {
	Path    string
	Columns Columns
	// DecimalComma is set for semicolon files, which spreadsheets write where 3,5 is a number.
	DecimalComma bool
	// Classes has the class names that Hugging Face stores in Parquet and Arrow, by column name.
	Classes map[string][]string
	// Only may be set to the columns that the caller reads. The cells of the others may then be empty.
	Only []int

	text Text
	scan func(yield func(Row) bool) error
}

var openers = map[string]func(*Table, Header) error{
	".tsv": openDelimited, ".csv": openDelimited, ".txt": openDelimited,
	".jsonl": openJSON, ".ndjson": openJSON, ".json": openJSON,
	".parquet": openParquet, ".arrow": openArrow, ".xlsx": openWorkbook, ".xlsm": openWorkbook,
}

// Readable reports whether the file's name is that of a format that [Open] reads.
func Readable(path string) bool { return openers[NameOf(path).Format] != nil }

func unreadable(path string) error {
	return fmt.Errorf("%s: not a table that can be read; save it as .csv, .tsv, .xlsx, .jsonl or .parquet", path)
}

// Open finds the table's columns. The format goes by the file's extension.
func Open(path string, header Header) (*Table, error) {
	open := openers[NameOf(path).Format]
	if open == nil {
		return nil, unreadable(path)
	}
	t := &Table{Path: path, text: func(read func(io.Reader) error) error { return ReadText(path, read) }}
	return t, t.named(open(t, header))
}

// Text hands the whole of a text to read, in UTF-8, each time that it is called.
type Text func(read func(io.Reader) error) error

// OpenDelimited is [Open] for a TSV or CSV file that the caller decodes.
func OpenDelimited(path string, text Text, header Header) (*Table, error) {
	t := &Table{Path: path, text: text}
	return t, t.named(openDelimited(t, header))
}

// Rows reads the file from its start, leaving out blank rows. An error ends the sequence.
func (t *Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		if err := t.scan(func(row Row) bool { return yield(row, nil) }); err != nil {
			yield(Row{}, t.named(err))
		}
	}
}

func (t *Table) named(err error) error {
	if _, named := errors.AsType[*os.PathError](err); named || err == nil {
		return err
	}
	return fmt.Errorf("%s: %w", t.Path, err)
}

func (h Header) empty() error { return fmt.Errorf("the file is empty; %w %s", ErrColumns, h.Wanted) }

// check refuses columns that are not the caller's.
func (h Header) check(columns Columns) error {
	switch {
	case h.Matches(columns):
		return nil
	case len(columns) == 0:
		return h.empty()
	}
	return fmt.Errorf("%w %s, but found the columns %q", ErrColumns, h.Wanted, []string(columns))
}

// ReadText hands the file's text to read: UTF-8, or what its byte-order mark says.
func ReadText(path string, read func(io.Reader) error) error {
	return readBytes(path, func(data io.Reader) error {
		return read(transform.NewReader(data, unicode.BOMOverride(transform.Nop)))
	})
}
