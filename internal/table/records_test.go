package table_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/parquet-go/parquet-go"

	"foxing/internal/table"
	"foxing/internal/testenv"
)

var withText = table.Header{Matches: func(c table.Columns) bool { return c.Find("text") >= 0 }}

func TestFilesShareTheirColumnsAndTypes(t *testing.T) {
	train, test := filepath.Join(t.TempDir(), "train.csv"), filepath.Join(t.TempDir(), "test.jsonl")
	testenv.Check(t, os.WriteFile(train, []byte("text;score;id;sum;rate\n12; 1;99999999999999999999;1.204;2,5\n"), 0o600))
	testenv.Check(t, os.WriteFile(test, []byte(`{"text": "b", "score": 0.5, "tags": [[1], null]}`), 0o600))
	records, err := table.OpenRecords([]string{train, test}, withText)
	testenv.Check(t, err)
	var got [][]any
	for record, err := range records.All() {
		testenv.Check(t, err)
		got = append(got, record.Values)
	}
	want := [][]any{{"12", 1.0, "99999999999999999999", "1.204", 2.5, nil}, {"b", 0.5, nil, nil, nil, []any{[]any{int64(1)}, nil}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzRecords(f *testing.F) {
	type row struct {
		Text string           `parquet:"text"`
		Tags []int32          `parquet:"tags"`
		Meta map[string]*bool `parquet:"meta"`
	}
	var nested bytes.Buffer
	if err := parquet.Write(&nested, []row{{"one", []int32{1, 2}, map[string]*bool{"a": nil}}, {}}); err != nil {
		f.Fatal(err)
	}
	f.Add(uint8(0), []byte(",text,n\n0,one,1.5\n1,two,\n"))
	f.Add(uint8(1), []byte(`{"text": ["one"], "a": {"b": [1, {}]}}`+"\n"+`{"text": null, "a": {"c": 2.5}}`))
	f.Add(uint8(2), nested.Bytes())
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, format uint8, data []byte) {
		path := filepath.Join(folder, "rows"+[]string{".csv", ".json", ".parquet", ".arrow"}[format%4])
		testenv.Check(t, os.WriteFile(path, data, 0o600))
		records, err := table.OpenRecords([]string{path}, withText)
		if err != nil {
			return
		}
		for record, err := range records.All() {
			if err == nil && record.Fault == nil && !fits(record.Values, records.Fields) {
				t.Fatalf("%s: %#v is no %v", record.Place, record.Values, records.Fields)
			}
		}
	})
}

// fits reports whether values are what a Record promises for their fields.
func fits(values []any, fields []arrow.Field) bool {
	examples := map[arrow.Type]any{
		arrow.BOOL: false, arrow.INT32: int32(0), arrow.DATE32: int32(0), arrow.INT64: int64(0), arrow.UINT64: int64(0),
		arrow.TIMESTAMP: int64(0), arrow.FLOAT32: float32(0), arrow.FLOAT64: 0.0, arrow.STRING: "", arrow.BINARY: "",
		arrow.LIST: []any{}, arrow.STRUCT: []any{},
	}
	ok := len(values) == len(fields)
	for i := 0; ok && i < len(values); i++ {
		if values[i] == nil {
			continue
		}
		ok = reflect.TypeOf(values[i]) == reflect.TypeOf(examples[fields[i].Type.ID()])
		inner, _ := values[i].([]any)
		switch t := fields[i].Type.(type) {
		case *arrow.StructType:
			ok = ok && fits(inner, t.Fields())
		case *arrow.ListType:
			for _, element := range inner {
				ok = ok && fits([]any{element}, t.Fields())
			}
		}
	}
	return ok
}
