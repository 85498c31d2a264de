package shard

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"foxing/datasets/internal/rowtype"
	"foxing/internal/pixel"
)

// labelBuffer gathers the many small buffers of a batch into one write; pixels mostly bypass it.
const labelBuffer = 64 << 10

// A flushWriter remembers its first error.
type flushWriter interface {
	io.Writer
	Flush() error
}

// StreamWriter writes an Arrow IPC stream.
type StreamWriter struct {
	buffer flushWriter
	rgb    []byte
	ipc    *ipc.Writer
	schema *arrow.Schema
}

// NewStreamWriter starts a stream whose schema carries the manifest.
func NewStreamWriter(w io.Writer, schema *Schema) (*StreamWriter, error) {
	m := schema.manifest
	manifest, err := json.Marshal(m)
	if err != nil {
		return nil, fmt.Errorf("encoding the manifest: %w", err)
	}
	// arrow-go has no type for this canonical extension, which is only metadata on a list.
	tensor := arrow.NewMetadata(
		[]string{ipc.ExtensionTypeKeyName, ipc.ExtensionMetadataKeyName},
		[]string{"arrow.fixed_shape_tensor", fmt.Sprintf(`{"shape":[%d,%d,%d]}`, m.Height, m.Width, m.Channels)})
	pixels := arrow.FixedSizeListOf(int32(m.Height*m.Width*m.Channels), arrow.PrimitiveTypes.Uint8)
	fields := []arrow.Field{
		arrowField(indexField), arrowField(splitField),
		{Name: rowtype.PixelsColumn, Type: pixels, Nullable: true, Metadata: tensor},
	}
	for _, label := range schema.labels {
		fields = append(fields, arrowField(label))
	}
	metadata := arrow.NewMetadata([]string{rowtype.ManifestKey}, []string{string(manifest)})
	s := &StreamWriter{buffer: newPipeWriter(w), schema: arrow.NewSchema(fields, &metadata)}
	if s.buffer == nil {
		s.buffer = bufio.NewWriterSize(w, labelBuffer)
	}
	s.ipc = ipc.NewWriter(s.buffer, ipc.WithSchema(s.schema))
	return s, nil
}

// Write sends the batch as one record batch, at once.
func (s *StreamWriter) Write(b *Batch) error {
	return s.writeRows(b, 0, b.Len())
}

// Close writes the end marker. Leave it out when the run failed: that is how readers can tell.
func (s *StreamWriter) Close() error {
	return s.flush(s.ipc.Close())
}

func (s *StreamWriter) finish() error { return s.Close() }

func (s *StreamWriter) writeRows(b *Batch, first, end int) error {
	if first == end {
		return nil
	}
	fields := s.schema.Fields()
	bytes := s.pixels(b.imageBytes(), int(fields[2].Type.(*arrow.FixedSizeListType).Len()))
	levels := array.NewData(arrow.PrimitiveTypes.Uint8, len(bytes), []*memory.Buffer{nil, memory.NewBufferBytes(bytes)}, nil, 0, 0)
	pixels := array.NewData(fields[2].Type, b.Len(), []*memory.Buffer{nil}, []arrow.ArrayData{levels}, 0, 0)
	columns := make([]arrow.Array, len(fields))
	for i, v := range append([]*vector{b.index, b.split, nil}, b.labels...) {
		if v == nil {
			columns[i] = array.MakeFromData(pixels)
		} else {
			columns[i] = array.MakeFromData(v.arrowData(fields[i].Type))
		}
	}
	record := array.NewRecordBatch(s.schema, columns, int64(b.Len()))
	if end-first < b.Len() {
		record = record.NewSlice(int64(first), int64(end))
	}
	return s.flush(s.ipc.Write(record))
}

// pixels returns the images at their full size. Grey ones become RGB only here, so that batches
// hold and move a third of the bytes.
func (s *StreamWriter) pixels(images *vector, size int) []byte {
	total := images.length * size
	if len(images.data) == total {
		return images.data
	}
	s.rgb = slices.Grow(s.rgb[:0], total)[:total]
	for row := range images.length {
		image, place := images.value(row), s.rgb[row*size:(row+1)*size]
		if len(image) == size {
			copy(place, image)
		} else {
			pixel.GreyToRGB(place, image)
		}
	}
	return s.rgb
}

// flush prefers the destination's own error, which the buffer remembers, to arrow-go's account of it.
func (s *StreamWriter) flush(err error) error {
	if cause := s.buffer.Flush(); cause != nil {
		return cause
	}
	return err
}

func arrowField(f *rowtype.Field) arrow.Field {
	children := make([]arrow.Field, len(f.Children))
	for i, child := range f.Children {
		children[i] = arrowField(child)
	}
	result := arrow.Field{Name: f.Name, Nullable: true}
	switch f.Kind {
	case rowtype.List:
		result.Type = arrow.ListOf(children[0].Type)
	case rowtype.Struct:
		result.Type = arrow.StructOf(children...)
	default:
		result.Type = cmp.Or(f.Meaning, scalarTypes[f.Kind].arrow)
	}
	return result
}

// arrowData wraps the vector's buffers without copying them.
func (v *vector) arrowData(dataType arrow.DataType) arrow.ArrayData {
	buffers, nulls := make([]*memory.Buffer, 1, 3), 0
	if v.Pointer {
		buffers[0], nulls = memory.NewBufferBytes(packBits(nil, v.present)), array.UnknownNullCount
	}
	if v.Kind == rowtype.List || v.Kind == rowtype.String || v.Kind == rowtype.Bytes {
		buffers = append(buffers, memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(v.offsets)))
	}
	var children []arrow.ArrayData
	switch v.Kind {
	case rowtype.List, rowtype.Struct:
		for i, child := range dataType.(arrow.NestedType).Fields() {
			children = append(children, v.parts[i].arrowData(child.Type))
		}
	case rowtype.Bool:
		buffers = append(buffers, memory.NewBufferBytes(packBits(nil, v.data)))
	default:
		buffers = append(buffers, memory.NewBufferBytes(v.data))
	}
	return array.NewData(dataType, v.length, buffers, children, nulls, 0)
}
