package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"foxing/internal/arrowstream"
	"foxing/internal/parquetfile"
)

func (f *typedFile) openArrow() error {
	f.scan = func(yield func(Record) bool) error {
		return withArrow(f.path, func(reader *ipc.Reader) error { return scanBatches(reader, yield) })
	}
	return withArrow(f.path, func(reader *ipc.Reader) error {
		f.describe(reader.Schema())
		return nil
	})
}

// StreamRecords reads an Arrow stream, which open gives from its start for each pass after the first.
func StreamRecords(name string, open func() io.Reader, header Header) (*Records, error) {
	f := &typedFile{path: name}
	reader, err := OpenStream(open())
	if err != nil {
		return nil, f.named(err)
	}
	f.describe(reader.Schema())
	f.scan = func(yield func(Record) bool) (err error) {
		if reader == nil {
			if reader, err = OpenStream(open()); err != nil {
				return err
			}
		}
		defer func() {
			reader.Release()
			reader = nil
		}()
		return scanBatches(reader, yield)
	}
	return join([]*typedFile{f}, header)
}

// OpenStream reads the schema of an Arrow stream that must close with its end marker.
func OpenStream(source io.Reader) (*ipc.Reader, error) {
	reader, err := arrowstream.NewReader(endless{bufio.NewReader(source)})
	if err != nil {
		return nil, fmt.Errorf("not an Arrow stream that can be read: %w", err)
	}
	return reader, nil
}

func (f *typedFile) describe(schema *arrow.Schema) {
	f.fields = keptFields(schema.Fields())
	f.features, _ = schema.Metadata().GetValue("huggingface")
}

func keptFields(fields []arrow.Field) (kept []arrow.Field) {
	for _, field := range fields {
		kept = append(kept, fieldOf(field.Name, keptType(field.Type)))
	}
	return kept
}

// keptType returns the type in which [ArrowValue] gives a column's values.
func keptType(t arrow.DataType) arrow.DataType {
	switch t := t.(type) {
	case arrow.ExtensionType:
		return keptType(t.StorageType())
	case arrow.ListLikeType:
		return arrow.ListOf(keptType(t.Elem()))
	case *arrow.StructType:
		return arrow.StructOf(keptFields(t.Fields())...)
	case *arrow.TimestampType:
		return timestampType(max(t.Unit, arrow.Millisecond), t.TimeZone != "")
	}
	switch t.ID() {
	case arrow.NULL, arrow.BOOL, arrow.UINT64, arrow.DATE32:
		return t
	case arrow.INT8, arrow.INT16, arrow.INT32, arrow.UINT8, arrow.UINT16:
		return arrow.PrimitiveTypes.Int32
	case arrow.INT64, arrow.UINT32, arrow.DURATION:
		return wholeType
	case arrow.FLOAT16, arrow.FLOAT32:
		return arrow.PrimitiveTypes.Float32
	case arrow.FLOAT64:
		return decimalType
	case arrow.DATE64:
		return arrow.FixedWidthTypes.Date32
	case arrow.BINARY, arrow.LARGE_BINARY, arrow.FIXED_SIZE_BINARY:
		return arrow.BinaryTypes.Binary
	}
	return textType
}

// timestampType has what Parquet has: no seconds, and no zone but UTC.
func timestampType(unit arrow.TimeUnit, zoned bool) arrow.DataType {
	if zoned {
		return &arrow.TimestampType{Unit: unit, TimeZone: "UTC"}
	}
	return &arrow.TimestampType{Unit: unit}
}

func scanBatches(reader *ipc.Reader, yield func(Record) bool) error {
	number := 0
	for reader.Next() {
		batch := reader.RecordBatch()
		for i := range int(batch.NumRows()) {
			number++
			record := Record{Place: fmt.Sprint("row ", number), Values: make([]any, batch.NumCols())}
			for at, column := range batch.Columns() {
				var err error
				if record.Values[at], err = ArrowValue(column, i); err != nil {
					return fmt.Errorf("%s: %w", record.Place, err)
				}
			}
			if !yield(record) {
				return nil
			}
		}
	}
	return reader.Err()
}

// maxValues is how many a cell may hold. A list of nulls takes no bytes, however long it claims to be.
const maxValues = 1 << 24

var errTooManyValues = errors.New("a cell holds more than 16 million values")

// ArrowValue copies a cell, as a [Record] holds it.
func ArrowValue(column arrow.Array, row int) (value any, err error) {
	defer parquetfile.ReportDamage(&err)
	left := int64(maxValues)
	if value = valueAt(column, row, &left); left < 0 {
		return nil, errTooManyValues
	}
	return value, nil
}

func valueAt(column arrow.Array, i int, left *int64) any {
	if column.DataType().ID() == arrow.NULL || column.IsNull(i) {
		return nil
	}
	switch column := column.(type) {
	case array.ExtensionArray:
		return valueAt(column.Storage(), i, left)
	case array.ListLike:
		start, end := column.ValueOffsets(i)
		if *left -= min(max(end-start, 0), maxValues+1); *left < 0 {
			return nil
		}
		values := make([]any, max(end-start, 0))
		for k := range values {
			values[k] = valueAt(column.ListValues(), int(start)+k, left)
		}
		return values
	case *array.Struct:
		if column.NumField() == 0 {
			return "{}"
		}
		values := make([]any, column.NumField())
		for k := range values {
			values[k] = valueAt(column.Field(k), i, left)
		}
		return values
	}
	return scalarAt(column, i)
}

func scalarAt(column arrow.Array, i int) any {
	const millisecondsToADay = 86_400_000
	switch column := column.(type) {
	case *array.Boolean:
		return column.Value(i)
	case *array.Int8:
		return int32(column.Value(i))
	case *array.Int16:
		return int32(column.Value(i))
	case *array.Int32:
		return column.Value(i)
	case *array.Int64:
		return column.Value(i)
	case *array.Uint8:
		return int32(column.Value(i))
	case *array.Uint16:
		return int32(column.Value(i))
	case *array.Uint32:
		return int64(column.Value(i))
	case *array.Uint64:
		return int64(column.Value(i))
	case *array.Float16:
		return column.Value(i).Float32()
	case *array.Float32:
		return column.Value(i)
	case *array.Float64:
		return column.Value(i)
	case *array.Date32:
		return int32(column.Value(i))
	case *array.Date64:
		return int32(column.Value(i) / millisecondsToADay)
	case *array.Duration:
		return int64(column.Value(i))
	case *array.Timestamp:
		if column.DataType().(*arrow.TimestampType).Unit == arrow.Second {
			return 1000 * int64(column.Value(i))
		}
		return int64(column.Value(i))
	case interface{ Value(int) []byte }:
		return string(column.Value(i))
	}
	return strings.Clone(column.ValueStr(i)) // the batch's memory is used again
}
