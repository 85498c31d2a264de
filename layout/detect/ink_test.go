package detect

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/image/draw"

	"foxing/layout"
	"foxing/page"
)

func TestPaleTypeIsFoundBesideABlackPictureAndBorder(t *testing.T) {
	dark := newspaper(1)
	pale := page.Image{Pix: make([]uint8, len(dark.Pix)), Width: dark.Rect.Dx(), Height: dark.Rect.Dy(), Channels: 1}
	for i, level := range dark.Pix {
		pale.Pix[i] = 160 + level/4
	}
	for _, black := range []image.Rectangle{image.Rect(940, 530, 1280, 800), image.Rect(0, 0, 1400, 60), image.Rect(0, 0, 60, 1700)} {
		draw.Draw(pale.Std().(*image.Gray), black, image.Black, image.Point{}, draw.Src)
	}
	want := new(Detector).Layout(page.Image{Pix: dark.Pix, Width: pale.Width, Height: pale.Height, Channels: 1}).TextRegions()
	if got := new(Detector).Layout(pale).TextRegions(); len(got) != len(want) {
		t.Errorf("the pale page has %d text regions, and the dark one %d", len(got), len(want))
	}
}

func TestAFewLinesAreFoundOnALargeGrainyPage(t *testing.T) {
	for _, grain := range []float64{2, 5, 10} {
		p := &printed{Gray: image.NewGray(image.Rect(0, 0, 1800, 2400))}
		p.fill(p.Rect, image.White)
		p.paste(slip(400, 100, 14), 500, 700)
		random := rand.New(rand.NewPCG(1, 2))
		for i, level := range p.Pix {
			p.Pix[i] = uint8(min(80+float64(level)/2+grain*random.NormFloat64(), 255))
		}
		regions := new(Detector).Layout(p.image()).TextRegions()
		slipBox := page.Box{X0: 500, Y0: 700, X1: 900, Y1: 800}
		if len(regions) == 0 || slices.ContainsFunc(regions, func(r layout.Region) bool { return r.Box().Intersect(slipBox) != r.Box() }) {
			t.Errorf("with a grain of %g, the text regions are %v", grain, regions)
		}
	}
}
