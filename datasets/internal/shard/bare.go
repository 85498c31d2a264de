package shard

import (
	"bufio"
	"cmp"
	"io"
	"reflect"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"foxing/datasets/internal/rowtype"
)

// BareStream writes an Arrow stream that has the columns of Row and no others.
type BareStream[Row any] struct {
	columns []*rowtype.Field
	schema  *arrow.Schema
	buffer  *bufio.Writer
	ipc     *ipc.Writer
}

// BareBatch is some rows of a [BareStream].
type BareBatch[Row any] struct{ vectors []*vector }

// NewBareStream starts a stream with an empty batch, so that its reader learns the columns at once.
func NewBareStream[Row any](w io.Writer, omit ...string) (*BareStream[Row], error) {
	root, err := rowtype.Describe("row", reflect.TypeFor[Row]())
	if err != nil {
		return nil, err
	}
	root.Omit(omit)
	s := &BareStream[Row]{columns: root.Children, buffer: bufio.NewWriterSize(w, labelBuffer)}
	s.schema = arrow.NewSchema(arrowField(root).Type.(*arrow.StructType).Fields(), nil)
	s.ipc = ipc.NewWriter(s.buffer, ipc.WithSchema(s.schema))
	widenPipe(w)
	return s, s.Write(s.NewBatch())
}

// NewBatch returns an empty batch.
func (s *BareStream[Row]) NewBatch() *BareBatch[Row] {
	b := &BareBatch[Row]{}
	for _, column := range s.columns {
		b.vectors = append(b.vectors, newVector(column))
	}
	return b
}

// Add copies a row.
func (b *BareBatch[Row]) Add(row *Row) {
	for _, v := range b.vectors {
		v.gather(unsafe.Add(unsafe.Pointer(row), v.Offset), 1, 0)
	}
}

// Bytes returns the memory that the outermost values take, images among them.
func (b *BareBatch[Row]) Bytes() (size int) {
	for _, v := range b.vectors {
		size += len(v.data)
	}
	return size
}

// Write sends a batch at once, and empties it.
func (s *BareStream[Row]) Write(b *BareBatch[Row]) error {
	columns := make([]arrow.Array, len(b.vectors))
	for i, v := range b.vectors {
		columns[i] = array.MakeFromData(v.arrowData(s.schema.Field(i).Type))
	}
	err := s.ipc.Write(array.NewRecordBatch(s.schema, columns, int64(b.vectors[0].length)))
	for _, v := range b.vectors {
		v.reset()
	}
	return cmp.Or(s.buffer.Flush(), err)
}

// Close writes the end marker.
func (s *BareStream[Row]) Close() error {
	err := s.ipc.Close()
	return cmp.Or(s.buffer.Flush(), err)
}
