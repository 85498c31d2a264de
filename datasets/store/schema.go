package store

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// The columns that every dataset has.
const (
	indexColumn  = "index"
	imageColumn  = "image"  // in Parquet
	splitColumn  = "split"  // in Arrow
	pixelsColumn = "pixels" // in Arrow
)

type kind uint8

const (
	boolKind kind = iota
	int32Kind
	int64Kind
	float32Kind
	float64Kind
	stringKind
	bytesKind
	listKind
	structKind
)

var scalarKinds = map[reflect.Kind]kind{
	reflect.Bool: boolKind, reflect.Int32: int32Kind, reflect.Int64: int64Kind, reflect.Int: int64Kind,
	reflect.Float32: float32Kind, reflect.Float64: float64Kind, reflect.String: stringKind,
}

// field is what reflection found out, once, about one column or part of a column.
type field struct {
	name     string
	kind     kind
	pointer  bool
	goType   reflect.Type
	goIndex  []int   // in the enclosing struct
	offset   uintptr // in the enclosing struct
	children []*field

	key       string // the name as JSON has it before a value
	extension string // of the file that holds it apart from the JSON, if any
}

// Schema is the columns of one dataset in one format.
type Schema struct {
	manifest *Manifest
	rowType  reflect.Type
	labels   []*field // the row's own columns
}

// NewSchema derives the columns from the exported fields of the struct Row.
//
// A column is named by the tag `column:"name"`, or else by the field's name in snake case; the tag
// "-" leaves a field out, and the fields of an embedded struct count as the outer struct's own.
// Fields may be bool, int32, int64, int, float32, float64, string or []byte, pointers to these
// (nil is null), structs, and slices (lists). The columns in omit are left out. Where rows
// are files, a string with the tag `file:"xml"` becomes a file with that extension.
func NewSchema[Row any](manifest *Manifest, omit ...string) (*Schema, error) {
	root, err := describe("row", reflect.TypeFor[Row]())
	if err != nil {
		return nil, err
	}
	if root.kind != structKind {
		return nil, fmt.Errorf("a row must be a struct, not %s", root.goType)
	}
	if manifest.Format == Arrow && manifest.Width*manifest.Height == 0 {
		return nil, fmt.Errorf("these images vary in size, so Arrow cannot hold them: write a folder of Parquet")
	}
	labels := slices.DeleteFunc(root.children, func(f *field) bool { return slices.Contains(omit, f.name) })
	taken := []string{indexColumn, imageColumn, splitColumn, pixelsColumn}
	for _, label := range labels {
		if slices.Contains(taken, label.name) {
			return nil, fmt.Errorf("%s: there is already a column called %s", root.goType, label.name)
		}
		taken = append(taken, label.name)
	}
	return &Schema{manifest, root.goType, labels}, nil
}

func describe(name string, goType reflect.Type) (*field, error) {
	f := &field{name: name, key: jsonKey(name), goType: goType}
	if goType.Kind() == reflect.Pointer {
		f.pointer, goType = true, goType.Elem()
	}
	scalar, isScalar := scalarKinds[goType.Kind()]
	switch {
	case isScalar:
		f.kind = scalar
	case goType == reflect.TypeFor[[]byte]():
		f.kind = bytesKind
	case goType.Kind() == reflect.Slice && !f.pointer:
		element, err := describe("element", goType.Elem())
		if err != nil {
			return nil, err
		}
		f.kind, f.children = listKind, []*field{element}
	case goType.Kind() == reflect.Struct && !f.pointer:
		f.kind = structKind
		return f, f.describeMembers()
	default:
		return nil, fmt.Errorf("column %s: %s cannot be stored", name, f.goType)
	}
	return f, nil
}

func (f *field) describeMembers() error {
	for i := range f.goType.NumField() {
		member := f.goType.Field(i)
		name := member.Tag.Get("column")
		flatten := name == "" && member.Anonymous && member.Type.Kind() == reflect.Struct
		if name == "-" || !member.IsExported() && !flatten {
			continue
		}
		if name == "" {
			name = snakeCase(member.Name)
		}
		child, err := describe(name, member.Type)
		if err != nil {
			return err
		}
		if child.extension = member.Tag.Get("file"); child.extension != "" && member.Type.Kind() != reflect.String {
			return fmt.Errorf("column %s: only a string can be a file", name)
		}
		children := []*field{child}
		if flatten {
			children = child.children
		}
		for _, child := range children {
			child.offset += member.Offset
			child.goIndex = append([]int{i}, child.goIndex...)
		}
		f.children = append(f.children, children...)
	}
	return nil
}

var wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)

// snakeCase turns HasAnswer into has_answer, OCRText into ocr_text and TokenIDs into token_ids.
func snakeCase(name string) string {
	return strings.ToLower(wordBreak.ReplaceAllString(name, "${1}${3}_${2}${4}"))
}

// String gives the type as the dataset card shows it.
func (f *field) String() string {
	switch f.kind {
	case listKind:
		return "list<" + f.children[0].String() + ">"
	case structKind:
		names := make([]string, len(f.children))
		for i, child := range f.children {
			names[i] = child.name
		}
		return "struct<" + strings.Join(names, ", ") + ">"
	default:
		return scalarTypes[f.kind].name
	}
}
