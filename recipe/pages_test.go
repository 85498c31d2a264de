package recipe_test

import (
	"slices"
	"testing"

	"foxing/degrade"
	"foxing/internal/png"
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
	"foxing/synth/verso"
)

func typesetterOf(tb testing.TB, r *recipe.Recipe) *synth.Typesetter {
	text := testenv.Must(corpus.Open(tb.Context(), nil, corpus.Options{}))
	tb.Cleanup(func() { _ = text.Close() })
	return testenv.Must(synth.NewSource(text, testenv.Must(fonts.Open([]string{"Liberation Serif"})), r.Typesetting)).NewTypesetter()
}

// typeset returns pages of the sample text in Liberation Serif, degraded by a preset.
func typeset(tb testing.TB, preset string, count int) []page.Page {
	tb.Helper()
	r := testenv.Must(recipe.Load(preset))
	typesetter := typesetterOf(tb, r)
	degrader := degrade.New(r.Degrade, 3)
	pages := make([]page.Page, count)
	for i := range pages {
		testenv.Must(typesetter.Fill(&pages[i], 0, int64(i)))
		degrader.Apply(&pages[i], 0, int64(i))
	}
	return pages
}

func TestInkStaysInWordBoxesUnderRotation(t *testing.T) {
	r := testenv.Must(recipe.Parse("turn", "degrade: [{effect: rotation}]"))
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

// BenchmarkDegrade times presets and single effects on a crop and on a whole page at about 300 dpi.
// It includes the copying of a clean page, which is all that "clean" does.
func BenchmarkDegrade(b *testing.B) {
	for size, style := range map[string]string{"368x368": "{}", "3000x4000": "{width: 3000, height: 4000, size: [34, 40]}"} {
		typesetter := typesetterOf(b, testenv.Must(recipe.Parse(size, "typesetting: "+style)))
		var pages [4]page.Page
		for i := range pages {
			testenv.Must(typesetter.Fill(&pages[i], 0, int64(i)))
		}
		for _, name := range append([]string{"clean", "phd", "newsprint"}, degrade.Names()...) {
			b.Run(size+"/"+name, func(b *testing.B) {
				var steps []degrade.Step
				if slices.Contains(recipe.Names(), name) {
					steps = testenv.Must(recipe.Load(name)).Degrade
				} else {
					steps = []degrade.Step{testenv.Must(degrade.NewStep(name))}
				}
				degrader := degrade.New(steps, 3)
				degrader.Verso = verso.New()
				var p page.Page
				run := func(i int) {
					copyPage(&p, &pages[i%len(pages)])
					degrader.Apply(&p, 0, int64(i))
				}
				run(0) // makes the buffers
				for i := 0; b.Loop(); i++ {
					run(i)
				}
			})
		}
	}
}

// copyPage copies the labels too, since moving and judging them is part of the cost.
func copyPage(p, from *page.Page) {
	p.Reset(0, 0)
	p.Reshape(from.Width, from.Height, 1)
	copy(p.Pix, from.Pix)
	for _, word := range from.Words {
		p.Letters = append(p.Letters, word.Letters...)
		word.Letters = p.Letters[len(p.Letters)-len(word.Letters):]
		p.Words = append(p.Words, word)
	}
	for _, line := range from.Lines {
		p.AddLine(line.Text, page.Bounds(line.Polygon), line.Baseline[0].Y)
	}
}

func BenchmarkPNG(b *testing.B) {
	for _, name := range []string{"clean", "phd", "newsprint"} {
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
