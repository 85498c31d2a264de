package detect

import "foxing/internal/quantile"

const (
	// The levels between paperShare and brightShare span about one deviation of the paper's grain, with or without type on it.
	brightShare = 0.975
	// markShare is the quantile of a tile's levels that a single word reaches.
	markShare = 0.01
	// grainDepth is how many such spans below the paper's level the grain ends. Its darkest hundredth starts at three.
	grainDepth = 4
	// mostlyBare is the share of bare tiles from which their grain outweighs the type in a page's histogram.
	mostlyBare = 0.75
)

// bareTiles says which tiles of a nearly empty page hold nothing but grain, and how many levels
// below the paper's that reaches. On a fuller page, or a wholly empty one, none is singled out.
func bareTiles(tiles []histogram) (bare []bool, depth int) {
	papers, spans := make([]int, len(tiles)), make([]int, len(tiles))
	for i := range tiles {
		papers[i] = quantile.Bin(tiles[i][:], paperShare)
		spans[i] = quantile.Bin(tiles[i][:], brightShare) - papers[i]
	}
	depth = grainDepth*(quantile.Median(spans)+1) + leastContrast/2 // a span is rounded, perhaps down
	bare, count := make([]bool, len(tiles)), 0
	for i := range tiles {
		if bare[i] = papers[i]-quantile.Bin(tiles[i][:], markShare) < depth; bare[i] {
			count++
		}
	}
	if float64(count) < mostlyBare*float64(len(tiles)) || count == len(tiles) {
		clear(bare)
	}
	return bare, depth
}
