package detect

import (
	"cmp"
	"slices"

	"foxing/internal/quantile"
)

// weighted is a value that counts for more or less.
type weighted struct{ value, weight int }

// byWeight sorts values, and returns the one below which that share of the weight lies, or 0 if there are none.
func byWeight(values []weighted, share float64) int {
	if len(values) == 0 {
		return 0
	}
	slices.SortFunc(values, func(a, b weighted) int { return cmp.Compare(a.value, b.value) })
	weights := make([]int, 0, 256) // most lists fit, and then this stays on the stack
	for _, v := range values {
		weights = append(weights, v.weight)
	}
	return values[quantile.Bin(weights, share)].value
}

// half is the share that gives the median.
const half = 0.5
