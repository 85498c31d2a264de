package corpus_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/synth/corpus"
)

// folder makes a folder for inputs, and gives the test a cache of its own.
func folder(t *testing.T) (inputs, indexes string) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", home)
	return t.TempDir(), filepath.Join(testenv.Must(os.UserCacheDir()), "foxing", "corpus")
}

func write(dir, name, content string) string {
	path := filepath.Join(dir, name)
	testenv.Must(0, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func read(options corpus.Options, paths ...string) (paragraphs, heldOut []string) {
	c := testenv.Must(corpus.Open(context.Background(), paths, options))
	defer c.Close()
	for i := range c.Len() {
		paragraphs = append(paragraphs, testenv.Must(c.Text(i)))
		if testenv.Must(c.HeldOut(i)) {
			heldOut = append(heldOut, paragraphs[i])
		}
	}
	return paragraphs, heldOut
}

func paragraphs(paths ...string) []string {
	all, _ := read(corpus.Options{}, paths...)
	return all
}

func wrap(paragraphs []string, width int) string {
	var text strings.Builder
	for _, paragraph := range paragraphs {
		used := 0
		for word := range strings.FieldsSeq(paragraph) {
			if used+len(word) > width {
				text.WriteByte('\n')
				used = 0
			}
			text.WriteString(word + " ")
			used += len(word) + 1
		}
		text.WriteString("\n\n")
	}
	return text.String()
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	testenv.Must(w.Write([]byte(text)))
	testenv.Must(0, w.Close())
	return packed.String()
}

func jsonLines(column string, documents ...string) string {
	var text strings.Builder
	for i, document := range documents {
		text.Write(testenv.Must(json.Marshal(map[string]any{"id": i, column: document})))
		text.WriteByte('\n')
	}
	return text.String()
}

func parquetOf(documents ...string) string {
	type article struct {
		ID   int64   `parquet:"id"`
		Text *string `parquet:"text,optional,zstd"`
	}
	rows := []article{{}}
	for i := range documents {
		rows = append(rows, article{int64(i), &documents[i]})
	}
	var file bytes.Buffer
	testenv.Must(0, parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(7)))
	return file.String()
}

func TestEveryFormOfATextGivesTheSameParagraphs(t *testing.T) {
	dir, _ := folder(t)
	want := paragraphs()
	plain, wrapped := strings.Join(want, "\n"), wrap(want, 72)
	for name, content := range map[string]string{
		"plain.txt":      plain,
		"spaced.txt":     "\n\n" + strings.Join(want, " \n\t\n\n") + "\n",
		"wrapped.txt":    wrapped,
		"windows.txt":    "\uFEFF" + strings.ReplaceAll(wrapped, "\n", "\r\n"),
		"mac.txt":        strings.ReplaceAll(wrapped, "\n", "\r"),
		"soft.txt":       strings.ReplaceAll(strings.ReplaceAll(plain, "ing", "\u00ading"), ", ", ",\u00a0"),
		"utf16.txt":      testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)),
		"book.txt.gz":    gzipped(wrapped),
		"book.txt.zst":   string(testenv.Must(zstd.NewWriter(nil)).EncodeAll([]byte(plain), nil)),
		"rows.jsonl":     jsonLines("text", want...) + "\n{\"text\": null}\n",
		"whole.jsonl.gz": gzipped(jsonLines("Text", wrapped)),
		"rows.parquet":   parquetOf(want...),
	} {
		path := write(dir, name, content)
		if got := paragraphs(path); !slices.Equal(got, want) {
			t.Errorf("%s: %d paragraphs that differ from the %d expected; the first is %q", name, len(got), len(want), got[0])
		}
		c := testenv.Must(corpus.Open(t.Context(), []string{path}, corpus.Options{}))
		file := corpus.File{Path: path, Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}
		if !slices.Equal(c.Files(), []corpus.File{file}) || !slices.Contains(c.Chars(), '£') {
			t.Errorf("%s: files %v and characters %q", name, c.Files(), string(c.Chars()))
		}
		testenv.Must(0, c.Close())
	}
}

func TestRealBooksEqualTheirUnwrappedForms(t *testing.T) {
	dir, _ := folder(t)
	for _, path := range testenv.Must(filepath.Glob(testenv.Data(t, "text/gutenberg/*"))) {
		text := string(testenv.Must(os.ReadFile(path)))
		if !utf8.ValidString(text) {
			text = testenv.Must(charmap.Windows1252.NewDecoder().String(text))
		}
		var unwrapped strings.Builder
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if line == "" {
				line = "\n"
			}
			unwrapped.WriteString(line + " ")
		}
		got, _ := read(corpus.Options{Encoding: "latin1"}, path)
		for _, form := range []string{unwrapped.String(), strings.ReplaceAll(unwrapped.String(), "\n", "\n\n")} {
			lines := slices.DeleteFunc(strings.Split(form, "\n"), func(line string) bool { return form == unwrapped.String() && strings.TrimSpace(line) == "" })
			if want := paragraphs(write(dir, "book.txt", strings.Join(lines, "\n"))); !slices.Equal(got, want) {
				t.Errorf("%s has %d paragraphs, but %d unwrapped", filepath.Base(path), len(got), len(want))
			}
		}
	}
}

func TestNoWordIsLostAndShortParagraphsAreJoined(t *testing.T) {
	dir, _ := folder(t)
	testenv.Property(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
			part := rapid.SampledFrom([]string{"a", "brig ", "naïve ", " ", "\n", "\r\n", "\n\n", "\t", "“so” ", "line of type\n"}).Draw(t, "part")
			return strings.Repeat(part, rapid.SampledFrom([]int{1, 1, 1, 30, 300, 4000}).Draw(t, "times"))
		}), 0, 12).Draw(t, "parts")
		text := "first " + strings.Repeat(strings.Join(parts, " ")+" ", 3)
		got := paragraphs(write(dir, "any.txt", text))
		if strings.Join(got, " ") != strings.Join(strings.Fields(text), " ") {
			t.Fatal("the words differ")
		}
		for _, paragraph := range got[:len(got)-1] {
			if utf8.RuneCountInString(paragraph) < corpus.MinParagraph {
				t.Fatalf("%q is short", paragraph)
			}
		}
	})
}

func TestALineOfAnyLengthIsParted(t *testing.T) {
	dir, _ := folder(t)
	text := strings.Repeat("天地玄黄", 100_000)
	if got := paragraphs(write(dir, "line.txt", text)); len(got) < 50 || strings.ReplaceAll(strings.Join(got, ""), " ", "") != text {
		t.Errorf("%d paragraphs do not add up to the text", len(got))
	}
}

func TestAccentsAreComposedAndWrappedChineseGainsNoSpaces(t *testing.T) {
	dir, _ := folder(t)
	if got := paragraphs(write(dir, "accents.txt", "cafe\u0301")); got[0] != "caf\u00e9" {
		t.Errorf("got %+q", got)
	}
	line := strings.Repeat("天地玄黄，", 7)
	if got := paragraphs(write(dir, "wrapped.txt", strings.Repeat(line+"\n", 8)+"\n")); !slices.Equal(got, []string{strings.Repeat(line, 8)}) {
		t.Errorf("got %q", got)
	}
}

func TestValidationHoldsOutWholeDocumentsByTheirText(t *testing.T) {
	dir, _ := folder(t)
	var documents []string
	for i := range 1000 {
		documents = append(documents, strings.Repeat(strings.Repeat(fmt.Sprintf("word%d ", i), 40)+"\n", 3))
	}
	options := corpus.Options{Validation: 0.1}
	_, heldOut := read(options, write(dir, "a.jsonl", jsonLines("text", documents...)))
	slices.Reverse(documents)
	_, again := read(options, write(dir, "b.parquet", parquetOf(documents...)))
	if slices.Reverse(again); !slices.Equal(heldOut, again) {
		t.Error("the split depends on order or format")
	}
	if n := len(slices.Compact(again)); n < 70 || n > 130 || len(heldOut) != 3*n {
		t.Errorf("%d paragraphs of %d documents are held out", len(heldOut), n)
	}
}

func TestOneBookHoldsOutPassages(t *testing.T) {
	all, heldOut := read(corpus.Options{Validation: 0.2}, testenv.Data(t, "text/gutenberg/1342-0.txt"))
	if share := float64(len(heldOut)) / float64(len(all)); share < 0.1 || share > 0.3 {
		t.Errorf("%.2f is held out", share)
	}
}

func TestAnyShareOfTheSampleLeavesTextOnBothSides(t *testing.T) {
	for _, share := range []float64{1e-12, 0.01, 0.3, 0.5, 0.99} {
		if all, heldOut := read(corpus.Options{Validation: share}); len(heldOut) == 0 || len(heldOut) == len(all) {
			t.Errorf("%g holds out %d of %d", share, len(heldOut), len(all))
		}
	}
}

func TestAnIndexIsBuiltOnceAndAgainAfterAChange(t *testing.T) {
	dir, indexes := folder(t)
	path := write(dir, "book.txt.gz", gzipped("the first edition"))
	expect := func(want string, built bool) {
		t.Helper()
		finished := false
		got, _ := read(corpus.Options{Progress: func(done, total int64) { finished = done == total }}, path)
		if entries := testenv.Must(os.ReadDir(indexes)); got[0] != want || finished != built || len(entries) != 1 {
			t.Errorf("got %q, built %v, cache %v", got, finished, entries)
		}
	}
	expect("the first edition", true)
	expect("the first edition", false)
	write(dir, "book.txt.gz", gzipped("the second edition, enlarged"))
	expect("the second edition, enlarged", true)
	testenv.Must(0, os.Truncate(testenv.Must(filepath.Glob(filepath.Join(indexes, "*")))[0], 30))
	expect("the second edition, enlarged", true)
}

func TestAnInterruptedIndexLeavesNothing(t *testing.T) {
	dir, indexes := folder(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := corpus.Open(ctx, []string{write(dir, "a.txt.gz", gzipped("text"))}, corpus.Options{Progress: func(_, _ int64) { cancel() }})
	if entries := testenv.Must(os.ReadDir(indexes)); !errors.Is(err, context.Canceled) || len(entries) > 0 {
		t.Errorf("error %v, cache %v", err, entries)
	}
}

func TestAFolderGivesItsTextInOrderAndNamesTheRest(t *testing.T) {
	dir, _ := folder(t)
	testenv.Must(0, os.Mkdir(filepath.Join(dir, "b"), 0o700))
	testenv.Must(0, os.Symlink(dir, filepath.Join(dir, "b", "loop")))
	for name, text := range map[string]string{"a.txt": "one", "b/wiki_00": "two", "c.TXT": "three", "README.md": "no", "LICENSE": "no", ".hidden.txt": "no"} {
		write(dir, name, text)
	}
	c := testenv.Must(corpus.Open(t.Context(), []string{dir}, corpus.Options{}))
	if text := testenv.Must(c.Text(0)); text != "one two three" || len(c.Notes()) != 1 || !strings.Contains(c.Notes()[0], "left out 2") {
		t.Errorf("text %q, notes %q", text, c.Notes())
	}
}

func TestBadInputNamesTheFileAndTheCause(t *testing.T) {
	dir, _ := folder(t)
	long := strings.Join(paragraphs(), "\n")
	for _, test := range []struct{ name, content, want string }{
		{"empty.txt", "", "no text"},
		{"blank.txt", "\uFEFF \r\n\n", "no text"},
		{"empty.txt.gz", "", "no text"},
		{"latin.txt", "one\ncaf\xe9\n", "line 2 is not UTF-8 text; name its encoding"},
		{"utf16.txt", "o\x00n\x00e\x00", "utf-16le"},
		{"cut.txt.gz", gzipped(long)[:2000], "unexpected EOF"},
		{"false.txt.gz", long, "magic number"},
		{"other.jsonl", jsonLines("body", "text"), `line 1: there is no column "text" among ["body" "id"]; name the column`},
		{"broken.jsonl", jsonLines("text", "a") + "{\"text\": \"b\n", "line 2 is not one whole JSON object"},
		{"number.jsonl", `{"text": 5}`, "does not hold text"},
		{"cut.parquet", parquetOf(long)[:500], "not a whole Parquet file"},
	} {
		_, err := corpus.Open(t.Context(), []string{write(dir, test.name, test.content)}, corpus.Options{})
		if message := fmt.Sprint(err); !strings.Contains(message, test.name) || !strings.Contains(message, test.want) {
			t.Errorf("%s: %v; want %q", test.name, err, test.want)
		}
	}
}

func TestDecomposedAccentsDoNotMoveTheEndsOfParagraphs(t *testing.T) {
	dir, _ := folder(t)
	// With no blank lines, only its length tells the last line of a paragraph.
	text := strings.Repeat(strings.Repeat(strings.Repeat("brig ", 12)+"\n", 4)+"Tiếng Việt ở đây rất dễ hiểu, dễ viết\n", 20)
	want := paragraphs(write(dir, "composed.txt", text))
	decomposed := norm.NFD.String(text)
	for name, content := range map[string]string{"a.txt": decomposed, "a.jsonl": jsonLines("text", decomposed), "a.parquet": parquetOf(decomposed)} {
		if got := paragraphs(write(dir, name, content)); len(want) != 20 || !slices.Equal(got, want) {
			t.Errorf("%s has %d paragraphs, and the composed text %d", name, len(got), len(want))
		}
	}
}
