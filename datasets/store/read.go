package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"

	"foxing/datasets/internal/rowtype"
	"foxing/internal/parquetfile"
)

// Read returns the rows of a group, reading only the columns that the struct T has. Its fields are
// named as those of a datasets.Dataset's Row are, and integers and floats may be of either width. A field whose column
// is absent or null stays zero, except that a field of type [Image] must find its column, under
// whatever name. Read is safe for concurrent use.
func Read[T any](group Group) (rows []T, err error) {
	root, err := rowtype.Describe("row", reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	file := group.file
	if file == nil {
		if file, err = openFooter(group.Path); err != nil {
			return nil, err
		}
	}
	defer func() {
		if err != nil {
			rows, err = nil, fmt.Errorf("%s, row group %d: %w", group.Path, group.Number, err)
		}
	}()
	defer parquetfile.ReportDamage(&err)
	rows = make([]T, group.Rows)
	reader := groupReader{file.RowGroups()[group.Number].ColumnChunks(), reflect.ValueOf(rows)}
	return rows, reader.read(root, file.Root(), nil)
}

var errLevels = errors.New("the data is damaged: a column's levels do not fit its rows")

type groupReader struct {
	chunks []parquet.ColumnChunk
	rows   reflect.Value
}

// step leads from a Go value to a part of it: a struct's field or a list's element.
type step struct {
	goIndex []int // nil for a list
	defined int   // the definition level at which the list has an element
}

func (g groupReader) read(f *rowtype.Field, column *parquet.Column, steps []step) error {
	steps = slices.Clip(steps)
	switch {
	case f.GoType == reflect.TypeFor[Image]() && column.Leaf(): // a plain column of encoded images
		return g.read(f.Children[0], column, append(steps, step{goIndex: f.Children[0].GoIndex}))
	case f.Kind == rowtype.Struct && !column.Leaf():
		for _, child := range f.Children {
			part := column.Column(child.Name)
			if part == nil && child.GoType == reflect.TypeFor[Image]() {
				if part = findImages(column); part == nil {
					return errors.New("no column holds images")
				}
			}
			if part == nil {
				continue
			}
			if err := g.read(child, part, append(steps, step{goIndex: child.GoIndex})); err != nil {
				return err
			}
		}
		return nil
	case f.Kind == rowtype.List && column.Repeated(): // a list as Parquet first had them
		return g.read(f.Children[0], column, append(steps, step{defined: column.MaxDefinitionLevel()}))
	case f.Kind == rowtype.List && len(column.Columns()) == 1 && column.Columns()[0].Repeated():
		repeated := column.Columns()[0]
		element := repeated
		if len(repeated.Columns()) == 1 {
			element = repeated.Columns()[0]
		}
		return g.read(f.Children[0], element, append(steps, step{defined: repeated.MaxDefinitionLevel()}))
	}
	lists := 0
	for _, s := range steps {
		if s.goIndex == nil {
			lists++
		}
	}
	if f.Kind == rowtype.List || f.Kind == rowtype.Struct || !column.Leaf() || column.MaxRepetitionLevel() != lists {
		return mismatch(f)
	}
	if column.Index() >= len(g.chunks) {
		return fmt.Errorf("the data is damaged: the row group lacks column %s", f.Name)
	}
	return g.readLeaf(f, g.chunks[column.Index()], steps, lists)
}

// findImages returns the first column in Hugging Face's form for images.
func findImages(parent *parquet.Column) *parquet.Column {
	for _, column := range parent.Columns() {
		if column.Column("bytes") != nil {
			return column
		}
	}
	return nil
}

func (g groupReader) readLeaf(f *rowtype.Field, chunk parquet.ColumnChunk, steps []step, lists int) error {
	pages := chunk.Pages()
	defer pages.Close()
	place := make([]int, 1+lists) // the row, then the position in each list
	place[0] = -1
	values := make([]parquet.Value, 256)
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			if place[0]+1 != g.rows.Len() {
				return fmt.Errorf("column %s has %d of %d rows", f.Name, place[0]+1, g.rows.Len())
			}
			return nil
		} else if err != nil {
			return err
		}
		for reader := page.Values(); err == nil; {
			var n int
			n, err = reader.ReadValues(values)
			for _, value := range values[:n] {
				level := value.RepetitionLevel()
				if level >= len(place) {
					return errLevels
				}
				place[level]++
				clear(place[level+1:])
				if place[0] < 0 || place[0] >= g.rows.Len() {
					return errLevels
				}
				if target, ok := g.locate(steps, place, value.DefinitionLevel()); ok && !value.IsNull() {
					if err := set(f, target, plainValue(value)); err != nil {
						return err
					}
				}
			}
		}
		parquet.Release(page)
		if !errors.Is(err, io.EOF) {
			return err
		}
	}
}

// locate finds where a value belongs, and lengthens the lists on the way. There is no such place
// if one of them is empty.
func (g groupReader) locate(steps []step, place []int, defined int) (reflect.Value, bool) {
	target := g.rows.Index(place[0])
	for _, s := range steps {
		if s.goIndex != nil {
			target = target.FieldByIndex(s.goIndex)
			continue
		}
		if defined < s.defined {
			return target, false
		}
		place = place[1:]
		if place[0] == target.Len() {
			target.Grow(1)
			target.SetLen(place[0] + 1)
		}
		if place[0] >= target.Len() { // damaged levels go on with a list that they never began
			return target, false
		}
		target = target.Index(place[0])
	}
	return target, true
}

func plainValue(value parquet.Value) any {
	switch value.Kind() {
	case parquet.Boolean:
		return value.Boolean()
	case parquet.Int32:
		return int64(value.Int32())
	case parquet.Int64:
		return value.Int64()
	case parquet.Float:
		return float64(value.Float())
	case parquet.Double:
		return value.Double()
	case parquet.ByteArray:
		return value.ByteArray()
	default:
		return nil
	}
}

// set stores a bool, int64, float64 or a copy of a []byte in a Go value of this field.
func set(f *rowtype.Field, target reflect.Value, value any) error {
	if f.Pointer {
		target.Set(reflect.New(f.GoType.Elem()))
		target = target.Elem()
	}
	flag, isFlag := value.(bool)
	integer, isInteger := value.(int64)
	float, isFloat := value.(float64)
	data, isData := value.([]byte)
	switch {
	case isFlag && f.Kind == rowtype.Bool:
		target.SetBool(flag)
	case isInteger && target.CanInt() && !target.OverflowInt(integer):
		target.SetInt(integer)
	case isInteger && target.CanFloat():
		target.SetFloat(float64(integer))
	case isFloat && target.CanFloat():
		target.SetFloat(float)
	case isData && f.Kind == rowtype.String:
		target.SetString(string(data))
	case isData && f.Kind == rowtype.Bytes:
		target.SetBytes(bytes.Clone(data))
	default:
		return mismatch(f)
	}
	return nil
}

func mismatch(f *rowtype.Field) error {
	return fmt.Errorf("column %s cannot be read as %s", f.Name, f)
}
