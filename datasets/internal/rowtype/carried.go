package rowtype

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
)

var arrowKinds = map[arrow.Type]Kind{
	arrow.BOOL: Bool, arrow.INT32: Int32, arrow.INT64: Int64, arrow.FLOAT32: Float32, arrow.FLOAT64: Float64,
	arrow.STRING: String, arrow.BINARY: Bytes, arrow.LIST: List, arrow.STRUCT: Struct,
	arrow.DATE32: Int32, arrow.TIMESTAMP: Int64, arrow.UINT64: Int64,
}

// FromArrow describes a column that is known only at run time. Any part of it may be null.
func FromArrow(name string, t arrow.DataType) (*Field, error) {
	kind, known := arrowKinds[t.ID()]
	if !known {
		return nil, fmt.Errorf("column %s: %s cannot be stored", name, t)
	}
	f := &Field{Name: name, Kind: kind, Pointer: true}
	var members []arrow.Field
	switch t := t.(type) {
	case *arrow.Date32Type, *arrow.TimestampType, *arrow.Uint64Type:
		f.Meaning = t
	case *arrow.ListType:
		members = []arrow.Field{{Name: "element", Type: t.Elem()}}
	case *arrow.StructType:
		members = t.Fields()
	}
	for _, member := range members {
		child, err := FromArrow(member.Name, member.Type)
		if err != nil {
			return nil, err
		}
		f.Children = append(f.Children, child)
	}
	return f, nil
}
