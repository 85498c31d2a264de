package detect

import (
	"cmp"
	"slices"
)

// weighted is a value that counts for more or less in a quantile.
type weighted struct{ value, weight int }

// quantile returns the value below which that share of the weight lies, or 0 if there are none.
func quantile(values []weighted, share float64) int {
	slices.SortFunc(values, func(a, b weighted) int { return cmp.Compare(a.value, b.value) })
	total, sum := 0, 0
	for _, v := range values {
		total += v.weight
	}
	for _, v := range values {
		if sum += v.weight; float64(sum) >= share*float64(total) {
			return v.value
		}
	}
	return 0
}

// median returns the middle value, or 0 if there are none. It sorts them.
func median(values []int) int {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}
