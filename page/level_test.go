package page

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// A third point on the baseline sends the same line the long way, through Sample.
func TestALevelLineIsCopiedAsItWouldBeSampled(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := &Page{Image: NewImage(12, 9, rapid.SampledFrom([]int{1, 3}).Draw(t, "channels"))}
		for i := range p.Pix {
			p.Pix[i] = uint8(i * 37)
		}
		place, side := rapid.Int32Range(-20, 20), rapid.Int32Range(1, 30)
		x, y := place.Draw(t, "x"), place.Draw(t, "y")
		corners := Box{X0: x, Y0: y, X1: x + side.Draw(t, "width"), Y1: y + side.Draw(t, "height")}.Quad()
		var copied, sampled Image
		p.Straighten(&copied, Line{Polygon: corners[:], Baseline: corners[:2]})
		p.Straighten(&sampled, Line{Polygon: corners[:], Baseline: []Point{corners[0], corners[0], corners[1]}})
		if !slices.Equal(copied.Pix, sampled.Pix) {
			t.Fatalf("copied %v, sampled %v", copied.Pix, sampled.Pix)
		}
	})
}
