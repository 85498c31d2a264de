package store

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"foxing/datasets/internal/rowtype"
	"foxing/internal/arrowstream"
	"foxing/internal/parquetfile"
	"foxing/page"
)

// ErrTruncated reports a stream that stops short of its end marker.
var ErrTruncated = errors.New("the stream ended without its end marker: the program that wrote it failed or was killed")

// Stream reads the rows of an Arrow stream that Foxing wrote.
type Stream struct {
	Manifest *Manifest

	source  *markedSource
	reader  *ipc.Reader
	record  arrow.RecordBatch
	row     int
	split   string
	scanned *rowtype.Field // the type that Scan was last given
}

// StreamRow is what every row of a stream has. Its pixels are valid until the next call of Next.
type StreamRow struct {
	Index int64
	Split string
	Image page.Image
}

// ReadStream waits for the stream's schema and reads the manifest from it.
func ReadStream(r io.Reader) (_ *Stream, err error) {
	defer parquetfile.ReportDamage(&err)
	s := &Stream{source: &markedSource{Reader: r}}
	s.reader, err = arrowstream.NewReader(s.source)
	switch {
	case err != nil && s.source.ended && s.source.read == 0:
		return nil, fmt.Errorf("no data arrived: %w", ErrTruncated)
	case err != nil && s.source.first != 0xff: // every IPC message starts with this byte
		return nil, errors.New("the input is not an Arrow IPC stream")
	case err != nil:
		return nil, s.explain(err)
	}
	manifest, ok := s.reader.Schema().Metadata().GetValue(rowtype.ManifestKey)
	if !ok {
		return nil, errors.New("the Arrow stream has no Foxing manifest in its schema")
	}
	if s.Manifest, err = parseManifest([]byte(manifest)); err != nil {
		return nil, err
	}
	m, fields := s.Manifest, s.reader.Schema().Fields()
	size := int32(m.Width * m.Height * m.Channels)
	if len(fields) < 3 || size <= 0 || fields[0].Type.ID() != arrow.INT64 || fields[1].Type.ID() != arrow.STRING ||
		!arrow.TypeEqual(fields[2].Type, arrow.FixedSizeListOf(size, arrow.PrimitiveTypes.Uint8)) {
		return nil, errors.New("the stream does not start with the columns index, split and pixels that its manifest describes")
	}
	return s, nil
}

// Next returns the next row. The error is io.EOF after the last one, and [ErrTruncated] if the
// stream broke off.
func (s *Stream) Next() (_ StreamRow, err error) {
	defer parquetfile.ReportDamage(&err)
	for s.row++; s.record == nil || s.row >= int(s.record.NumRows()); s.row = 0 {
		s.record = nil
		if !s.reader.Next() {
			return StreamRow{}, s.explain(s.reader.Err())
		}
		s.record = s.reader.RecordBatch()
	}
	if split := s.record.Column(1).(*array.String).Value(s.row); split != s.split {
		s.split = strings.Clone(split)
	}
	m, tensors := s.Manifest, s.record.Column(2).(*array.FixedSizeList)
	start, end := tensors.ValueOffsets(s.row)
	pixels := tensors.ListValues().(*array.Uint8).Values()
	if start < 0 || end > int64(len(pixels)) {
		return StreamRow{}, errors.New("the data is damaged: a row runs past its batch's pixels")
	}
	return StreamRow{
		Index: s.record.Column(0).(*array.Int64).Value(s.row),
		Split: s.split,
		Image: page.Image{Pix: pixels[start:end:end], Width: m.Width, Height: m.Height, Channels: m.Channels},
	}, nil
}

// Has reports whether the stream has a column.
func (s *Stream) Has(column string) bool { return s.reader.Schema().HasField(column) }

// Scan copies the current row's other columns into a pointer to a struct, as [Read] would.
func (s *Stream) Scan(into any) (err error) {
	target := reflect.ValueOf(into).Elem()
	if s.scanned == nil || s.scanned.GoType != target.Type() {
		if s.scanned, err = rowtype.Describe("row", target.Type()); err != nil {
			return err
		}
	}
	target.SetZero()
	defer parquetfile.ReportDamage(&err)
	for _, f := range s.scanned.Children {
		for _, i := range s.record.Schema().FieldIndices(f.Name) {
			if err := scan(f, target.FieldByIndex(f.GoIndex), s.record.Column(i), s.row); err != nil {
				return err
			}
		}
	}
	return nil
}

func scan(f *rowtype.Field, target reflect.Value, column arrow.Array, i int) error {
	if column.IsNull(i) {
		return nil
	}
	if list, ok := column.(*array.List); ok && f.Kind == rowtype.List {
		start, end := list.ValueOffsets(i)
		if start < 0 || end < start || end > int64(list.ListValues().Len()) {
			return fmt.Errorf("the data is damaged: a list in column %s runs past its values", f.Name)
		}
		target.Set(reflect.MakeSlice(f.GoType, int(end-start), int(end-start)))
		for j := range target.Len() {
			if err := scan(f.Children[0], target.Index(j), list.ListValues(), int(start)+j); err != nil {
				return err
			}
		}
		return nil
	}
	if group, ok := column.(*array.Struct); ok && f.Kind == rowtype.Struct {
		for _, child := range f.Children {
			if j, ok := group.DataType().(*arrow.StructType).FieldIdx(child.Name); ok {
				if err := scan(child, target.FieldByIndex(child.GoIndex), group.Field(j), i); err != nil {
					return err
				}
			}
		}
		return nil
	}
	var value any
	switch column := column.(type) {
	case *array.Boolean:
		value = column.Value(i)
	case *array.Int32:
		value = int64(column.Value(i))
	case *array.Int64:
		value = column.Value(i)
	case *array.Float32:
		value = float64(column.Value(i))
	case *array.Float64:
		value = column.Value(i)
	case *array.String:
		value = []byte(column.Value(i))
	case *array.Binary:
		value = column.Value(i)
	}
	return set(f, target, value)
}

func (s *Stream) explain(err error) error {
	switch {
	case s.source.ended:
		return ErrTruncated
	case err == nil:
		return io.EOF
	}
	return fmt.Errorf("reading the stream: %w", err)
}

// markedSource notes running out of input, which arrow-go takes for an orderly end. A whole stream
// is never read that far, since reading stops at the end marker.
type markedSource struct {
	io.Reader
	read  int64
	first byte
	ended bool
}

func (m *markedSource) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if m.read == 0 && n > 0 {
		m.first = p[0]
	}
	m.read += int64(n)
	m.ended = errors.Is(err, io.EOF) && n < len(p)
	return n, err
}
