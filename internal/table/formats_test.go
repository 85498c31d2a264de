package table_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/ulikunitz/xz"
	"github.com/xuri/excelize/v2"

	"foxing/internal/table"
	"foxing/internal/testenv"
)

const twoRows = "text,label\none,0\ntwo,1\n"

func packed(writer func(io.Writer) io.WriteCloser) string {
	var data bytes.Buffer
	w := writer(&data)
	testenv.Must(io.WriteString(w, twoRows))
	testenv.Must(0, w.Close())
	return data.String()
}

// arrowOf has a batch for each row.
func arrowOf(rows ...string) string {
	schema := arrow.NewSchema([]arrow.Field{{Name: "text", Type: arrow.BinaryTypes.String}, {Name: "label", Type: arrow.PrimitiveTypes.Int64}}, nil)
	var data bytes.Buffer
	w := ipc.NewWriter(&data, ipc.WithSchema(schema))
	for label, text := range rows {
		batch, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(fmt.Sprintf(`[{"text": %q, "label": %d}]`, text, label)))
		testenv.Must(0, w.Write(testenv.Must(batch, err)))
	}
	testenv.Must(0, w.Close())
	return data.String()
}

// workbookOf has a sheet for each list of rows, whose second column shows no decimals.
func workbookOf(sheets ...[][]any) string {
	book := excelize.NewFile()
	for i, rows := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		testenv.Must(book.NewSheet(name))
		testenv.Must(0, book.SetColStyle(name, "B", testenv.Must(book.NewStyle(&excelize.Style{NumFmt: 3}))))
		for number, row := range rows {
			testenv.Must(0, book.SetSheetRow(name, fmt.Sprint("A", number+1), &row))
		}
	}
	return testenv.Must(book.WriteToBuffer()).String()
}

func binaryForms() map[string]string {
	return map[string]string{
		"a.csv.gz": packed(func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }),
		"a.CSV.XZ": packed(func(w io.Writer) io.WriteCloser { return testenv.Must(xz.NewWriter(w)) }),
		"a.arrow":  arrowOf("one", "two"),
		"a.xlsx":   workbookOf([][]any{{"Notes"}}, [][]any{{"A title"}, {}, {"Text", "Label"}, {"one", 0}, {}, {"two", 1}}),
	}
}

func TestBinaryFormsReadWholeOrNotAtAll(t *testing.T) {
	want := []string{"one=0", "two=1"}
	for name, contents := range binaryForms() {
		path := write(t, name, contents)
		if got, err := read(path); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		for size := len(contents) - 1; size >= 0; size -= 1 + len(contents)/600 {
			testenv.Check(t, os.Truncate(path, int64(size)))
			if got, err := read(path); err == nil && !slices.Equal(got, want) {
				t.Fatalf("%s, cut to %d of %d bytes, gives %q", name, size, len(contents), got)
			}
		}
	}
}

func TestAWorkbookGivesExactNumbersAndDatesAsShown(t *testing.T) {
	rows := [][]any{{"text", "label"}, {time.Date(1912, 4, 15, 2, 20, 0, 0, time.UTC), 1204.25}, {"007"}, {true, "1.10"}}
	got, err := read(write(t, "a.xlsx", workbookOf(rows)))
	if want := []string{"4/15/12 02:20=1204.25", "007=", "TRUE=1.10"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	_, err = read(write(t, "a.xlsx", workbookOf(rows, rows)))
	testenv.WantError(t, err, `the sheets "Sheet1" and "Sheet2" both`)
}

func TestAQuotationOverSeveralRowsOfATSVIsText(t *testing.T) {
	got, err := read(write(t, "a.tsv", "text\tlabel\n\"Stop, he said\t1\nmiddle\t0\nand ended\"\t0\n\"So, so\"\t1\n"))
	if want := []string{`"Stop, he said=1`, "middle=0", `and ended"=0`, `"So, so"=1`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFailureToReadIsNoBadRow(t *testing.T) {
	for _, cut := range []string{"tw", "\"two\nlines"} {
		failing := false
		opened := testenv.Must(table.OpenDelimited("a.csv", func(read func(io.Reader) error) error {
			if failing {
				return read(io.MultiReader(strings.NewReader(twoRows+cut), iotest.ErrReader(os.ErrDeadlineExceeded)))
			}
			return read(strings.NewReader(twoRows))
		}, header))
		failing = true
		var last error
		for row, err := range opened.Rows() {
			last = err
			if row.Fault != "" {
				t.Errorf("%s: %s", row.Place, row.Fault)
			}
		}
		testenv.WantError(t, last, "a.csv: i/o timeout")
	}
}

func FuzzBinaryForms(f *testing.F) {
	names := []string{"a.csv.gz", "a.CSV.XZ", "a.arrow", "a.xlsx"}
	for i, name := range names {
		f.Add(uint8(i), []byte(binaryForms()[name]))
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, form uint8, data []byte) {
		checkRows(t, filepath.Join(folder, names[int(form)%len(names)]), data)
	})
}
