package objective

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/trainer/internal/model"
)

func TestEveryMaskHidesExactlyItsCount(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		grid := page.Grid{Columns: rapid.IntRange(1, 40).Draw(t, "columns"), Rows: rapid.IntRange(1, 24).Draw(t, "rows")}
		patches := grid.Patches()
		count := rapid.IntRange(0, patches-1).Draw(t, "count")
		within := rapid.IntRange(1, patches).Draw(t, "within")
		for name, mask := range map[string][]bool{
			"rectangles": maskRectangles(r, grid, count), "spans": maskSpans(r, patches, count, within), "uniform": maskUniformly(r, patches, count),
		} {
			if len(mask) != patches || countTrue(mask) != count {
				t.Fatalf("%s hides %d of %d, not %d of %d", name, countTrue(mask), len(mask), count, patches)
			}
		}
	})
}

func TestTheCountsAreThePublishedOnes(t *testing.T) {
	for family, want := range map[model.Family][2]int{model.ViTMAE: {529, 149}, model.PIXEL: {529, 133}, model.PTP: {511, 52}} {
		if got := model.DefaultConfig(family).Masked(want[0]); got != want[1] {
			t.Errorf("%s hides %d of %d patches, not %d", family, got, want[0], want[1])
		}
	}
}

// runs returns the lengths of the runs of masked patches.
func runs(mask []bool) (lengths []int) {
	for i, hidden := range mask {
		if hidden && (i == 0 || !mask[i-1]) {
			lengths = append(lengths, 0)
		}
		if hidden {
			lengths[len(lengths)-1]++
		}
	}
	return lengths
}

func TestSpansHaveThePublishedLengths(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	// On a long strip, hardly a span is turned down or cut short, so the weights show as they are.
	lengths := runs(maskSpans(r, 4_000_000, 30_000, 4_000_000))
	shares := map[int]float64{}
	for _, length := range lengths {
		shares[length] += 1 / float64(len(lengths))
	}
	for length, want := range map[int]float64{1: 0.2, 2: 0.2, 3: 0.2, 4: 0.2, 5: 0.1, 6: 0.1, 7: 0} {
		if math.Abs(shares[length]-want) > 0.015 {
			t.Errorf("%.3f of the spans have length %d, not %.1f", shares[length], length, want)
		}
	}
	for range 500 {
		for _, length := range runs(maskSpans(r, 511, 52, 511)) {
			if length > 6 {
				t.Fatalf("a span of PTP's has length %d", length)
			}
		}
		if mask := maskSpans(r, 529, 133, 10); countTrue(mask[:10]) == 0 {
			t.Fatal("PIXEL's first span missed the text")
		}
	}
}

func TestRectanglesAreOfThePapersSizes(t *testing.T) {
	r, grid := rand.New(rand.NewPCG(3, 4)), page.Grid{Columns: 400, Rows: 400}
	seen := map[[2]int]int{}
	for range 600 {
		// The first two rectangles are far apart, and at most one is cut short.
		mask := maskRectangles(r, grid, 24)
		for patch, hidden := range mask {
			if hidden && (patch%grid.Columns == 0 || !mask[patch-1]) && (patch < grid.Columns || !mask[patch-grid.Columns]) {
				var size [2]int
				for i, step := range []int{1, grid.Columns} {
					for at := patch; at < len(mask) && mask[at]; at += step {
						size[i]++
					}
				}
				seen[size]++
			}
		}
	}
	for width := 2; width <= 6; width++ {
		for height := 2; height <= 4; height++ {
			if seen[[2]int{width, height}] < 25 {
				t.Errorf("only %d rectangles of %d×%d", seen[[2]int{width, height}], width, height)
			}
		}
	}
	for size, count := range seen {
		if (size[0] > 6 || size[1] > 4) && count > 2 { // two may touch
			t.Errorf("%d rectangles of %d×%d", count, size[0], size[1])
		}
	}
}
