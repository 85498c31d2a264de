package corpus

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"foxing/internal/parquetfile"
	"foxing/internal/table"
)

// A row is read whole. The longest book in PG-19 has 5 MB.
const maxRowBytes = 64 << 20

// filling reads as much as it is asked for. A scanner searches its line again after every read, so
// small ones would make a long line take minutes.
type filling struct{ io.Reader }

func (f filling) Read(p []byte) (int, error) { return fill(f.Reader, p) }

func (r *reader) readJSONLines(text io.Reader) error {
	lines := bufio.NewScanner(filling{text})
	lines.Buffer(nil, maxRowBytes)
	fields := map[string]jsontext.Value{}
	var row []byte
	line := 1
	for ; lines.Scan(); line++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := checkText(lines.Bytes(), line); err != nil {
			return err
		}
		clear(fields)
		// Python writes halves of surrogate pairs without complaint; they become U+FFFD.
		if err := json.Unmarshal(lines.Bytes(), &fields, jsontext.AllowInvalidUTF8(true)); err != nil {
			if !lines.Scan() && lines.Err() != nil {
				break // the file is cut short
			}
			return fmt.Errorf("line %d is not one whole JSON object, as each line of JSON Lines must be (%w)", line, err)
		}
		value, ok := fields[r.Column]
		if !ok {
			column, err := r.findColumn(slices.Sorted(maps.Keys(fields)))
			if err != nil {
				return fmt.Errorf("line %d: %w", line, err)
			}
			value = fields[column]
		}
		switch value.Kind() {
		case 'n':
		case '"':
			row, _ = jsontext.AppendUnquote(row[:0], value) // checked above
			if err := r.joiner.document(row); err != nil {
				return err
			}
		default:
			return fmt.Errorf("line %d: %q does not hold text; %w", line, r.Column, errColumn)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d MB; JSON Lines has one document on each line", line, maxRowBytes>>20)
	} else if lines.Err() != nil {
		return fmt.Errorf("line %d: %w", line, lines.Err())
	}
	return nil
}

func (r *reader) findColumn(names []string) (string, error) {
	at := table.ColumnsOf(names).Find(r.Column)
	if at < 0 {
		return "", fmt.Errorf("there is no column %q among %q; %w", r.Column, names, errColumn)
	}
	return names[at], nil
}

// readParquet reads one column, a page at a time. The file is hashed in step with its row
// groups, which makes for even progress.
func (r *reader) readParquet(data io.ReaderAt, size int64, seen *tally) (err error) {
	file, err := parquetfile.Open(data, size)
	if err != nil {
		return err
	}
	defer parquetfile.ReportDamage(&err)
	names := parquetfile.Columns(file)
	name, err := r.findColumn(names)
	if err != nil {
		return err
	}
	column, ok := file.Schema().Lookup(name)
	if !ok || !column.Node.Leaf() || column.Node.Type().Kind() != parquet.ByteArray {
		return fmt.Errorf("of the columns %q, %q does not hold text; %w", names, name, errColumn)
	}
	raw, groups, row := io.NewSectionReader(data, 0, size), file.RowGroups(), 0
	for _, group := range groups {
		row, err = r.readColumn(group.ColumnChunks()[column.ColumnIndex], row)
		if err != nil {
			return fmt.Errorf("row %d: %w", row+1, err)
		}
		if _, err := io.CopyN(seen, raw, size/int64(len(groups))); err != nil {
			return err
		}
	}
	_, err = io.Copy(seen, raw)
	return err
}

// readColumn goes on from so many rows, and returns the new count.
func (r *reader) readColumn(chunk parquet.ColumnChunk, row int) (int, error) {
	values := parquet.NewColumnChunkValueReader(chunk)
	defer values.Close()
	var batch [64]parquet.Value
	var text []byte
	for {
		n, readErr := values.ReadValues(batch[:])
		for _, value := range batch[:n] {
			if !value.IsNull() {
				text = append(text[:0], value.ByteArray()...)
				if !utf8.Valid(text) {
					return row, errors.New("not UTF-8 text")
				}
				if err := r.joiner.document(text); err != nil {
					return row, err
				}
			}
			row++
		}
		if errors.Is(readErr, io.EOF) {
			return row, nil
		} else if err := errors.Join(readErr, r.advance(0)); err != nil {
			return row, err
		}
	}
}
