package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/big"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"foxing/internal/parquetfile"
)

// A node puts a column's values together again from the leaves that Parquet stores (the Dremel
// paper, §4.3). parquet-go does so only for Go types that are known beforehand.
type node struct {
	arrow.Field
	leaves   []int
	defined  int // the definition level from which it is not null
	repeated int // of a list: the repetition level of its elements after the first
	children []*node
	scalar   func(parquet.Value) any
}

// nodeOf describes a column. With single, a repeated one stands for one of its elements.
func nodeOf(c *parquet.Column, single bool) *node {
	n := &node{Field: fieldOf(c.Name(), nil), defined: c.MaxDefinitionLevel()}
	list := func(repeated *parquet.Column, element *node) {
		n.Type, n.repeated, n.children = arrow.ListOf(element.Type), repeated.MaxRepetitionLevel(), []*node{element}
	}
	switch inner := c.Columns(); {
	case c.Repeated() && !single:
		n.defined--
		list(c, nodeOf(c, true))
	case c.Leaf():
		n.leaves = []int{c.Index()}
		n.Type, n.scalar = leafOf(c.Type())
	case len(inner) == 1 && inner[0].Repeated() && len(inner[0].Columns()) == 1 && inner[0].Name() != "array":
		list(inner[0], nodeOf(inner[0].Columns()[0], false))
	case len(inner) == 1 && inner[0].Repeated(): // a map, or a list in an old spelling
		list(inner[0], nodeOf(inner[0], true))
	default:
		n.addMembers(inner)
	}
	for _, child := range n.children {
		n.leaves = append(n.leaves, child.leaves...)
	}
	return n
}

func (n *node) addMembers(columns []*parquet.Column) {
	var fields []arrow.Field
	for _, column := range columns {
		child := nodeOf(column, false)
		n.children, fields = append(n.children, child), append(fields, child.Field)
	}
	n.Type = arrow.StructOf(fields...)
}

// read takes one value from the front of a row's leaves.
func (n *node) read(leaves [][]parquet.Value) any {
	if len(n.leaves) == 0 || len(leaves[n.leaves[0]]) == 0 {
		return nil
	}
	front := &leaves[n.leaves[0]]
	first, isList := (*front)[0], n.Type.ID() == arrow.LIST
	var value any
	switch level := first.DefinitionLevel(); {
	case level < n.defined:
	case n.scalar != nil:
		value = n.scalar(first)
	case isList && level == n.defined:
		value = []any{}
	case isList:
		values := []any{n.children[0].read(leaves)}
		for len(*front) > 0 && (*front)[0].RepetitionLevel() >= n.repeated {
			values = append(values, n.children[0].read(leaves))
		}
		return values
	default:
		return n.members(leaves)
	}
	for _, leaf := range n.leaves {
		leaves[leaf] = leaves[leaf][min(len(leaves[leaf]), 1):]
	}
	return value
}

func (n *node) members(leaves [][]parquet.Value) []any {
	values := make([]any, len(n.children))
	for i, child := range n.children {
		values[i] = child.read(leaves)
	}
	return values
}

// leafOf gives a leaf the type that [keptType] would.
func leafOf(t parquet.Type) (arrow.DataType, func(parquet.Value) any) {
	asText := func(v parquet.Value) any { return string(v.ByteArray()) }
	asInt32, asInt64 := func(v parquet.Value) any { return v.Int32() }, func(v parquet.Value) any { return v.Int64() }
	var logical any
	if annotated := t.LogicalType(); annotated != nil {
		logical = annotated.Value
	}
	switch logical := logical.(type) {
	case *format.NullType:
		return arrow.Null, func(parquet.Value) any { return nil }
	case *format.StringType, *format.EnumType, *format.JsonType:
		return textType, asText
	case *format.DateType:
		return arrow.FixedWidthTypes.Date32, asInt32
	case *format.TimestampType:
		return timestampType(unitOf(logical.Unit), logical.IsAdjustedToUTC), asInt64
	case *format.TimeType:
		return textType, func(v parquet.Value) any {
			return arrow.Time64(wholeOf(v).Int64()).FormattedString(unitOf(logical.Unit))
		}
	case *format.DecimalType:
		const mostDigits = 76 // Arrow's widest
		digits := min(max(int(logical.Scale), 0), mostDigits)
		scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)
		return textType, func(v parquet.Value) any { return new(big.Rat).SetFrac(wholeOf(v), scale).FloatString(digits) }
	case *format.Float16Type:
		return arrow.PrimitiveTypes.Float32, func(v parquet.Value) any { return float16.FromLEBytes(v.ByteArray()).Float32() }
	case *format.IntType:
		if !logical.IsSigned && logical.BitWidth == 64 {
			return arrow.PrimitiveTypes.Uint64, asInt64
		} else if !logical.IsSigned && logical.BitWidth == 32 {
			return wholeType, func(v parquet.Value) any { return int64(v.Uint32()) }
		}
	}
	switch t.Kind() {
	case parquet.Boolean:
		return arrow.FixedWidthTypes.Boolean, func(v parquet.Value) any { return v.Boolean() }
	case parquet.Int32:
		return arrow.PrimitiveTypes.Int32, asInt32
	case parquet.Int64:
		return wholeType, asInt64
	case parquet.Float:
		return arrow.PrimitiveTypes.Float32, func(v parquet.Value) any { return v.Float() }
	case parquet.Double:
		return decimalType, func(v parquet.Value) any { return v.Double() }
	case parquet.Int96:
		return timestampType(arrow.Nanosecond, false), sparkTimestamp
	}
	return arrow.BinaryTypes.Binary, asText
}

func unitOf(unit format.TimeUnit) arrow.TimeUnit {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return arrow.Millisecond
	case *format.MicroSeconds:
		return arrow.Microsecond
	}
	return arrow.Nanosecond
}

// wholeOf reads an integer, or bytes that are one in two's complement.
func wholeOf(v parquet.Value) *big.Int {
	switch v.Kind() {
	case parquet.Int32:
		return big.NewInt(int64(v.Int32()))
	case parquet.Int64:
		return big.NewInt(v.Int64())
	}
	bytes := v.ByteArray()
	number := new(big.Int).SetBytes(bytes)
	if len(bytes) > 0 && bytes[0] >= 0x80 {
		number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	return number
}

// sparkTimestamp reads the nanoseconds of a day, and then its Julian number.
func sparkTimestamp(v parquet.Value) any {
	const unixDay = 2_440_588
	bytes := v.Bytes()
	return int64(binary.LittleEndian.Uint64(bytes)) + (int64(binary.LittleEndian.Uint32(bytes[8:]))-unixDay)*int64(24*time.Hour)
}

func (f *typedFile) openParquet() error {
	var root node
	f.scan = func(yield func(Record) bool) error {
		return withParquet(f.path, func(file *parquet.File) error { return root.scan(file, yield) })
	}
	return withParquet(f.path, func(file *parquet.File) error {
		root.addMembers(file.Root().Columns())
		f.fields = root.Type.(*arrow.StructType).Fields()
		f.features, _ = file.Lookup("huggingface")
		return nil
	})
}

func (n *node) scan(file *parquet.File, yield func(Record) bool) (err error) {
	reader := parquet.NewReader(file)
	defer func() { err = errors.Join(err, reader.Close()) }()
	rows, leaves := make([]parquet.Row, 1), make([][]parquet.Value, len(file.Schema().Columns()))
	read := func() (values []any, err error) {
		defer parquetfile.ReportDamage(&err)
		if count, err := reader.ReadRows(rows); count == 0 {
			return nil, err
		}
		rows[0].Range(func(leaf int, values []parquet.Value) bool {
			leaves[leaf] = values
			return true
		})
		return n.members(leaves), nil
	}
	for number := 1; ; number++ {
		switch values, err := read(); {
		case errors.Is(err, io.EOF):
			return nil
		case values == nil:
			return fmt.Errorf("row %d: %w", number, err)
		case !yield(Record{Place: fmt.Sprint("row ", number), Values: values}):
			return nil
		}
	}
}
