package apply

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"foxing/datasets"
	"foxing/datasets/glue"
	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/internal/testenv"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
)

func TestASubmissionHasTheRowsThatWereSetAside(t *testing.T) {
	folder := t.TempDir()
	const header, blank = "index\tsentence1\tsentence2\n", "9\t\t\n"
	pairs := func(count int) string { return strings.Repeat("9\tA ship sailed.\tIt left.\n", count) }
	for name, text := range map[string]string{
		"train.tsv":           "sentence1\tsentence2\tgold_label\n\t\tneutral\na\tb\tneutral\n",
		"test_matched.tsv":    header + blank + pairs(2) + blank + pairs(1) + blank + blank,
		"test_mismatched.tsv": header + blank + pairs(1) + blank,
	} {
		testenv.Check(t, files.WriteWhole(filepath.Join(folder, "MNLI", name), []byte(text)))
	}
	data, out := filepath.Join(folder, "data"), filepath.Join(folder, "submission")
	testenv.Must(glue.Build(t.Context(), glue.Options{Task: "mnli", Data: []string{filepath.Join(folder, "MNLI")}}, datasets.Output{Folder: data}))
	dataset := testenv.Must(store.Open(data))
	head := model.Head{Kind: model.Classes, Task: "mnli", Classes: []string{"E", "N", "C"}}
	for split, file := range map[string]struct{ name, classes string }{
		"test_matched": {"MNLI-m.tsv", "CCNCCCC"}, "test_mismatched": {"MNLI-mm.tsv", "CCC"},
	} {
		var rows []submissionRow
		for sample, err := range feed.InOrder[struct{ Row int64 }](dataset, 0, split) {
			testenv.Check(t, err)
			rows = append(rows, submissionRow{sample.Note.(struct{ Row int64 }).Row, float64(2 - len(rows)%2)})
		}
		testenv.Check(t, submit(out, dataset, head, split, rows, nil))
		want := "index\tprediction\n"
		for row, class := range file.classes {
			want += fmt.Sprintf("%d\t%c\n", row, class)
		}
		if got := string(testenv.Must(os.ReadFile(filepath.Join(out, file.name)))); got != want {
			t.Errorf("%s is %q, want %q", file.name, got, want)
		}
	}

	theirs := filepath.Join(out, "AX.tsv")
	testenv.Check(t, os.WriteFile(theirs, []byte("mine"), 0o666))
	testenv.WantError(t, writeSubmission(out, head, diagnosticSplit, []submissionRow{{0, 1}}), theirs, "in the way")
}
