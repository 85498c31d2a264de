package detect

import (
	"math/rand/v2"
	"slices"
	"testing"

	"foxing/page"
)

func TestUprightRunsAreTheRunsOfTheTransposedPage(t *testing.T) {
	const width, height, length = 200, 70, 3
	im, transposed := page.NewImage(width, height, 1), page.NewImage(height, width, 1)
	random := rand.New(rand.NewPCG(1, 0))
	for y := range height {
		for x := range width {
			if random.IntN(3) == 0 || y%9 == 0 && x > y {
				im.Row(y)[x], transposed.Row(x)[y] = 0, 0
			}
		}
	}
	want := slices.DeleteFunc(new(Detector).threshold(nil, transposed), func(r run) bool { return r.x1-r.x0 < length })
	if got := uprightRuns(width, height, length, drawn(new(Detector).threshold(nil, im))); len(want) < 100 || !slices.Equal(got, want) {
		t.Errorf("%d runs differ from the %d expected", len(got), len(want))
	}
}
