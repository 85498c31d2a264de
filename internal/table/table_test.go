package table_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"foxing/internal/table"
	"foxing/internal/testenv"
)

var header = table.Header{
	Matches: func(c table.Columns) bool { return c.Find("text") >= 0 && c.Find("label") >= 0 },
	Wanted:  "the columns text and label",
}

func write(t *testing.T, name, contents string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// read returns each row as "text=label" or "place: fault".
func read(path string) ([]string, error) {
	opened, err := table.Open(path, header)
	if err != nil {
		return nil, err
	}
	var rows []string
	for row, err := range opened.Rows() {
		switch {
		case err != nil:
			return rows, err
		case row.Fault != "":
			rows = append(rows, row.Place+": "+row.Fault)
		default:
			rows = append(rows, row.Cell(opened.Columns.Find("text"))+"="+row.Cell(opened.Columns.Find("label")))
		}
	}
	return rows, nil
}

func TestEveryWayToSaveATableReadsTheSame(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().
		String("text\tlabel\r\n\"\"\"Aye\"\", é\"\t0\r\nno\t1\r\n")
	want := []string{`"Aye", é=0`, "no=1"}
	for name, contents := range map[string]string{
		"glue.tsv":        "\ufefftext\tlabel\n\"Aye\", é\t0\nno\t1",
		"spreadsheet.tsv": "text\tlabel\r\n\"\"\"Aye\"\", é\"\t0\r\nno\t1\r\n",
		"all-quoted.tsv":  "\"text\"\t\"label\"\n\"\"\"Aye\"\", é\"\t0\n\"no\"\t1\n",
		"unicode.txt":     utf16,
		"plain.csv":       "text,label\n\"\"\"Aye\"\", é\",0\nno,1\n",
		"decomposed.csv":  "text,label\n\"\"\"Aye\"\", e\u0301\",0\nno,1\n",
		"cases.jsonl":     `{"Text": "other", "text": "\"Aye\", e\u0301", "label": 0}` + "\n" + `{"Text": "other", "text": "no", "label": 1}`,
		"mac.csv":         "text,label\r\"\"\"Aye\"\", é\",0\rno,1\r",
		"titled.csv":      "sep=;\nMy texts, labelled;;\n;;\n LABEL ;Text;\n0;\"\"\"Aye\"\", é\";\n;;\n\n1;no;\n",
		"joined.csv":      "text,label\n\"\"\"Aye\"\", é\",0\ntext,label\nno,1\n",
		"lines.jsonl":     "{\"text\": \"\\\"Aye\\\", \\u00e9\", \"label\": 0}\r\n\r\n{\"label\": \"1\", \"Text\": \"no\", \"x\": null}",
		"array.json":      "\ufeff [\n{\"text\": \"\\\"Aye\\\", é\",\n\"label\": 0}, {\"text\": \"no\", \"label\": 1}]",
	} {
		if got, err := read(write(t, name, contents)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestQuotesInGLUEAreText(t *testing.T) {
	got, err := read(write(t, "a.tsv", "text\tlabel\n\"Whole.\"\t0\n\"Opens\t1\ncloses\"\t0\n"))
	if want := []string{`"Whole."=0`, `"Opens=1`, `closes"=0`}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOneStrayQuoteDoesNotMakeASpreadsheetsQuotesText(t *testing.T) {
	got, err := read(write(t, "a.tsv", "text\tlabel\n6\" nails\t0\n"+strings.Repeat("\"a \"\"b\"\"\"\t1\n", 20)))
	if err != nil || len(got) != 21 || got[0] != `6" nails=0` || got[1] != `a "b"=1` {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAMalformedRowCostsOnlyItself(t *testing.T) {
	got, err := read(write(t, "a.csv", "text,label\nshort\n\"open,1\nfine,0\n\"two\nlines\",1\na,b,c\nlast,1\n"))
	want := []string{
		"line 2: 1 column, the table has 2", "line 3: the quote that opens column 1 is not closed at its end",
		"fine=0", "two\nlines=1", "line 7: 3 columns, the table has 2", "last=1",
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	got, err = read(write(t, "a.jsonl", "{\"text\": \"a\"}\n{\"text\": \n{\"text\": \"b\", \"label\": 0}\n"))
	if err != nil || len(got) != 3 || got[0] != "a=" || !strings.HasPrefix(got[1], "line 2: not a JSON object") || got[2] != "b=0" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestErrorsNameTheFileAndTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"latin.csv", "text,label\ncaf\xe9,1\n", "line 2 is not UTF-8"},
		{"other.csv", "Title\nwords,class\na,1\n", `expected the columns text and label, but found the columns ["words" "class"]`},
		{"twice.csv", "text,label,Label\n", `two columns named "Label"`},
		{"empty.tsv", "", "the file is empty"},
		{"book.ods", "PK", "save it as .csv"},
		{"cut.xlsx", "PK", "not a whole .xlsx"},
		{"cut.arrow", "", "not a whole Arrow file"},
		{"cut.parquet", "PAR1", "not a whole Parquet file"},
		{"prose.jsonl", "hello\n", "line 1: not a JSON object"},
		{"long.csv", "text,label\n" + strings.Repeat("a", 5<<20), "line 2 is longer than"},
	} {
		if _, err := read(write(t, c[0], c[1])); err == nil || !strings.Contains(err.Error(), c[0]) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v", c[0], err)
		}
	}
}

func TestParquetKeepsZeroApartFromNull(t *testing.T) {
	type row struct {
		Text  string `parquet:"text"`
		Label *int64 `parquet:"label"`
	}
	path := filepath.Join(t.TempDir(), "a.parquet")
	features := parquet.KeyValueMetadata("huggingface", `{"info": {"features": {"label": {"names": ["no", "yes"]}}}}`)
	if err := parquet.WriteFile(path, []row{{"zero", new(int64)}, {"none", nil}}, features); err != nil {
		t.Fatal(err)
	}
	if got, err := read(path); err != nil || !reflect.DeepEqual(got, []string{"zero=0", "none="}) {
		t.Errorf("got %q, %v", got, err)
	}
	if opened, _ := table.Open(path, header); !reflect.DeepEqual(opened.Classes["label"], []string{"no", "yes"}) {
		t.Errorf("classes are %q", opened.Classes)
	}
}

func TestReadsWhatTheStandardLibraryWrites(t *testing.T) {
	path := write(t, "a.csv", "")
	testenv.Property(t, func(t *rapid.T) {
		var file strings.Builder
		writer := csv.NewWriter(&file)
		writer.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "delimiter")
		records, want := [][]string{{"text", "label"}}, []string(nil)
		for i, text := range rapid.SliceOf(rapid.StringMatching("a[b é\",;\t\n]{0,9}")).Draw(t, "texts") {
			records, want = append(records, []string{text, fmt.Sprint(i)}), append(want, fmt.Sprint(text, "=", i))
		}
		if writer.Comma == '\t' { // without one doubled quote, a cell with a tab and a line break may be two rows of GLUE
			records, want = append(records, []string{`a"`, "x"}), append(want, `a"=x`)
		}
		if writer.WriteAll(records) != nil || os.WriteFile(path, []byte(file.String()), 0o600) != nil {
			t.Fatal("cannot write the table")
		}
		if got, err := read(path); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v from %q", got, err, file.String())
		}
	})
}
