package objective

import (
	"math/rand/v2"

	"foxing/internal/chance"
	"foxing/page"
)

// The sides of PHD's masking rectangles, in patches.
const (
	minWidth, maxWidth   = 2, 6
	minHeight, maxHeight = 2, 4
)

const (
	// placements is how many positions a rectangle tries before another size is drawn, as in PHD.
	placements = 10
	// patience is how many sizes in a row may fail before rectangles are allowed to overlap, which
	// only ratios far above the paper's need.
	patience = 50
)

// maskRectangles masks exactly count patches with random rectangles that do not overlap. The last one
// is filled row by row only as far as needed, since the graph's shapes are fixed.
func maskRectangles(r *rand.Rand, grid page.Grid, count int) []bool {
	masked := make([]bool, grid.Patches())
	patches := make([]int, 0, maxWidth*maxHeight)
	for failures := 0; count > 0; failures++ {
		width := min(chance.Between(r, minWidth, maxWidth), grid.Columns)
		height := min(chance.Between(r, minHeight, maxHeight), grid.Rows)
		for range placements {
			left, top := r.IntN(grid.Columns-width+1), r.IntN(grid.Rows-height+1)
			patches = patches[:0]
			for i := range width * height {
				if patch := (top+i/width)*grid.Columns + left + i%width; !masked[patch] {
					patches = append(patches, patch)
				}
			}
			if len(patches) == width*height || failures >= patience && len(patches) > 0 {
				for _, patch := range patches[:min(len(patches), count)] {
					masked[patch] = true
					count--
				}
				failures = 0
				break
			}
		}
	}
	return masked
}

// spanLengths are drawn from evenly, which gives PIXEL's weights of 0.2 for 1 to 4 and 0.1 for 5 and 6.
var spanLengths = []int{1, 1, 2, 2, 3, 3, 4, 4, 5, 6}

// spanAttempts is how often PIXEL tries to place a span before it gives up.
const spanAttempts = 100

// maskSpans masks exactly count patches with runs that keep their own length apart, and where no more
// fit, with single patches. The first run starts among the first firstWithin patches.
func maskSpans(r *rand.Rand, patches, count, firstWithin int) []bool {
	masked := make([]bool, patches)
	for attempt := 0; count > 0 && attempt < spanAttempts; attempt++ {
		length := min(spanLengths[r.IntN(len(spanLengths))], patches)
		start := r.IntN(max(firstWithin-length, 0) + 1)
		span, end := masked[start:start+length], start+length
		fresh := length - countTrue(span)
		if fresh < 1 || fresh > count || countTrue(masked[max(start-length, 0):start])+countTrue(masked[end:min(end+length, patches)]) > 0 {
			continue
		}
		for i := range span {
			span[i] = true
		}
		count, firstWithin, attempt = count-fresh, patches, -1
	}
	return topUp(r, masked, count)
}

// maskUniformly masks exactly count patches, each as likely as any other.
func maskUniformly(r *rand.Rand, patches, count int) []bool {
	return topUp(r, make([]bool, patches), count)
}

func topUp(r *rand.Rand, masked []bool, count int) []bool {
	for count > 0 {
		if patch := r.IntN(len(masked)); !masked[patch] {
			masked[patch] = true
			count--
		}
	}
	return masked
}

func countTrue(flags []bool) (count int) {
	for _, flag := range flags {
		if flag {
			count++
		}
	}
	return count
}
