package shard

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"foxing/datasets/internal/rowtype"
	"foxing/datasets/store"
)

const (
	parquetMagic = "PAR1"
	createdBy    = "foxing"
	groupRows    = 100     // what Hugging Face's viewer wants of an image dataset
	groupBytes   = 6 << 20 // ends a row group early where images are large
)

// parquetWriter writes one file, with parquet-go's definitions of the format but not its writer:
// rows arrive here already in columns, so no value is visited on its own.
type parquetWriter struct {
	file     *draft
	schema   *Schema
	elements []format.SchemaElement
	leaves   []*leaf
	rows     int // in the open row group
	bytes    int // of its images
	groups   []groupPlace
}

type groupPlace struct {
	rows   int64
	chunks []chunkPlace
}

type chunkPlace struct {
	offset, size, count int64
	statistics          format.Statistics
}

func newParquetWriter(file *draft, schema *Schema) (*parquetWriter, error) {
	columns := append([]*rowtype.Field{indexField, imageField}, schema.labels...)
	w := &parquetWriter{file: file, schema: schema}
	w.elements = []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(columns)))}}
	for i, column := range columns {
		w.declare(column, leaf{route: []int{i}})
	}
	_, err := file.Write([]byte(parquetMagic))
	return w, err
}

// declare adds a field to the file's schema, and its leaves to the writer.
func (w *parquetWriter) declare(f *rowtype.Field, at leaf) {
	at.path = append(slices.Clip(at.path), f.Name)
	element := format.SchemaElement{Name: f.Name, RepetitionType: thrift.New(format.Optional)}
	switch f.Kind {
	case rowtype.Struct:
		element.NumChildren = thrift.New(int32(len(f.Children)))
		w.elements = append(w.elements, element)
	case rowtype.List:
		one := thrift.New[int32](1)
		element.NumChildren, element.ConvertedType = one, thrift.New(deprecated.List)
		element.LogicalType.Value = &format.ListType{}
		w.elements = append(w.elements, element,
			format.SchemaElement{Name: "list", RepetitionType: thrift.New(format.Repeated), NumChildren: one})
		at.path, at.inList = append(at.path, "list"), true
	default:
		element.Type = thrift.New(scalarTypes[f.Kind].parquet)
		if f.Kind == rowtype.String {
			element.ConvertedType, element.LogicalType.Value = thrift.New(deprecated.UTF8), &format.StringType{}
		}
		annotate(&element, f.Meaning)
		at.kind, at.unsigned = f.Kind, f.Meaning != nil && f.Meaning.ID() == arrow.UINT64
		w.elements, w.leaves = append(w.elements, element), append(w.leaves, &at)
	}
	for i, child := range f.Children {
		below := at
		below.route = append(slices.Clip(at.route), i)
		w.declare(child, below)
	}
}

// writeRows cuts row groups by the rows alone, whatever batches they came in.
func (w *parquetWriter) writeRows(b *Batch, first, end int) error {
	for row := first; row < end; row++ {
		w.rows++
		w.bytes += len(b.imageBytes().value(row))
		full := w.rows == groupRows || w.bytes >= groupBytes
		if !full && row < end-1 {
			continue
		}
		for _, leaf := range w.leaves {
			leaf.addRows(b, first, row+1)
		}
		first = row + 1
		if full {
			if err := w.endGroup(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *parquetWriter) endGroup() error {
	if w.rows == 0 {
		return nil
	}
	group := groupPlace{rows: int64(w.rows), chunks: make([]chunkPlace, len(w.leaves))}
	for i, leaf := range w.leaves {
		var err error
		if group.chunks[i], err = leaf.writePage(w.file); err != nil {
			return err
		}
	}
	w.groups, w.rows, w.bytes = append(w.groups, group), 0, 0
	return nil
}

// finish writes the page index and the footer.
func (w *parquetWriter) finish() error {
	if err := w.endGroup(); err != nil {
		return err
	}
	features, err := w.schema.features()
	if err != nil {
		return err
	}
	metadata := format.FileMetaData{
		Version: 1, Schema: w.elements, CreatedBy: createdBy,
		KeyValueMetadata: []format.KeyValue{
			{Key: "huggingface", Value: features},
			{Key: "foxing.format_version", Value: strconv.Itoa(store.FormatVersion)},
		},
		ColumnOrders: slices.Repeat([]format.ColumnOrder{{Value: &format.TypeDefinedOrder{}}}, len(w.leaves)),
	}
	var tail []byte
	for i, place := range w.groups {
		group := format.RowGroup{NumRows: place.rows, FileOffset: place.chunks[0].offset, Ordinal: int16(i)}
		group.Columns = make([]format.ColumnChunk, len(place.chunks))
		for j, chunk := range place.chunks {
			index, err := marshal(&format.OffsetIndex{
				PageLocations: []format.PageLocation{{Offset: chunk.offset, CompressedPageSize: int32(chunk.size)}},
			})
			if err != nil {
				return err
			}
			group.Columns[j] = format.ColumnChunk{
				MetaData:          w.leaves[j].describeChunk(chunk),
				OffsetIndexOffset: w.file.size + int64(len(tail)), OffsetIndexLength: int32(len(index)),
			}
			group.TotalByteSize += chunk.size
			tail = append(tail, index...)
		}
		group.TotalCompressedSize = group.TotalByteSize
		metadata.RowGroups = append(metadata.RowGroups, group)
		metadata.NumRows += place.rows
	}
	footer, err := marshal(&metadata)
	if err != nil {
		return err
	}
	size := binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))
	return w.file.writeAll(tail, footer, size, []byte(parquetMagic))
}

var pageEncodings = []format.Encoding{format.Plain, format.RLE}

func (c *leaf) describeChunk(chunk chunkPlace) format.ColumnMetaData {
	return format.ColumnMetaData{
		Type: scalarTypes[c.kind].parquet, Encoding: pageEncodings, PathInSchema: c.path, Codec: format.Uncompressed,
		NumValues: chunk.count, TotalUncompressedSize: chunk.size, TotalCompressedSize: chunk.size,
		DataPageOffset: chunk.offset, Statistics: chunk.statistics,
	}
}

func marshal(value any) ([]byte, error) {
	return thrift.Marshal(new(thrift.CompactProtocol), value)
}
