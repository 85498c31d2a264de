package shard

import (
	"fmt"
	"reflect"
	"slices"

	"foxing/datasets/internal/rowtype"
	"foxing/datasets/store"
)

// Schema is the columns of one dataset in one format.
type Schema struct {
	manifest *store.Manifest
	rowType  reflect.Type
	labels   []*rowtype.Field // the row's own columns
	carried  int              // how many of them, at the end, are carried
	values   uintptr          // where in the row the values of those are
}

// NewSchema derives the columns from the struct Row, as [rowtype.Describe] does, less those in omit.
func NewSchema[Row any](manifest *store.Manifest, omit ...string) (*Schema, error) {
	root, err := rowtype.Describe("row", reflect.TypeFor[Row]())
	if err != nil {
		return nil, err
	}
	if root.Kind != rowtype.Struct {
		return nil, fmt.Errorf("a row must be a struct, not %s", root.GoType)
	}
	if manifest.Format == store.Arrow && manifest.Width*manifest.Height == 0 {
		return nil, fmt.Errorf("these images vary in size, so Arrow cannot hold them: write a folder of Parquet")
	}
	root.Omit(omit)
	s := &Schema{manifest: manifest, rowType: root.GoType}
	taken := []string{rowtype.IndexColumn, rowtype.ImageColumn, rowtype.SplitColumn, rowtype.PixelsColumn}
	for _, label := range root.Children {
		if label.Kind == rowtype.Carried {
			s.values = label.Offset
			continue
		}
		if slices.Contains(taken, label.Name) {
			return nil, fmt.Errorf("%s: there is already a column called %s", root.GoType, label.Name)
		}
		s.labels, taken = append(s.labels, label), append(taken, label.Name)
	}
	return s, nil
}
