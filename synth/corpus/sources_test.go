package corpus_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/synth/corpus"
)

func pipe(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "stdin")
	testenv.Check(t, syscall.Mkfifo(path, 0o600))
	go func() { _ = os.WriteFile(path, []byte(content), 0o600) }()
	return path
}

func TestOnlyTheTextColumnIsRead(t *testing.T) {
	dir, _ := folder(t)
	const csv = "Adverts\nID,Content\n7,\"Ran away, \"\"Zoë\"\"\"\n"
	lines := jsonLines("Content", `Ran away, "Zoë"`)
	for _, path := range []string{
		write(dir, "a.csv", csv), write(dir, "a.csv.gz", gzipped(csv)), write(dir, "a.txt", csv), pipe(t, csv),
		write(dir, "latin.csv", strings.ReplaceAll(csv, "ë", "\xeb")), write(dir, "wiki_00", lines), pipe(t, lines),
	} {
		if got, _ := read(corpus.Options{Column: "Content", Encoding: "latin1"}, path); !slices.Equal(got, []string{`Ran away, "Zoë"`}) {
			t.Errorf("%s gives %q", path, got)
		}
	}
	if got := paragraphs(pipe(t, jsonLines("text", "one")), pipe(t, "id\ttext\n1\ttwo\n"), pipe(t, "The\nlong, text, here")); got[0] != "one two The long, text, here" {
		t.Errorf("got %q", got)
	}
	for path, want := range map[string]string{filepath.Join(dir, "a.csv"): `found the columns ["ID" "Content"]`, write(dir, "b.txt", "prose"): "is plain text"} {
		_, err := corpus.Open(t.Context(), []string{path}, corpus.Options{Column: "Body"})
		testenv.WantError(t, err, want)
	}
}

func TestAFolderGivesNeitherHeldOutSplitsNorFoxingsShards(t *testing.T) {
	folder(t)
	for want, files := range map[string][]string{
		"a":     {"data/train-00000-of-00001.parquet", parquetOf("a"), "data/test-00000-of-00001.parquet", parquetOf("no"), "dev/0.jsonl", jsonLines("text", "no")},
		"b":     {"ptb.train.txt", "b", "ptb.valid.txt", "no"},
		"c d":   {"emma.txt", "c", "the-acid-test.txt", "d", "test.txt", "no", "catalogue.csv", "title,year\nEmma,1815\n"},
		"e":     {"test.txt", "e"},
		"f g":   {"a.txt", "f", "pages/.foxing/manifest.json", "{}", "pages/train-00000.parquet", parquetOf("no"), "pages/z.csv", "text\ng\n"},
		"h":     {"a.txt", "h", ".foxing/manifest.json", "{}", "train-00000.parquet", parquetOf("no"), "train-00001/0.txt", "no"},
		"alone": {".foxing/manifest.json", "{}", "train-00000.parquet", parquetOf("alone")},
	} {
		dir := t.TempDir()
		for i := 0; i < len(files); i += 2 {
			testenv.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, files[i])), 0o700))
			write(dir, files[i], files[i+1])
		}
		if got := paragraphs(dir); got[0] != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoParagraphIsOnBothSides(t *testing.T) {
	dir, _ := folder(t)
	testenv.Property(t, func(t *rapid.T) {
		var documents []string
		for i, numbers := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 300), 1, 12), 1, 25).Draw(t, "documents") {
			text := fmt.Sprintf("Heading %d\n\n", i)
			for _, number := range numbers { // some short enough to be joined with their neighbours
				text += fmt.Sprintf("<%d>%s\n\n", number, strings.Repeat(" and so on", 5+number%2*20))
			}
			documents = append(documents, text)
		}
		name, content := "a.jsonl", jsonLines("text", documents...)
		if rapid.Bool().Draw(t, "indexed") {
			name, content = "a.jsonl.gz", gzipped(content)
		}
		options := corpus.Options{Validation: rapid.Float64Range(0.01, 0.9).Draw(t, "share"), ValidationIfPossible: true}
		c := testenv.Must(corpus.Open(t.Context(), []string{write(dir, name, content)}, options))
		defer c.Close()
		sides, count := map[string]bool{}, map[bool]int{}
		for i := range c.Len() {
			held := testenv.Must(c.HeldOut(i))
			count[held]++
			for word := range strings.FieldsSeq(testenv.Must(c.Text(i))) {
				if side, seen := sides[word]; seen && side != held && word[0] == '<' {
					t.Fatalf("the paragraph %s is on both sides", word)
				}
				sides[word] = held
			}
		}
		if count[false] == 0 || (count[true] > 0) != (c.Validation() > 0) {
			t.Fatalf("the sides have %v paragraphs, and the share is %g", count, c.Validation())
		}
	})
}

func TestTwoEditionsStillGiveTheShare(t *testing.T) {
	dir, _ := folder(t)
	var book string
	for i := range 1000 {
		book += strings.Repeat(fmt.Sprintf("word%d ", i), 40) + "\n"
	}
	preface := strings.Repeat("preface ", 40) + "\n"
	all, heldOut := read(corpus.Options{Validation: 0.1}, write(dir, "first.txt", book), write(dir, "second.txt", preface+book))
	if share := float64(len(heldOut)) / float64(len(all)); share < 0.07 || share > 0.13 {
		t.Errorf("%.3f is held out", share)
	}
	same := []string{write(dir, "same.txt", strings.Repeat(preface, 50))}
	_, err := corpus.Open(t.Context(), same, corpus.Options{Validation: 0.1})
	testenv.WantError(t, err, "needs more text")
}

func TestOldIndexesDoNotPileUpAndHoldNoPaths(t *testing.T) {
	dir, indexes := folder(t)
	inUse := testenv.Must(corpus.Open(t.Context(), []string{write(dir, "used.txt.gz", gzipped("in use"))}, corpus.Options{}))
	defer inUse.Close()
	first := testenv.Must(filepath.Glob(filepath.Join(indexes, "*")))[0]
	foreign := write(indexes, "notes.index", "")
	for i := range 12 {
		paragraphs(write(dir, fmt.Sprint(i, ".txt.gz"), gzipped("text")))
	}
	left := testenv.Must(filepath.Glob(filepath.Join(indexes, "*")))
	if len(left) > 6 || !slices.Contains(left, first) || !slices.Contains(left, foreign) {
		t.Errorf("the cache has %q", left)
	}
	if strings.Contains(string(testenv.Must(os.ReadFile(first))), dir) {
		t.Error("the index has the text's path")
	}
}
