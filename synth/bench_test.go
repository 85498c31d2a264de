package synth_test

import (
	"testing"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/synth"
)

// BenchmarkFill starts with cold caches when run alone with a fixed count, as in
// -bench Fill/books -benchtime 3000x.
func BenchmarkFill(b *testing.B) {
	for _, test := range []struct {
		name, text string
		fonts      []string
	}{
		{"wikitext", "wikitext-2/valid.txt", []string{"Liberation Serif Regular"}},
		{"books", "gutenberg/1342-0.txt", nil},
		{"russian", "udhr/udhr_rus.txt", nil},
		{"arabic", "udhr/udhr_arb.txt", nil},
		{"hindi", "udhr/udhr_hin.txt", nil},
		{"thai", "udhr/udhr_tha.txt", nil},
		{"chinese", "udhr/udhr_cmn_hans.txt", nil},
	} {
		b.Run(test.name, func(b *testing.B) {
			typesetter := newSource(b, synth.DefaultStyle(), test.fonts, testenv.Data(b, "text/"+test.text)).NewTypesetter()
			var p page.Page
			b.ReportAllocs()
			for index := int64(0); b.Loop(); index++ {
				fill(b, typesetter, &p, index)
			}
		})
	}
}
