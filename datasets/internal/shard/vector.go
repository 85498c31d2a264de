package shard

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/parquet-go/parquet-go/format"

	"foxing/datasets/internal/rowtype"
)

// scalarTypes says what each kind of single value is called elsewhere.
var scalarTypes = [...]struct {
	width   int // bytes in a vector; 0 where it varies
	arrow   arrow.DataType
	parquet format.Type
}{
	rowtype.Bool:    {1, arrow.FixedWidthTypes.Boolean, format.Boolean},
	rowtype.Int32:   {4, arrow.PrimitiveTypes.Int32, format.Int32},
	rowtype.Int64:   {8, arrow.PrimitiveTypes.Int64, format.Int64},
	rowtype.Float32: {4, arrow.PrimitiveTypes.Float32, format.Float},
	rowtype.Float64: {8, arrow.PrimitiveTypes.Float64, format.Double},
	rowtype.String:  {0, arrow.BinaryTypes.String, format.ByteArray},
	rowtype.Bytes:   {0, arrow.BinaryTypes.Binary, format.ByteArray},
}

// vector holds the values of one field for the rows of a batch, laid out as Arrow lays them out,
// except that flags take a byte each. Both formats are written from it.
type vector struct {
	*rowtype.Field
	key     string // its name as JSON has it before a value
	length  int
	data    []byte
	offsets []int32 // where each string or list starts, and where the last one ends
	present []byte  // only for pointers: 0 where the value is null
	parts   []*vector
}

func newVector(f *rowtype.Field) *vector {
	v := &vector{Field: f, key: jsonKey(f.Name), offsets: []int32{0}}
	for _, child := range f.Children {
		v.parts = append(v.parts, newVector(child))
	}
	return v
}

func (v *vector) reset() {
	v.length, v.data, v.offsets, v.present = 0, v.data[:0], v.offsets[:1], v.present[:0]
	for _, part := range v.parts {
		part.reset()
	}
}

// sliceHeader is how Go keeps a slice in memory. A string is the same without the capacity.
type sliceHeader struct {
	first  unsafe.Pointer
	length int
}

// zeroValue stands in for a nil pointer's target; no scalar is larger than a slice.
var zeroValue []byte

// gather appends count Go values that lie stride bytes apart. Reading them through pointers
// costs about a nanosecond each, where reflection would cost a page's labels as much as its pixels.
func (v *vector) gather(first unsafe.Pointer, count int, stride uintptr) {
	if !v.Pointer {
		v.gatherValues(first, count, stride)
		return
	}
	for i := range uintptr(count) {
		target, present := *(*unsafe.Pointer)(unsafe.Add(first, i*stride)), byte(1)
		if target == nil {
			target, present = unsafe.Pointer(&zeroValue), 0
		}
		v.present = append(v.present, present)
		v.gatherValues(target, 1, 0)
	}
}

func (v *vector) gatherValues(first unsafe.Pointer, count int, stride uintptr) {
	if count == 0 {
		return
	}
	v.length += count
	switch v.Kind {
	case rowtype.Bool:
		gatherFixed[uint8](v, first, count, stride)
	case rowtype.Int32, rowtype.Float32:
		gatherFixed[uint32](v, first, count, stride)
	case rowtype.Int64, rowtype.Float64:
		gatherFixed[uint64](v, first, count, stride)
	case rowtype.String, rowtype.Bytes:
		v.gatherStrings(first, count, stride)
	case rowtype.List:
		element := v.parts[0]
		size := element.GoType.Size()
		for i := range uintptr(count) {
			list := (*sliceHeader)(unsafe.Add(first, i*stride))
			element.gather(list.first, list.length, size)
			v.offsets = append(v.offsets, int32(element.length))
		}
	case rowtype.Struct:
		for _, part := range v.parts {
			part.gather(unsafe.Add(first, part.Offset), count, stride)
		}
	}
}

// gatherFixed keeps the machine's byte order, which is little-endian wherever Foxing runs.
func gatherFixed[T uint8 | uint32 | uint64](v *vector, first unsafe.Pointer, count int, stride uintptr) {
	start, size := len(v.data), count*int(unsafe.Sizeof(T(0)))
	v.data = slices.Grow(v.data, size)[:start+size]
	values := unsafe.Slice((*T)(unsafe.Pointer(&v.data[start])), count)
	for i := range values {
		values[i] = *(*T)(unsafe.Add(first, uintptr(i)*stride))
	}
}

func (v *vector) gatherStrings(first unsafe.Pointer, count int, stride uintptr) {
	data, offsets := v.data, v.offsets
	for i := range uintptr(count) {
		data = append(data, *(*string)(unsafe.Add(first, i*stride))...)
		offsets = append(offsets, int32(len(data)))
	}
	if v.Kind == rowtype.String && !utf8.Valid(data[len(v.data):]) {
		// A file's name may be any bytes, and one such string would make readers refuse the shard.
		data, offsets = v.data, v.offsets
		for i := range uintptr(count) {
			data = append(data, strings.ToValidUTF8(*(*string)(unsafe.Add(first, i*stride)), "\uFFFD")...)
			offsets = append(offsets, int32(len(data)))
		}
	}
	v.data, v.offsets = data, offsets
}

// endValue closes a string whose bytes were appended to data.
func (v *vector) endValue() {
	v.offsets = append(v.offsets, int32(len(v.data)))
	v.length++
}

func (v *vector) addInt64(value int64) {
	v.data = binary.LittleEndian.AppendUint64(v.data, uint64(value))
	v.length++
}

func (v *vector) value(i int) []byte { return v.data[v.offsets[i]:v.offsets[i+1]] }

// packBits appends flags of a byte each as bits, lowest first, as both formats want them.
func packBits(dst, flags []byte) []byte {
	for group := range slices.Chunk(flags, 8) {
		var bits byte
		for i, flag := range group {
			bits |= flag << i
		}
		dst = append(dst, bits)
	}
	return dst
}
