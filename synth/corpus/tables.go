package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"foxing/internal/files"
	"foxing/internal/table"
)

var jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)

// formatOf tells JSON Lines and tables by their beginning, where a name such as wiki_00 or a pipe's
// says nothing.
func (o Options) formatOf(head []byte) format {
	if jsonStart.Match(head[:min(len(head), 256)]) {
		return jsonLines
	}
	if o.Column == defaultColumn { // which prose may have between commas, so no titles are passed over
		head, _, _ = bytes.Cut(head, []byte("\n"))
	}
	const enough = 8 << 10
	head = head[:wholeRunes(head[:min(len(head), enough)])]
	if !bytes.Contains(bytes.ToLower(head), bytes.ToLower([]byte(o.Column))) {
		return unknown
	}
	header := table.Header{Matches: func(c table.Columns) bool { return len(c) > 1 && c.Find(o.Column) >= 0 }}
	text := func(read func(io.Reader) error) error { return read(bytes.NewReader(head)) }
	if _, err := table.OpenDelimited("", text, header); err != nil {
		return unknown
	}
	return delimited
}

// openTable reads a delimited file through open, since it may be a pipe's copy or in any encoding.
func (o Options) openTable(in input, open func() (io.ReadCloser, error)) (*table.Table, error) {
	header := table.Header{
		Matches: func(c table.Columns) bool { return c.Find(o.Column) >= 0 },
		Wanted:  fmt.Sprintf("the column %q", o.Column),
	}
	if in.format == otherTable {
		opened, err := table.Open(in.path, header)
		return opened, advise(err)
	}
	opened, err := table.OpenDelimited(in.path, func(read func(io.Reader) error) error {
		file, err := open()
		if err != nil {
			return err
		}
		defer file.Close()
		return newDecoder(o.Encoding).decode(file, in, read)
	}, header)
	return opened, advise(err)
}

func advise(err error) error {
	switch {
	case errors.Is(err, table.ErrEncoding):
		return fmt.Errorf("%w, or %w", err, errEncoding)
	case errors.Is(err, table.ErrColumns):
		return fmt.Errorf("%w; %w", err, errColumn)
	}
	return err
}

// readTable makes a document of each row. Its errors name the file.
func (r *reader) readTable(in input, open func() (io.ReadCloser, error)) error {
	opened, err := r.openTable(in, open)
	if err != nil {
		return err
	}
	column := opened.Columns.Find(r.Column)
	opened.Only = []int{column}
	for row, err := range opened.Rows() {
		switch {
		case err != nil:
			return advise(err)
		case row.Fault != "":
			return fmt.Errorf("%s: %s: %s", in.path, row.Place, row.Fault)
		case row.Nested(column), !utf8.ValidString(row.Cells[column]):
			return fmt.Errorf("%s: %s: %q does not hold text; %w", in.path, row.Place, r.Column, errColumn)
		}
		if err := errors.Join(r.joiner.document([]byte(row.Cells[column])), r.ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// readPipedTable copies a pipe's text, since a table is read more than once.
func (r *reader) readPipedTable(in input, text io.Reader) error {
	scratch, err := files.Scratch()
	if err != nil {
		return err
	}
	defer scratch.Close()
	size, err := io.Copy(scratch, text)
	if err != nil {
		return fmt.Errorf("%s: %w", in.path, err)
	}
	decoded := *r
	decoded.Encoding, in.compressed = "", false
	return decoded.readTable(in, func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(scratch, 0, size)), nil })
}
