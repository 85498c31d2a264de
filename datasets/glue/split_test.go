package glue_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"foxing/datasets"
	"foxing/datasets/glue"
	"foxing/datasets/internal/buildtest"
	"foxing/datasets/look"
	"foxing/internal/testenv"
	"foxing/recipe"
)

func TestValidationTakesItsShareOfEachClass(t *testing.T) {
	table := "text,label\n"
	for i := range 40 {
		table += fmt.Sprintf("Number %d,%s\n", i, []string{"advert", "advert", "advert", "notice"}[i/10])
	}
	counts := map[int64]int{}
	for _, r := range build[int64](t, glue.Options{Validation: 0.1}, "sorted.csv", table).splits["validation"] {
		counts[*r.Label]++
	}
	if fmt.Sprint(counts) != "map[0:3 1:1]" {
		t.Errorf("held out %v", counts)
	}
}

func TestRowsThatShareATextAreHeldOutTogether(t *testing.T) {
	for _, c := range []struct {
		form   string
		column int // that has the contexts
	}{
		{"Question %[1]d,Passage %[2]d,%[3]d\n", 1},
		{"Passage %[2]d,Question %[1]d,%[3]d\n", 0},
		{"Is this passage about a ship?,Passage %[2]d,%[3]d\n", 1},
	} {
		table := "sentence1,sentence2,label\n"
		for i := range 30 {
			table += fmt.Sprintf(c.form, i, i%10, i%2)
		}
		b, sides := build[int64](t, glue.Options{Validation: 0.2}, "train.csv", table), map[string]string{}
		for split, rows := range b.splits {
			for _, r := range rows {
				context := []string{r.Sentence1, *r.Sentence2}[c.column]
				if side, seen := sides[context]; seen && side != split {
					t.Errorf("%q is on both sides", context)
				}
				sides[context] = split
			}
		}
		if len(b.splits["validation"]) != 6 {
			t.Errorf("%q: got %s", c.form, b.labels())
		}
	}
}

func TestTrainingRowsThatRepeatHeldOutOnesAreSetAside(t *testing.T) {
	const header = "sentence1,sentence2,label\n"
	passage := strings.Repeat("so it is said ", 20)
	b := build[int64](t, glue.Options{}, "train.csv", header+"B,a,0\na,c,1\nq,"+passage+",0\n", "dev.csv", header+"a,b,0\nr,"+passage+",1\n",
		"test.csv", "sentence1,sentence2\na,c\n")
	if b.labels() != "map[test:[0:none] train:[1:1] validation:[0:0 1:1]]" || !strings.Contains(b.warnings, "train.csv line 2: the split validation has the same text") {
		t.Errorf("got %s; %s", b.labels(), b.warnings)
	}
}

func TestEveryTableOfAFolderIsReadOrNamed(t *testing.T) {
	table := func(text string) string { return "text,label\n" + text + ",a\n" }
	b := build[int64](t, glue.Options{}, "train.csv", table("one"), "train_2.csv", table("two"), "train extra.tsv", table("three"),
		"dev.xlsx", table("four"), "~$dev.xlsx", "junk", "eval.csv", table("five"), "sample_submission.csv", "id,label\n",
		".foxing/manifest.json", "{}", "train-00000.parquet", "a shard of an earlier run")
	if b.labels() != "map[test:[0:0] train:[0:0 1:0 2:0] validation:[0:0]]" || !strings.Contains(b.warnings, "sample_submission.csv") {
		t.Errorf("got %s; %s", b.labels(), b.warnings)
	}
}

func TestTheDiagnosticSetGoesWithMNLI(t *testing.T) {
	const train, diagnostic = "sentence1\tsentence2\tgold_label\na\tb\tneutral\n", "index\tsentence1\tsentence2\n0\tc\td\n"
	for _, files := range [][]string{
		{"diagnostic/diagnostic.tsv", diagnostic, "diagnostic/diagnostic-full.tsv", diagnostic},
		{"MNLI/AX.tsv", diagnostic},
		{"ax/test-00000-of-00001.jsonl", `{"premise": "c", "hypothesis": "d", "label": -1}`},
	} {
		b := build[int64](t, glue.Options{Task: "mnli"}, append(files, "MNLI/train.tsv", train)...)
		if b.labels() != "map[test_ax:[0:none] train:[0:1]]" || b.warnings != "" {
			t.Errorf("%s: got %s; %s", files[0], b.labels(), b.warnings)
		}
	}
}

func TestTablesThatWouldBeMisreadAreRefused(t *testing.T) {
	tags := "text,label\n"
	for i := range 30 {
		tags += fmt.Sprintf("Row %d,%sB-PER\n", i, strings.Repeat("O ", i))
	}
	for _, c := range [][]string{
		{`"tags" holds a list of labels`, "train.jsonl", `{"text": "Peter Blackburn", "tags": [1, 2]}`},
		{`"tags" holds a list of labels`, "train.csv", "text,tags\nPeter,\"['B-PER']\"\n"},
		{`"tokens" holds a list or an object`, "train.jsonl", `{"tokens": ["Peter"], "label": 1}`},
		{"a label of its own", "train.csv", tags},
		{"dev.ods: not a table that can be read", "train.csv", "text,label\na,b\n", "dev.ods", "PK"},
		{"every training row repeats", "train.csv", "text,label\na,b\n", "dev.csv", "text,label\nA,b\n"},
		{"no validation split can be made", "train.csv", "text,label\na,b\na,b\n"},
	} {
		options := glue.Options{Data: []string{buildtest.Files(t, c[1:]...)}, Validation: 0.5}
		_, err := glue.Build(t.Context(), options, datasets.Output{Folder: t.TempDir()})
		testenv.WantError(t, err, c[0])
	}
}

func TestANewCommentInTheRecipeStillResumes(t *testing.T) {
	data, out := filepath.Join(buildtest.Files(t, "a.csv", "text,label\na,b\n"), "a.csv"), datasets.Output{Folder: t.TempDir()}
	for kept, comment := range []string{"# first\n", "# second\n"} {
		parsed := testenv.Must(recipe.Parse("mine", comment+"typesetting: {size: [14, 14]}"))
		summary, err := glue.Build(t.Context(), glue.Options{Data: []string{data}, Look: look.Options{Recipe: parsed}}, out)
		if err != nil || summary.KeptShards != kept {
			t.Errorf("kept %d shards; %v", summary.KeptShards, err)
		}
	}
}
