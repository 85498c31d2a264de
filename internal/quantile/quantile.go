// Package quantile finds the value below which a share of some values lies.
package quantile

import (
	"cmp"
	"slices"
)

// Bin returns the bin in which a histogram reaches a share of its sum, or 0 if it is empty.
func Bin[T int | int32 | float64](counts []T, share float64) int {
	var total, sum T
	for _, count := range counts {
		total += count
	}
	for bin, count := range counts {
		sum += count
		if float64(sum) >= share*float64(total) {
			return bin
		}
	}
	return 0
}

// Of sorts the values, and returns the one that lies a share of the way from the least to the
// greatest, or just short of that. It returns zero if there are none.
func Of[T cmp.Ordered](values []T, share float64) T {
	return sortedAt(values, int(share*float64(len(values)-1)))
}

// Median sorts the values, and returns the middle one or the greater of the two there. It returns
// zero if there are none.
func Median[T cmp.Ordered](values []T) T { return sortedAt(values, len(values)/2) }

func sortedAt[T cmp.Ordered](values []T, place int) (value T) {
	if len(values) == 0 {
		return value
	}
	slices.Sort(values)
	return values[place]
}
