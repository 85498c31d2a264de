package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"foxing/internal/arrowstream"
	"foxing/internal/parquetfile"
)

// openArrow reads the files that Hugging Face's save_to_disk writes.
func openArrow(t *Table, header Header) error {
	t.scan = func(yield func(Row) bool) error {
		return withArrow(t.Path, func(reader *ipc.Reader) error { return t.scanArrow(reader, yield) })
	}
	return withArrow(t.Path, func(reader *ipc.Reader) error {
		for _, field := range reader.Schema().Fields() {
			t.Columns = append(t.Columns, tidy(field.Name))
		}
		features, _ := reader.Schema().Metadata().GetValue("huggingface")
		t.Classes = classNames(features)
		return header.check(t.Columns)
	})
}

func withArrow(path string, read func(*ipc.Reader) error) error {
	return readBytes(path, func(data io.Reader) error {
		buffered := bufio.NewReader(data)
		const fileMagic = "ARROW1\x00\x00" // Arrow's file format is a stream between this and a footer
		if start, _ := buffered.Peek(len(fileMagic)); string(start) == fileMagic {
			_, _ = buffered.Discard(len(fileMagic)) // which is buffered
		}
		reader, err := arrowstream.NewReader(endless{buffered})
		if err != nil {
			return fmt.Errorf("not a whole Arrow file: %w", err)
		}
		defer reader.Release()
		return read(reader)
	})
}

// endless makes an error of the end of the file. A whole stream stops before it, at its end marker.
type endless struct{ io.Reader }

func (e endless) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		err = errors.New("the file is cut short")
	}
	return n, err
}

func (t *Table) scanArrow(reader *ipc.Reader, yield func(Row) bool) error {
	number := 0
	for reader.Next() {
		batch := reader.RecordBatch()
		for i := range int(batch.NumRows()) {
			number++
			row, err := t.arrowRow(batch, i)
			if err != nil {
				return fmt.Errorf("row %d: %w", number, err)
			}
			row.Place = fmt.Sprintf("row %d", number)
			if !yield(row) {
				return nil
			}
		}
	}
	return reader.Err()
}

func (t *Table) arrowRow(batch arrow.RecordBatch, i int) (row Row, err error) {
	defer parquetfile.ReportDamage(&err)
	row.Cells = make([]string, batch.NumCols())
	for at, column := range batch.Columns() {
		if t.Only != nil && !slices.Contains(t.Only, at) || column.DataType().ID() == arrow.NULL || column.IsNull(i) {
			continue
		}
		if binary, ok := column.(*array.Binary); ok {
			row.Cells[at] = string(binary.Value(i))
			continue
		}
		row.Cells[at] = strings.Clone(column.ValueStr(i)) // the batch's memory is used again
		if arrow.IsNested(column.DataType().ID()) {
			row.nested = append(row.nested, at)
		}
	}
	return row, nil
}
