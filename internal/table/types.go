package table

import (
	"slices"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
)

var (
	textType    = arrow.BinaryTypes.String
	wholeType   = arrow.PrimitiveTypes.Int64
	decimalType = arrow.PrimitiveTypes.Float64
)

func fieldOf(name string, t arrow.DataType) arrow.Field {
	return arrow.Field{Name: name, Type: t, Nullable: true}
}

// mergeTypes returns a type that holds the values of two. Text holds whatever nothing else does.
func mergeTypes(a, b arrow.DataType) arrow.DataType {
	isNumber := func(t arrow.DataType) bool { return t == wholeType || t == decimalType }
	switch {
	case a.ID() == arrow.NULL:
		return b
	case b.ID() == arrow.NULL || a == b || arrow.TypeEqual(a, b):
		return a
	case isNumber(a) && isNumber(b):
		return decimalType
	case a.ID() == arrow.LIST && b.ID() == arrow.LIST:
		return arrow.ListOf(mergeTypes(a.(*arrow.ListType).Elem(), b.(*arrow.ListType).Elem()))
	case a.ID() == arrow.STRUCT && b.ID() == arrow.STRUCT:
		if fields := mergeFields(a.(*arrow.StructType).Fields(), b.(*arrow.StructType).Fields()); len(fields) <= maxColumns {
			return arrow.StructOf(fields...)
		}
	}
	return textType
}

// mergeFields adds to some fields, in place, the names and the types of others.
func mergeFields(fields, others []arrow.Field) []arrow.Field {
	for _, other := range others {
		if at := fieldAt(fields, other.Name); at >= 0 {
			fields[at].Type = mergeTypes(fields[at].Type, other.Type)
		} else {
			fields = append(fields, other)
		}
	}
	return fields
}

// settled makes text of what has shown no type, and of structs without members, which Parquet lacks.
func settled(t arrow.DataType) arrow.DataType {
	switch t := t.(type) {
	case *arrow.NullType:
		return textType
	case *arrow.ListType:
		return arrow.ListOf(settled(t.Elem()))
	case *arrow.StructType:
		fields := t.Fields()
		for i := range fields {
			fields[i].Type = settled(fields[i].Type)
		}
		if len(fields) == 0 {
			return textType
		}
		return arrow.StructOf(fields...)
	}
	return t
}

// soundText reports whether all the text within a value is UTF-8.
func soundText(value any, t arrow.DataType) bool {
	switch value := value.(type) {
	case string:
		return t.ID() != arrow.STRING || utf8.ValidString(value)
	case []any:
		if list, ok := t.(*arrow.ListType); ok {
			return !slices.ContainsFunc(value, func(element any) bool { return !soundText(element, list.Elem()) })
		}
		for i, member := range value {
			if !soundText(member, t.(*arrow.StructType).Field(i).Type) {
				return false
			}
		}
	}
	return true
}
