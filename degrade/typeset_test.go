package degrade_test

import (
	"context"
	"sync"
	"testing"

	"foxing/degrade"
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

var (
	sampleText = sync.OnceValue(func() *corpus.Corpus { return testenv.Must(corpus.Open(context.Background(), nil, corpus.Options{})) })
	builtIn    = sync.OnceValue(func() *fonts.Set { return testenv.Must(fonts.Open(nil)) })
)

// typesetter sets the sample text in the built-in faces, on PHD's pages unless change says otherwise.
func typesetter(change func(*synth.Style)) func(index int64) *page.Page {
	style := synth.DefaultStyle()
	if change != nil {
		change(&style)
	}
	t := testenv.Must(synth.NewSource(sampleText(), builtIn(), style)).NewTypesetter()
	return func(index int64) *page.Page {
		p := new(page.Page)
		testenv.Must(t.Fill(p, 0, index))
		return p
	}
}

func TestTheSizeOfTypeIsFoundFromPixels(t *testing.T) {
	for _, size := range []int{13, 17, 22, 40, 90} {
		typeset := typesetter(func(s *synth.Style) { s.Size, s.Width, s.Height = [2]int{size, size}, 20*size, 20*size })
		for index := range int64(12) {
			p := typeset(index)
			if em := degrade.Em(p); em < 0.65*float64(size) || em > 1.4*float64(size) {
				t.Errorf("%v at %d px is taken for %.1f", p.Fonts, size, em)
			}
		}
	}
}
