// Package verso prints the back of a leaf, for show-through on pages that come without one.
package verso

import (
	"context"
	"math"
	"sync"

	"foxing/degrade"
	"foxing/internal/chance"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

// sample is the built-in text and face, opened when the first back is needed.
var sample = sync.OnceValues(func() (paragraphs []string, set *fonts.Set) {
	text := must(corpus.Open(context.Background(), nil, corpus.Options{}))
	defer text.Close()
	for i := range text.Len() {
		paragraphs = append(paragraphs, must(text.Text(i)))
	}
	return paragraphs, must(fonts.Open([]string{"Liberation Serif"}))
})

// must is for what is compiled in, and so cannot fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// New returns a source of backs, set from the built-in sample text. It serves one goroutine.
func New() degrade.Verso {
	var (
		compositor *synth.Compositor
		back       page.Page
	)
	return func(width, height int, em float64, seed uint64) page.Image {
		paragraphs, set := sample()
		if compositor == nil {
			compositor = synth.NewCompositor(set)
		}
		back.Reset(width, height)
		random, margin := chance.Stream(seed, 0, "verso"), int(em/2)
		next := synth.Paragraph{Face: set.Faces()[0], Size: math.Round(em), Left: margin, Right: margin, Justify: true}
		for next.Top < height {
			next.Text = paragraphs[random.IntN(len(paragraphs))]
			extent, err := compositor.Set(&back, next)
			if err != nil || extent.End < len(next.Text) { // the page is full, or too small for any type
				break
			}
			next.Top = extent.Bottom + margin/2
		}
		return back.Image
	}
}
