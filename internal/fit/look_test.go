package fit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"foxing/page"
)

// flood erases the shape at a pixel, and returns its area.
func flood(im page.Image, x, y int) (area int) {
	if x < 0 || y < 0 || x >= im.Width || y >= im.Height || im.Row(y)[x] != 0 {
		return 0
	}
	im.Row(y)[x] = page.White
	for around := range 9 {
		area += flood(im, x+around%3-1, y+around/3-1)
	}
	return area + 1
}

func TestShapesAreThoseOfAFloodFill(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 200 {
		im, share := page.NewImage(1+random.IntN(30), 1+random.IntN(30), 1), random.Float64()
		for i := range im.Pix {
			if random.Float64() < share {
				im.Pix[i] = page.White
			}
		}
		lookOf(im) // which must bear a window that is blank or solid
		dark, _ := runsOf(im, 0)
		var want []int
		for i := range im.Pix {
			if area := flood(im, i%im.Width, i/im.Width); area > 0 {
				want = append(want, area)
			}
		}
		if got := shapes(dark, 1); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("trial %d: areas %v, not %v", trial, got, want)
		}
	}
}
