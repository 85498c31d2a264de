package shard

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"foxing/datasets/internal/rowtype"
	"foxing/internal/table"
)

// carriedPrefix goes before the name of a carried column that the dataset uses itself.
const carriedPrefix = "source_"

// Carry adds columns that are known only at run time. Their values are the row's field of type []any.
func (s *Schema) Carry(fields []arrow.Field) error {
	taken := []string{rowtype.IndexColumn, rowtype.ImageColumn, rowtype.SplitColumn, rowtype.PixelsColumn}
	for _, label := range s.labels {
		taken = append(taken, label.Name)
	}
	for _, field := range fields {
		name := field.Name
		isOther := func(other arrow.Field) bool { return other.Name == name && name != field.Name }
		for slices.Contains(taken, name) || slices.ContainsFunc(fields, isOther) {
			name = carriedPrefix + name
		}
		label, err := rowtype.FromArrow(name, field.Type)
		if err != nil {
			return err
		}
		label.Feature, _ = field.Metadata.GetValue(table.FeatureKey)
		s.labels, taken = append(s.labels, label), append(taken, name)
		s.carried++
	}
	return nil
}

// add appends a value as a [table.Record] holds it.
func (v *vector) add(value any) {
	present := byte(1)
	if value == nil {
		present = 0
	}
	v.present = append(v.present, present)
	v.length++
	switch v.Kind {
	case rowtype.Bool:
		flag := byte(0)
		if value == true {
			flag = 1
		}
		v.data = append(v.data, flag)
	case rowtype.Int32:
		v.data = binary.LittleEndian.AppendUint32(v.data, uint32(orZero[int32](value)))
	case rowtype.Int64:
		v.data = binary.LittleEndian.AppendUint64(v.data, uint64(orZero[int64](value)))
	case rowtype.Float32:
		v.data = binary.LittleEndian.AppendUint32(v.data, math.Float32bits(orZero[float32](value)))
	case rowtype.Float64:
		v.data = binary.LittleEndian.AppendUint64(v.data, math.Float64bits(orZero[float64](value)))
	case rowtype.String, rowtype.Bytes:
		v.data = append(v.data, orZero[string](value)...)
		v.offsets = append(v.offsets, int32(len(v.data)))
	case rowtype.List:
		for _, element := range orZero[[]any](value) {
			v.parts[0].add(element)
		}
		v.offsets = append(v.offsets, int32(v.parts[0].length))
	case rowtype.Struct:
		members := orZero[[]any](value)
		if members == nil {
			members = make([]any, len(v.parts))
		}
		for i, part := range v.parts {
			part.add(members[i])
		}
	}
}

func orZero[T any](value any) (zero T) {
	if value == nil {
		return zero
	}
	return value.(T)
}

// annotate tells Parquet what the integers of a column mean.
func annotate(element *format.SchemaElement, meaning arrow.DataType) {
	switch t := meaning.(type) {
	case *arrow.Date32Type:
		element.ConvertedType, element.LogicalType.Value = thrift.New(deprecated.Date), &format.DateType{}
	case *arrow.Uint64Type:
		element.ConvertedType, element.LogicalType.Value = thrift.New(deprecated.Uint64), &format.IntType{BitWidth: 64}
	case *arrow.TimestampType:
		units := map[arrow.TimeUnit]format.TimeUnitValue{
			arrow.Millisecond: &format.MilliSeconds{}, arrow.Microsecond: &format.MicroSeconds{}, arrow.Nanosecond: &format.NanoSeconds{},
		}
		element.LogicalType.Value = &format.TimestampType{IsAdjustedToUTC: t.TimeZone != "", Unit: format.TimeUnit{Value: units[t.Unit]}}
	}
}

// appendMeant writes such an integer as JSON, where dates and times are text in the form of ISO 8601.
func (v *vector) appendMeant(out []byte, i int) []byte {
	switch t := v.Meaning.(type) {
	case *arrow.Date32Type:
		return fmt.Appendf(out, "%q", arrow.Date32(binary.LittleEndian.Uint32(v.data[4*i:])).FormattedString())
	case *arrow.TimestampType:
		layout := time.RFC3339Nano
		if t.TimeZone == "" {
			layout = "2006-01-02T15:04:05.999999999"
		}
		return fmt.Appendf(out, "%q", arrow.Timestamp(binary.LittleEndian.Uint64(v.data[8*i:])).ToTime(t.Unit).Format(layout))
	}
	return strconv.AppendUint(out, binary.LittleEndian.Uint64(v.data[8*i:]), 10)
}
