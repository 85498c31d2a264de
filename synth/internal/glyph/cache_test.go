package glyph

import (
	"image"
	"math"
	"reflect"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"foxing/page"
)

func rasterise(t *testing.T, f *Font, r rune, size float64) *[Phases]Bitmap {
	t.Helper()
	id, _ := f.parsed.NominalGlyph(r)
	bitmaps, err := f.Strike(size).Bitmaps(uint16(id), new(Rasteriser))
	if err != nil {
		t.Fatal(err)
	}
	return bitmaps
}

func TestSpentBudgetsFreeMemoryAndChangeNothing(t *testing.T) {
	before := load(t)[0]
	want, strike := rasterise(t, before, 'g', 17), before.Strike(17)
	cache.sizes.spend(&before.sizes, sizesBudget+fontBudget)
	cache.shapes.spend(&before.shapes, shapesBudget)
	if before.Strike(17) == strike || !reflect.DeepEqual(rasterise(t, before, 'g', 17), want) {
		t.Error("the glyph outlived the budget, or changed")
	}
	admit(&Font{bytes: fontBudget})
	if after := load(t)[0]; after == before || !reflect.DeepEqual(rasterise(t, after, 'g', 17), want) {
		t.Error("the font outlived the budget, or changed")
	}
}

func TestBitmapsMatchThoseOfAnotherFontEngine(t *testing.T) {
	const size, side, origin = 22, 64, 24
	parsed, err := opentype.Parse(liberationserifregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: size, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range "agW@é" {
		for phase, bitmap := range rasterise(t, load(t, "Liberation Serif")[0], r, size) {
			got, want := page.NewImage(side, side, 1), page.NewImage(side, side, 1)
			left, top := origin+int32(bitmap.Left), origin+int32(bitmap.Top)
			bitmap.DrawIn(got, page.Box{X0: left, Y0: top, X1: left + int32(bitmap.Width), Y1: top + int32(bitmap.Height)}, left, top)
			dot := fixed.P(origin, origin)
			dot.X += fixed.Int26_6(64 * phase / Phases)
			(&font.Drawer{Dst: want.Std().(*image.Gray), Src: image.Black, Face: face, Dot: dot}).DrawString(string(r))
			var differs, ink float64
			for i := range got.Pix {
				differs += math.Abs(float64(got.Pix[i]) - float64(want.Pix[i]))
				ink += float64(page.White - want.Pix[i])
			}
			if differs > 0.1*ink { // the other engine flattens curves more coarsely
				t.Errorf("%c in phase %d differs by %.0f%% of its ink", r, phase, 100*differs/ink)
			}
		}
	}
}

func TestFacesLookEquallyLarge(t *testing.T) {
	for _, f := range load(t) {
		if height := rasterise(t, f, 'x', 100)[0].Height; height < 45 || height > 48 {
			t.Errorf("the x of %s is %d pixels tall at size 100", f.Face.Name, height)
		}
	}
}
