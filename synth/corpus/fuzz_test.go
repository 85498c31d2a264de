package corpus_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"foxing/synth/corpus"
)

func FuzzOpen(f *testing.F) {
	f.Add(false, []byte(strings.Repeat("A hard-wrapped line of an old book, with a bro-\r\nken word in it.\r\n", 6)+"\r\n  Next\u00a0one."))
	f.Add(false, []byte("*** START OF THE PROJECT GUTENBERG EBOOK X ***\nText.\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\n"))
	f.Add(false, []byte("\xff\xfeo\x00n\x00e\x00\r\x00"))
	f.Add(true, []byte(`{"text": "One\n\ntwo \ud800"}`+"\n"+`{"Text": null}`))
	f.Add(false, []byte("id;text\n1;\"One\ntwo\"\n"))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, json bool, data []byte) {
		path := filepath.Join(folder, map[bool]string{false: "book.txt", true: "rows.jsonl"}[json])
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := corpus.Open(t.Context(), []string{path}, corpus.Options{Validation: 0.3, ValidationIfPossible: true})
		if err != nil {
			return
		}
		defer c.Close()
		for i := range c.Len() {
			text, err := c.Text(i)
			if err != nil || text == "" || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\n\t") || strings.Contains(text, "  ") {
				t.Fatalf("paragraph %d is %q, with the error %v", i, text, err)
			}
		}
	})
}

func FuzzMarkdown(f *testing.F) {
	f.Add("# A\n\n*b* &#30;c\\\nd\te\n\n> |x|y|\n> |-|-:|\n> |1|\n\n---\n1. f\n\n    code")
	f.Fuzz(func(t *testing.T, source string) {
		path := filepath.Join(t.TempDir(), "a.md")
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		text, err := corpus.Open(t.Context(), []string{path}, corpus.Options{})
		if err != nil {
			return
		}
		for i := range text.Len() {
			if words, err := text.Text(i); err != nil || words == "" || !utf8.ValidString(words) || strings.ContainsFunc(words, unicode.IsControl) {
				t.Fatalf("section %d is %q, %v", i, words, err)
			}
		}
	})
}
