package recipe_test

import (
	"slices"
	"testing"

	"foxing/datasets/recipe"
	"foxing/degrade"
	"foxing/internal/png"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// typeset returns pages of the sample text in Liberation Serif, degraded by a preset.
func typeset(tb testing.TB, preset string, count int) []page.Page {
	tb.Helper()
	r := must(recipe.Load(preset))
	text := must(corpus.Open(tb.Context(), nil, corpus.Options{}))
	defer func() { _ = text.Close() }()
	typesetter := must(synth.NewSource(text, must(fonts.Open([]string{"Liberation Serif"})), r.Typesetting)).NewTypesetter()
	degrader := degrade.New(r.Degrade, 3)
	pages := make([]page.Page, count)
	for i := range pages {
		must(typesetter.Fill(&pages[i], 0, int64(i)))
		degrader.Apply(&pages[i], 0, int64(i))
	}
	return pages
}

func TestInkStaysInWordBoxesUnderRotation(t *testing.T) {
	r := must(recipe.Parse("turn", "degrade: [{effect: rotation}]"))
	degrader := degrade.New(r.Degrade, 1)
	for i, p := range typeset(t, "clean", 40) {
		degrader.Apply(&p, 0, int64(i))
		all := ink(p.Pix)
		for _, word := range p.Words {
			for y := word.Box.Y0; y < word.Box.Y1; y++ {
				row := p.Row(int(y))[word.Box.X0:word.Box.X1]
				page.Image{Pix: row}.Fill(page.White)
			}
		}
		if outside := float64(ink(p.Pix)) / float64(all); outside > 0.005 {
			t.Errorf("page %d, %v: %.2f%% of the ink is outside all boxes", i, p.Effects, 100*outside)
		}
	}
}

func ink(pixels []uint8) (sum int) {
	for _, level := range pixels {
		sum += page.White - int(level)
	}
	return sum
}

// BenchmarkDegrade includes the copying of a clean page; "clean" is that alone.
func BenchmarkDegrade(b *testing.B) {
	pages := typeset(b, "clean", 4)
	for _, name := range append(recipe.Names(), degrade.Names()...) {
		b.Run(name, func(b *testing.B) {
			var steps []degrade.Step
			if slices.Contains(recipe.Names(), name) {
				steps = must(recipe.Load(name)).Degrade
			} else {
				steps = []degrade.Step{must(degrade.NewStep(name))}
			}
			degrader := degrade.New(steps, 3)
			var p page.Page
			for i := 0; b.Loop(); i++ {
				clean := pages[i%len(pages)]
				p.Reshape(clean.Width, clean.Height, 1)
				copy(p.Pix, clean.Pix)
				p.Effects = p.Effects[:0]
				degrader.Apply(&p, 0, int64(i))
			}
		})
	}
}

func BenchmarkPNG(b *testing.B) {
	for _, name := range recipe.Names() {
		pages := typeset(b, name, 200)
		var encoder png.Encoder
		files, size := make([][]byte, len(pages)), 0
		for i, p := range pages {
			files[i] = encoder.Encode(nil, p.Image)
			size += len(files[i])
		}
		b.Run("encode/"+name, func(b *testing.B) {
			var file []byte
			for i := 0; b.Loop(); i++ {
				file = encoder.Encode(file[:0], pages[i%len(pages)].Image)
			}
			b.ReportMetric(float64(size/len(pages)), "bytes/page")
		})
		b.Run("decode/"+name, func(b *testing.B) {
			var im page.Image
			for i := 0; b.Loop(); i++ {
				if err := png.Decode(files[i%len(files)], &im); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
