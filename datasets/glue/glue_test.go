package glue_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"foxing/datasets"
	"foxing/datasets/glue"
	"foxing/datasets/internal/buildtest"
	"foxing/datasets/look"
	"foxing/datasets/store"
	"foxing/internal/testenv"
	"foxing/ocr"
	"foxing/page"
	"foxing/recipe"
)

type row[Label int64 | float32] struct {
	Index int64
	Image store.Image
	glue.Row[Label]
}

type built[Label int64 | float32] struct {
	splits   map[string][]row[Label]
	manifest *store.Manifest
	summary  datasets.Summary
	warnings string
}

func build[Label int64 | float32](t *testing.T, options glue.Options, files ...string) (b built[Label]) {
	t.Helper()
	options.Data = []string{buildtest.Files(t, files...)}
	var warnings strings.Builder
	out := datasets.Output{Folder: t.TempDir(), Warnings: &warnings}
	summary, err := glue.Build(t.Context(), options, out)
	testenv.Check(t, err)
	b.splits, b.manifest = buildtest.Read[row[Label]](t, out.Folder)
	b.summary, b.warnings = summary, warnings.String()
	return b
}

// labels returns each split's rows as "row:label".
func (b built[Label]) labels() string {
	labels := map[string][]string{}
	for split, rows := range b.splits {
		for _, r := range rows {
			label := "none"
			if r.Label != nil {
				label = fmt.Sprint(*r.Label)
			}
			labels[split] = append(labels[split], fmt.Sprint(r.Row.Row, ":", label))
		}
	}
	return fmt.Sprint(labels)
}

func TestFindsEverySplitAndNoOtherFile(t *testing.T) {
	const header = "index\tsentence1\tsentence2\tlabel1\tgold_label\n"
	b := build[int64](t, glue.Options{Task: "mnli"},
		"MNLI/train.tsv", header+"7\ta\tb\tneutral\tentailment\n8\ta\tb\tneutral\tcontradiction\n",
		"MNLI/dev_matched.tsv", header+"0\ta\tb\tentailment\tneutral\n",
		"MNLI/dev_mismatched.tsv", header+"0\ta\tb\tneutral\tEntailment\n",
		"MNLI/test_matched.tsv", "index\tsentence1\tsentence2\n0\ta\tb\n",
		"MNLI/test_mismatched-00000-of-00002.jsonl", `{"premise": "a", "hypothesis": "b", "label": -1}`,
		"MNLI/test_mismatched-00001-of-00002.jsonl", `{"premise": "a", "hypothesis": "b", "label": -1}`,
		"MNLI/dev_ids.tsv", "1\t2\n", "MNLI/original/train.tsv", "junk", "MNLI/README.txt", "junk")
	want := "map[test_matched:[0:none] test_mismatched:[0:none 1:none] train:[0:0 1:2] validation_matched:[0:1] validation_mismatched:[0:0]]"
	if got := b.labels(); got != want {
		t.Errorf("got %s", got)
	}
	if b.manifest.Kind != "Visual GLUE" || b.manifest.Settings["task"] != "mnli" || len(b.manifest.ClassNames["label"]) != 3 {
		t.Errorf("the manifest is %+v", b.manifest)
	}
}

func TestBadRowsAreReportedAndKeepTheirNumbers(t *testing.T) {
	b := build[int64](t, glue.Options{Task: "SST-2"}, "train.tsv", "sentence\tlabel\na\t0\nb\nc\t2\n\t1\nd\t\n\ne\t1.0\n")
	if got := b.labels(); got != "map[train:[0:0 5:1]]" || b.summary.Rejects != 4 {
		t.Errorf("got %s and %d rejects", got, b.summary.Rejects)
	}
	for _, want := range []string{"line 3: 1 column,", `line 4: the label "2" is none of negative, positive`, "line 5: the text is empty", "line 6: the label is empty"} {
		if !strings.Contains(b.warnings, "train.tsv "+want) {
			t.Errorf("%q is not in %s", want, b.warnings)
		}
	}
}

func TestOwnTables(t *testing.T) {
	for _, c := range []struct {
		options               glue.Options
		table, classes, wants string
	}{
		{glue.Options{}, "text,language\na,German\nb,english\nc,german\n", "english German", "0:1 1:0 2:1"},
		{glue.Options{}, ",id,claim,reply,Label\n0,9,a,b,2\n1,8,c,d,n/a\n2,7,e,f,0\n", "0 1 2", "0:2 2:0"},
		{glue.Options{}, "sentence,label,source\na,1,x\nb,-1,y\n", "-1 1", "0:1 1:0"},
		{glue.Options{Classes: []string{"yes", "no"}}, "text,label\na,no\nb,0\n", "yes no", "0:1 1:0"},
		{glue.Options{TextColumns: []string{"B"}, LabelColumn: "C"}, "a,b,c,d\nw,x,y,z\n", "y", "0:0"},
	} {
		b := build[int64](t, c.options, "train.csv", c.table)
		if got := strings.Join(b.manifest.ClassNames["label"], " "); got != c.classes || b.labels() != "map[train:["+c.wants+"]]" {
			t.Errorf("%q: got the classes %q and %s", c.table, got, b.labels())
		}
	}
	b := build[float32](t, glue.Options{}, "train.csv", "question;sentence;score\na;b;3,5\nc;d;-1\ne;f;0\n")
	if b.labels() != "map[train:[0:3.5 1:-1 2:0]]" || b.manifest.Settings["regression"] != true || *b.splits["train"][0].Sentence2 != "b" {
		t.Errorf("got %s", b.labels())
	}
}

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for table, want := range map[string]string{
		"text,score\na,−0.5\nb,１２\n":         "0:-0.5 1:12",
		"text;score\na;1.204\nb;0.5\n":       "0:1.204 1:0.5",
		"text;score\na;1.204\nb;0,5\nc;−2\n": "1:0.5 2:-2",
	} {
		b := build[float32](t, glue.Options{}, "train.csv", table)
		if b.labels() != "map[train:["+want+"]]" || strings.Contains(b.warnings, "may mean 1204 or 1,204") != (want[0] == '1') {
			t.Errorf("%q: got %s; %s", table, b.labels(), b.warnings)
		}
	}
}

func TestDecomposedAccentsGiveTheSameRows(t *testing.T) {
	var table string
	for i := range 20 {
		table += fmt.Sprintf("Café n° %d à Noël,%s\n", i, []string{"été", "forêt"}[i%2])
	}
	table = "résumé,catégorie\n" + table
	options := glue.Options{Task: "mine", TextColumns: []string{"résumé"}, Validation: 0.5}
	want, got := build[int64](t, options, "train.csv", table), build[int64](t, options, "train.csv", norm.NFD.String(table))
	if !reflect.DeepEqual(got.splits, want.splits) || !reflect.DeepEqual(got.manifest.ClassNames, want.manifest.ClassNames) {
		t.Errorf("got %s with the classes %+q, want %s", got.labels(), got.manifest.ClassNames, want.labels())
	}
}

func TestATotalAtTheFootIsSetAsideAndASentenceIsNot(t *testing.T) {
	const few = "text;score\nfair;1,5\npoor;0,5\ngood;4\n"
	many := few + strings.Repeat("fair;2\n", 9)
	for table, want := range map[string]int64{
		few + "Total;6\n":                         1,
		few + "TOTAL:;17,5\n":                     1, // from before some rows were deleted
		few + "Summe;6,0\nMittelwert;2,0\n":       2,
		few + "Total;6\n;\nSource: our survey;\n": 2,
		many + "Yhteensä;24\n":                    1,
		few + "Total;3\n":                         0,
		few + "Total;6\nfine;2\n":                 0,
		few + "Total silence fell.;6\n":           0,
		many + "It was the best of all.;24\n":     0,
	} {
		b := build[float32](t, glue.Options{}, "train.csv", table)
		if b.summary.Rejects != want || strings.Contains(b.warnings, "spreadsheet's total") != (want > 0) {
			t.Errorf("%q: %d rows are set aside, not %d: %s", table, b.summary.Rejects, want, b.warnings)
		}
	}
	for table, want := range map[string]string{"a,1\nb,0\nc,1\nTotal,2\n": "0 1", "a,yes\nb,no\nTotal,2\n": "no yes"} {
		if got := build[int64](t, glue.Options{}, "train.csv", "text,label\n"+table).manifest.ClassNames["label"]; strings.Join(got, " ") != want {
			t.Errorf("%q has the classes %q", table, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	const pairs = "sentence1\tsentence2\tlabel\na\tb\t0\n"
	for want, c := range map[string][]string{
		"is the folder of rte, not of wnli": {"wnli", "RTE", "RTE/train.tsv", pairs},
		"GLUE's tasks are cola":             {"sts", ".", "STS-B/train.tsv", pairs},
		"both hold the split train":         {"rte", ".", "train.tsv", pairs, "train.csv", pairs},
		"expected the columns question1":    {"qqp", ".", "train.tsv", "a\tb\tlabel\n"},
		"there are no rows":                 {"sst2", ".", "train.tsv", "sentence\tlabel\n"},
		"no folder of a GLUE task":          {"all", ".", "train.tsv", pairs},
	} {
		options := glue.Options{Task: c[0], Data: []string{filepath.Join(buildtest.Files(t, c[2:]...), c[1])}}
		if _, err := glue.Build(t.Context(), options, datasets.Output{Folder: t.TempDir()}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestCopiesDifferAndAreOnlyForTraining(t *testing.T) {
	noisy, err := recipe.Load("phd")
	testenv.Check(t, err)
	const table = "sentence\tlabel\nA fine thing \U000F0000.\t1\n"
	b := build[int64](t, glue.Options{Task: "sst2", Look: look.Options{Recipe: noisy, Copies: 3}}, "train.tsv", table, "dev.tsv", table)
	train := b.splits["train"]
	if len(train) != 3 || len(b.splits["validation"]) != 1 || train[2].Copy != 2 || bytes.Equal(train[0].Image.Bytes, train[1].Image.Bytes) {
		t.Errorf("got %s", b.labels())
	}
	once := build[int64](t, glue.Options{Task: "sst2", Look: look.Options{Recipe: noisy}}, "train.tsv", table)
	if !reflect.DeepEqual(once.splits["train"][0], train[0]) || once.summary.Tallies[look.Replaced] != 1 {
		t.Errorf("the first copy depends on how many there are, or the tallies are wrong: %v", once.summary.Tallies)
	}
}

// longRows has a pair that fits, one that fits in smaller type, and one that cannot fit.
func longRows() string {
	table := "sentence1\tsentence2\tlabel\n"
	for _, words := range []int{2, 80, 400} {
		table += strings.Repeat("the harbour lay ", words) + "still.\tNobody sailed.\tentailment\n"
	}
	return table
}

func TestLongTextIsSetSmallerAndThenTruncated(t *testing.T) {
	b := build[int64](t, glue.Options{Task: "rte"}, "train.tsv", longRows())
	for i, r := range b.splits["train"] {
		var im page.Image
		testenv.Check(t, r.Image.Decode(&im))
		bottom := im.Height
		for slices.Min(im.Row(bottom-1)) == page.White {
			bottom--
		}
		if r.Truncated != (i == 2) || int(r.TextPatches) != 23*((bottom+15)/16) {
			t.Errorf("row %d: truncated %t, %d text patches for ink down to %d", i, r.Truncated, r.TextPatches, bottom)
		}
	}
	if b.summary.Tallies["truncated"] != 1 {
		t.Errorf("the tallies are %v", b.summary.Tallies)
	}
}

func TestTesseractReadsTheSecondSentenceEvenWhenTheFirstIsCut(t *testing.T) {
	testenv.Program(t, "tesseract")
	for i, r := range build[int64](t, glue.Options{Task: "rte", OCR: &ocr.Options{}}, "train.tsv", longRows()).splits["train"] {
		lines := strings.Split(r.OCRText, "\n")
		if ocr.Similarity(lines[len(lines)-1], "Sentence 2: Nobody sailed.") < 0.9 || strings.Contains(r.OCRText, "still") == r.Truncated {
			t.Errorf("row %d reads %q", i, r.OCRText)
		}
	}
}
