package textindex

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foxing/internal/testenv"
	"foxing/internal/transcript"
	"foxing/layout"
	"foxing/scan/archive"
)

// topics is a model to which a text means the topic, of eight, that its first byte names.
type topics string

func (m topics) ID() string { return string(m) }
func (topics) Close()       {}

func (topics) Query(_ context.Context, text string) ([]float32, error) {
	vector := slices.Repeat([]float32{-float32(math.Sqrt(1. / 8))}, 8)
	vector[text[0]%8] *= -1
	return vector, nil
}

func (m topics) Passages(ctx context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vectors = append(vectors, testenv.Must(m.Query(ctx, text)))
	}
	return vectors, nil
}

func openTopics(_ context.Context, name string) (Model, error) { return topics(name), nil }

// library is a temporary folder whose scans are text files.
type library struct {
	*testing.T
	root string
}

func newLibrary(t *testing.T, texts map[string]string) library {
	l := library{t, t.TempDir()}
	t.Setenv("XDG_CACHE_HOME", l.at("cache"))
	for name, text := range texts {
		l.put(name, text)
	}
	return l
}

func (l library) at(name string) string { return filepath.Join(l.root, name) }

func (l library) put(name, text string) {
	testenv.Check(l, os.MkdirAll(filepath.Dir(l.at(name)), 0o777))
	testenv.Check(l, os.WriteFile(l.at(name), []byte(text), 0o666))
}

// update indexes the files of a folder, and returns the names of those that it had to read.
func (l library) update(index, folder, model string) (read []string, changes Changes) {
	w := testenv.Must(OpenWriter(l.Context(), l.at(index)))
	defer w.Close()
	m := testenv.Must(w.ChooseModel(l.Context(), openTopics, model, "first"))
	var scans []Scan
	for _, path := range testenv.Must(filepath.Glob(l.at(folder + "/*"))) {
		scans = append(scans, Scan{Scan: archive.Scan{Path: path, Name: filepath.Base(path)}, Checksum: testenv.Must(archive.Checksum(path)), Pages: 1})
	}
	changes = testenv.Must(w.Enter(l.Context(), scans, []string{l.at(folder)}, false))
	for _, s := range scans {
		if s.Missing != nil {
			block := layout.Block(1000, 1000)
			block.Regions[0].Text, read = string(testenv.Must(os.ReadFile(s.Path))), append(read, s.Name)
			testenv.Check(l, w.AddPage(l.Context(), s.ID, 1, transcript.Of(block)))
		}
	}
	testenv.Check(l, w.Save(l.Context()))
	if m != nil {
		testenv.Check(l, w.Embed(l.Context(), m, 2, nil))
	}
	return read, changes
}

func (l library) open(index string) *Index {
	x := testenv.Must(Open(l.Context(), l.at(index)))
	x.Models = openTopics
	l.Cleanup(x.Close)
	return x
}

func (l library) search(x *Index, text string, exact bool) []Hit {
	return testenv.Must(x.Search(l.Context(), Query{Text: text, Exact: exact, Top: 10000})).Hits
}

func randomWords(random *rand.Rand, count int) []string {
	vocabulary := strings.Fields("a I of to the sale safe ship cargo harbour household 1850 ǿ 人")
	words := make([]string, count)
	for i := range words {
		words[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return words
}

func TestAnExactSearchFindsEveryOccurrenceEvenAcrossPassages(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := randomWords(random, 1500)
	text := strings.Join(words, " ")
	l := newLibrary(t, map[string]string{"scans/page": text})
	l.update("index", "scans", NoModel)
	x := l.open("index")
	for trial := range 200 {
		length := []int{1, 2, 3, 5, 30, 300}[trial%6]
		phrase := words[random.IntN(len(words)-length):][:length]
		want, got, at := make([]bool, len(text)), make([]bool, len(text)), 0
		for i, word := range words {
			if slices.Equal(words[i:min(i+length, len(words))], phrase) {
				for j := range len(strings.Join(phrase, " ")) {
					want[at+j] = text[at+j] != ' '
				}
			}
			at += len(word) + 1
		}
		for _, hit := range l.search(x, strings.Join(phrase, " "), true) {
			for _, mark := range hit.Marks {
				for j := mark.Start; j < mark.End; j++ {
					got[j] = text[j] != ' '
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("the marks of %q are not its occurrences", phrase)
		}
	}
}

func TestAnUpdatedIndexAnswersAsAFreshOneDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	l := newLibrary(t, nil)
	text := func() string { return strings.Join(randomWords(random, 300), " ") }
	for _, name := range []string{"a", "b", "c", "d"} {
		l.put("scans/"+name, text())
	}
	l.put("scans/e", "confidential")
	l.update("index", "scans", "")
	l.put("scans/b", text())
	l.put("scans/f", text())
	testenv.Check(t, os.Rename(l.at("scans/c"), l.at("scans/moved")))
	testenv.Check(t, os.Remove(l.at("scans/e")))
	if read, changes := l.update("index", "scans", ""); !slices.Equal(read, []string{"b", "f"}) || changes.Dropped != 1 {
		t.Errorf("it read %v, with %+v", read, changes)
	}
	if strings.Contains(string(testenv.Must(os.ReadFile(l.at("index/"+FileName)))), "confidential") {
		t.Error("the dropped text is still in the file")
	}
	l.update("fresh", "scans", "")
	answer := func(index, query string) (hits []string) {
		for _, hit := range l.search(l.open(index), query, false) {
			hits = append(hits, fmt.Sprintf("%s %v %.5f", hit.Page.Source, hit.Span, hit.Score))
		}
		return slices.Sorted(slices.Values(hits))
	}
	for _, query := range []string{"confidential", "sale of the cargo", "I"} {
		if got, want := answer("index", query), answer("fresh", query); !slices.Equal(got, want) || got == nil {
			t.Errorf("%q finds %v, and in a fresh index %v", query, got, want)
		}
	}
}

func TestOtherFoldersStayUnlessTheyWereDeleted(t *testing.T) {
	l := newLibrary(t, map[string]string{"disk/scans/a": "a", "papers/1850/b": "b", "papers/1851/c": "c", "papers/1852/d": "d"})
	for _, folder := range []string{"disk/scans", "papers/1850", "papers/1851", "papers/1852"} {
		l.update("index", folder, "")
	}
	testenv.Check(t, os.RemoveAll(l.at("disk/scans"))) // as an empty mount point looks
	testenv.Check(t, os.RemoveAll(l.at("papers/1850")))
	_, changes := l.update("index", "papers/1852", "")
	if size := testenv.Must(l.open("index").Size(t.Context())); size.Pages != 3 || changes.Dropped != 1 || len(changes.Absent) != 1 {
		t.Errorf("%+v are left after %+v", size, changes)
	}
}

func TestMeaningFindsWhatSharesNoLetters(t *testing.T) {
	texts := map[string]string{"scans/wanted": "3"}
	for i := range 2 * shortlistSize {
		texts[fmt.Sprint("scans/other", i)] = fmt.Sprint(i%3, " ", i)
	}
	l := newLibrary(t, texts)
	l.update("index", "scans", NoModel)
	first := func() []Hit {
		return testenv.Must(l.open("index").Search(t.Context(), Query{Text: "sss", Top: 1})).Hits
	}
	if hits := first(); hits != nil {
		t.Errorf("without a model it finds %q", hits[0].Text())
	}
	for _, model := range []string{"first", "second"} {
		if read, _ := l.update("index", "scans", model); read != nil || first()[0].Text() != "3" {
			t.Errorf("for a new model it read %d scans, and finds %q", len(read), first()[0].Text())
		}
	}
	x := l.open("index")
	x.Model = "first"
	_, err := x.Search(t.Context(), Query{Text: "sss", Top: 1})
	testenv.WantError(t, err, "another model")
}

func TestOtherFilesAndWritersAreRefused(t *testing.T) {
	l := newLibrary(t, map[string]string{"scans/a": "a", "mine/" + FileName: "my own notes"})
	l.update("newer", "scans", "")
	for folder, change := range map[string]string{"newer": "PRAGMA user_version = 2", "scans": "CREATE TABLE mine (note)"} {
		db := testenv.Must(sql.Open("sqlite", l.at(folder+"/"+FileName)))
		testenv.Must(db.Exec(change))
		testenv.Check(t, db.Close())
	}
	for folder, message := range map[string]string{"newer": "format version 2", "scans": "no index of Foxing's", "mine": "no index of Foxing's"} {
		_, err := Open(t.Context(), l.at(folder))
		testenv.WantError(t, err, FileName, message)
		_, err = OpenWriter(t.Context(), l.at(folder))
		testenv.WantError(t, err, FileName, message)
	}
	w := testenv.Must(OpenWriter(t.Context(), l.at("busy")))
	defer w.Close()
	_, err := OpenWriter(t.Context(), l.at("busy"))
	testenv.WantError(t, err, "another process")
}

func FuzzWords(f *testing.F) {
	f.Add(encodeWords([]transcript.Word{{End: 3}, {Start: 4, End: 9, Line: 1}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		text := transcript.Transcript{Text: "the cargo"}
		var err error
		if text.Words, err = decodeWords(data, len(text.Text)); err != nil {
			return
		}
		text.Boxes(2, 6)
		if again, err := decodeWords(encodeWords(text.Words), len(text.Text)); err != nil || !slices.Equal(again, text.Words) {
			t.Errorf("%v comes back as %v, %v", text.Words, again, err)
		}
	})
}
