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

// Rectangles masks exactly count patches with random rectangles that do not overlap. The last one
// is filled row by row only as far as needed, since the graph's shapes are fixed.
func Rectangles(r *rand.Rand, grid page.Grid, count int) []bool {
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
