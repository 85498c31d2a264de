package table_test

import (
	"os"
	"path/filepath"
	"testing"

	"foxing/internal/table"
)

func FuzzRows(f *testing.F) {
	f.Add(false, []byte("\ufeffA title\r\ntext;label\r\n\"one;\n\"\"two\"\"\";3,5\r\n;\r\n"))
	f.Add(false, []byte("text\tlabel\n\"bare quote\t1\nshort\n"))
	f.Add(true, []byte(`{"text": "one", "label": null}`+"\n"+`{"Text": ["two"], "more": 1}`))
	f.Add(true, []byte(`[{"text": "\u00e9"}, 3]`))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, json bool, data []byte) {
		checkRows(t, filepath.Join(folder, map[bool]string{false: "rows.csv", true: "rows.json"}[json]), data)
	})
}

func checkRows(t *testing.T, path string, data []byte) {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	opened, err := table.Open(path, table.Header{Matches: func(c table.Columns) bool { return c.Find("text") >= 0 }})
	if err != nil {
		return
	}
	for row, err := range opened.Rows() {
		if err == nil && row.Fault == "" && len(row.Cells) != len(opened.Columns) {
			t.Fatalf("%s has %d cells for %d columns", row.Place, len(row.Cells), len(opened.Columns))
		}
	}
}
