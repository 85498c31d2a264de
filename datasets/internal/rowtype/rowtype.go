// Package rowtype finds the columns of a row in its Go type, and holds the names on which the
// writers and the readers of rows agree.
package rowtype

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
)

// The columns that every dataset has.
const (
	IndexColumn  = "index"
	ImageColumn  = "image"  // in Parquet
	SplitColumn  = "split"  // in Arrow
	PixelsColumn = "pixels" // in Arrow
)

// Kind is what a field holds.
type Kind uint8

// The kinds.
const (
	Bool Kind = iota
	Int32
	Int64
	Float32
	Float64
	String
	Bytes
	List
	Struct
	Carried // the values of the columns that [FromArrow] describes
)

// scalarNames are those of Hugging Face's features.
var scalarNames = map[Kind]string{
	Bool: "bool", Int32: "int32", Int64: "int64", Float32: "float32", Float64: "float64", String: "string", Bytes: "binary",
}

var scalarKinds = map[reflect.Kind]Kind{
	reflect.Bool: Bool, reflect.Int32: Int32, reflect.Int64: Int64, reflect.Int: Int64,
	reflect.Float32: Float32, reflect.Float64: Float64, reflect.String: String,
}

// Field is what reflection found out, once, about one column or part of a column.
type Field struct {
	Name     string
	Kind     Kind
	Pointer  bool
	GoType   reflect.Type
	GoIndex  []int   // in the enclosing struct
	Offset   uintptr // in the enclosing struct
	Children []*Field

	Extension string // of the file that holds it apart from the JSON, if any

	// Only of carried columns.
	Meaning arrow.DataType // of integers that are dates, times or unsigned
	Feature string         // as JSON, where Hugging Face knows more than the type
}

// ManifestKey is where a stream's schema metadata holds the manifest.
const ManifestKey = "foxing.manifest"

// In the formats Files and WebDataset a row is a few files with one base name: its image, its
// columns as JSON, and one more for each column that has the tag `file:"extension"`.
const ImageExtension, LabelExtension = ".png", ".json"

// BaseName has digits enough for a folder's listing to be in order of index.
func BaseName(index int64) string { return fmt.Sprintf("%012d", index) }

// Describe examines a type. Of a struct, each exported field is a column, named by its tag
// `column:"name"` or else in snake case; datasets.Dataset gives the rules in full.
func Describe(name string, goType reflect.Type) (*Field, error) {
	f := &Field{Name: name, GoType: goType}
	if goType.Kind() == reflect.Pointer {
		f.Pointer, goType = true, goType.Elem()
	}
	scalar, isScalar := scalarKinds[goType.Kind()]
	switch {
	case isScalar:
		f.Kind = scalar
	case goType == reflect.TypeFor[[]byte]():
		f.Kind = Bytes
	case goType == reflect.TypeFor[[]any]():
		f.Kind = Carried
	case goType.Kind() == reflect.Slice && !f.Pointer:
		element, err := Describe("element", goType.Elem())
		if err != nil {
			return nil, err
		}
		f.Kind, f.Children = List, []*Field{element}
	case goType.Kind() == reflect.Struct && !f.Pointer:
		f.Kind = Struct
		return f, f.describeMembers()
	default:
		return nil, fmt.Errorf("column %s: %s cannot be stored", name, f.GoType)
	}
	return f, nil
}

func (f *Field) describeMembers() error {
	for i := range f.GoType.NumField() {
		member := f.GoType.Field(i)
		name := member.Tag.Get("column")
		flatten := name == "" && member.Anonymous && member.Type.Kind() == reflect.Struct
		if name == "-" || !member.IsExported() && !flatten {
			continue
		}
		if name == "" {
			name = snakeCase(member.Name)
		}
		child, err := Describe(name, member.Type)
		if err != nil {
			return err
		}
		child.Extension = member.Tag.Get("file")
		if child.Extension != "" && member.Type.Kind() != reflect.String {
			return fmt.Errorf("column %s: only a string can be a file", name)
		}
		children := []*Field{child}
		if flatten {
			children = child.Children
		}
		for _, child := range children {
			child.Offset += member.Offset
			child.GoIndex = append([]int{i}, child.GoIndex...)
		}
		f.Children = append(f.Children, children...)
	}
	return nil
}

// Omit drops members of a struct, or of the structs in a list. A name such as words.line reaches further in.
func (f *Field) Omit(names []string) {
	if f.Kind == List {
		f = f.Children[0]
	}
	for _, name := range names {
		outer, inner, nested := strings.Cut(name, ".")
		switch at := slices.IndexFunc(f.Children, func(child *Field) bool { return child.Name == outer }); {
		case at < 0:
		case nested:
			f.Children[at].Omit([]string{inner})
		default:
			f.Children = slices.Delete(f.Children, at, at+1)
		}
	}
}

var wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)

// snakeCase turns HasAnswer into has_answer, OCRText into ocr_text and TokenIDs into token_ids.
func snakeCase(name string) string {
	return strings.ToLower(wordBreak.ReplaceAllString(name, "${1}${3}_${2}${4}"))
}

// String gives the type as the dataset card shows it.
func (f *Field) String() string {
	switch f.Kind {
	case List:
		return "list<" + f.Children[0].String() + ">"
	case Struct:
		names := make([]string, len(f.Children))
		for i, child := range f.Children {
			names[i] = child.Name
		}
		return "struct<" + strings.Join(names, ", ") + ">"
	}
	if f.Meaning != nil {
		return f.Meaning.String()
	}
	return scalarNames[f.Kind]
}
