package detect

import (
	"image"
	"testing"

	"golang.org/x/image/draw"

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
