package synth_test

import (
	"os"
	"path/filepath"
	"testing"

	"foxing/page"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func newSource(tb testing.TB, style synth.Style, specs []string, paths ...string) *synth.Source {
	tb.Helper()
	text := must(corpus.Open(tb.Context(), paths, corpus.Options{}))(tb)
	return must(synth.NewSource(text, must(fonts.Open(specs))(tb), style))(tb)
}

func fill(tb testing.TB, typesetter *synth.Typesetter, p *page.Page, index int64) synth.Drawn {
	drawn, err := typesetter.Fill(p, 0, index)
	if err != nil {
		tb.Fatalf("page %d: %v", index, err)
	}
	return drawn
}

func writeText(tb testing.TB, name, text string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}
