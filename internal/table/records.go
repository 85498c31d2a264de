package table

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
)

// Record is a row whose values have kept their types. A value is nil, a bool, an int32, an int64, a
// float32 or a float64, a string for text and for bytes, or an []any for a list and for a struct.
// Dates, timestamps and unsigned numbers are the integers that Arrow stores for them.
type Record struct {
	File   int    // its position among those opened
	Place  string // the file, and the line or the row
	Values []any  // one for each field
	Fault  error  // why there are no values
}

// FeatureKey is the key, in a field's metadata, of what Hugging Face knows of it beyond its type.
const FeatureKey = "huggingface.feature"

// Records is one or more tables that are read with their types.
type Records struct {
	// Fields are the columns of all the files. A file that lacks one has nulls there.
	Fields []arrow.Field
	// Classes has the class names that Hugging Face stores, by column name.
	Classes map[string][]string

	files []*typedFile
}

// typedFile is one table, with the types that it has or that its values suggest.
type typedFile struct {
	path     string
	fields   []arrow.Field
	features string // Hugging Face's metadata
	// convert, in a format without types, makes a value of what scan yields.
	convert func(cell any, to arrow.DataType) any
	scan    func(yield func(Record) bool) error
}

// OpenRecords finds the columns of some tables. Formats without types are read through for that.
func OpenRecords(paths []string, header Header) (*Records, error) {
	var files []*typedFile
	for _, path := range paths {
		file := &typedFile{path: path}
		var err error
		switch NameOf(path).Format {
		case ".parquet":
			err = file.named(file.openParquet())
		case ".arrow":
			err = file.named(file.openArrow())
		case ".json", ".jsonl", ".ndjson":
			err = file.named(file.openJSON(header))
		default:
			err = file.openCells(header)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return join(files, header)
}

func (f *typedFile) named(err error) error { return (&Table{Path: f.path}).named(err) }

// ColumnsIn returns the names by which fields are found.
func ColumnsIn(fields []arrow.Field) (columns Columns) {
	for _, field := range fields {
		columns = append(columns, tidy(field.Name))
	}
	return columns
}

func join(files []*typedFile, header Header) (*Records, error) {
	r := &Records{files: files, Classes: classNames(files[0].features)}
	for _, file := range files {
		for i := range file.fields {
			if file.fields[i].Name == "" { // as pandas leaves that of its index
				file.fields[i].Name = fmt.Sprint("column_", i+1)
			}
			if fieldAt(file.fields, file.fields[i].Name) < i {
				return nil, fmt.Errorf("%s has two columns named %q", file.path, file.fields[i].Name)
			}
		}
		if err := header.check(ColumnsIn(file.fields)); err != nil {
			return nil, file.named(err)
		}
		r.Fields = mergeFields(r.Fields, file.fields)
	}
	features := featuresOf(files[0].features)
	for i := range r.Fields {
		field := &r.Fields[i]
		for _, file := range files {
			at := fieldAt(file.fields, field.Name)
			if at < 0 || file.convert != nil {
				continue
			}
			if own := file.fields[at].Type; own.ID() != arrow.NULL && !arrow.TypeEqual(own, field.Type) {
				return nil, fmt.Errorf("%s: the column %q is %s, and of another type in the other files", file.path, field.Name, own)
			}
		}
		field.Type = settled(field.Type)
		if feature := features[field.Name]; richFeature.Match(feature) {
			field.Metadata = arrow.NewMetadata([]string{FeatureKey}, []string{string(feature)})
		}
	}
	return r, nil
}

var richFeature = regexp.MustCompile(`"_type": ?"(ClassLabel|Image|Audio|Video|Translation)"`)

func featuresOf(metadata string) map[string]jsontext.Value {
	var stored struct {
		Info struct {
			Features map[string]jsontext.Value `json:"features"`
		} `json:"info"`
	}
	_ = json.Unmarshal([]byte(metadata), &stored) // other writers leave none
	return stored.Info.Features
}

func fieldAt(fields []arrow.Field, name string) int {
	return slices.IndexFunc(fields, func(f arrow.Field) bool { return f.Name == name })
}

// All reads the files from their start. An error ends the sequence.
func (r *Records) All() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for number, file := range r.files {
			var places []int
			for _, field := range file.fields {
				places = append(places, fieldAt(r.Fields, field.Name))
			}
			wanted := true
			err := file.scan(func(record Record) bool {
				record.File, record.Place = number, file.path+" "+record.Place
				if record.Fault == nil {
					record.Values, record.Fault = r.arranged(file, places, record.Values)
				}
				wanted = yield(record, nil)
				return wanted
			})
			if err != nil && wanted {
				yield(Record{}, file.named(err))
			}
			if err != nil || !wanted {
				return
			}
		}
	}
}

// arranged puts a file's own values in their places among all the fields.
func (r *Records) arranged(file *typedFile, places []int, own []any) ([]any, error) {
	values := make([]any, len(r.Fields))
	for i, value := range own {
		field := r.Fields[places[i]]
		if file.convert != nil {
			value = file.convert(value, field.Type)
		}
		if !soundText(value, field.Type) {
			return nil, errors.New("the column " + field.Name + " has text that is not UTF-8")
		}
		values[places[i]] = value
	}
	return values, nil
}
