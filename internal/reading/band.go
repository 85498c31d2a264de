package reading

import (
	"math"
	"slices"

	"foxing/page"
)

// A drift is how far a line lies below its level course, at the middles of slabs of equal width.
type drift struct {
	slab  float32
	below []int
}

func (d drift) at(x float32) float32 {
	if len(d.below) < 2 {
		return 0
	}
	place := x/d.slab - 0.5
	i := min(max(int(place), 0), len(d.below)-2)
	return float32(d.below[i]) + (place-float32(i))*float32(d.below[i+1]-d.below[i])
}

// level fills dst with the rows of a line from first on, with its drift taken out.
func (d drift) level(dst, line page.Image, first int) {
	clear(dst.Pix)
	shift := func(x int) int { return int(math.Round(float64(d.at(float32(x) + 0.5)))) }
	for from, to := 0, 0; from < line.Width; from = to {
		below := shift(from)
		for to < line.Width && shift(to) == below {
			to++
		}
		for y := max(-first-below, 0); y < min(dst.Height, line.Height-first-below); y++ {
			copy(dst.Row(y)[from:to], line.Row(first + below + y)[from:to])
		}
	}
}

// findDrift follows a line from slab to slab, outwards from its middle. It also returns the ink in
// each row of the levelled line.
func findDrift(line page.Image) (drift, []float32) {
	const slabHeights = 4 // about ten letters
	count := max(line.Width/(slabHeights*line.Height), 1)
	d := drift{slab: float32(line.Width) / float32(count), below: make([]int, count)}
	middle := count / 2
	whole := inkByRow(line, middle, count)
	top, bottom := findBand(whole, usualDensity)
	// Any further, and the top of capitals could be matched with that of small letters.
	reach := max((bottom-top)/3, 1)
	for _, step := range []int{-1, 1} {
		for i := middle + step; i >= 0 && i < count; i += step {
			slab := inkByRow(line, i, count)
			d.below[i] = bestShift(whole, slab, d.below[i-step], reach)
			for y := range whole {
				whole[y] += inkAt(slab, y+d.below[i])
			}
		}
	}
	return d, whole
}

// inkByRow adds up the ink in each row of one of so many slabs. Faint levels, such as what shows
// through from the back, do not count.
func inkByRow(line page.Image, slab, slabs int) []float32 {
	const faint = 64
	profile := make([]float32, line.Height)
	for y := range profile {
		sum := 0
		for _, ink := range line.Row(y)[slab*line.Width/slabs : (slab+1)*line.Width/slabs] {
			sum += max(int(ink)-faint, 0)
		}
		profile[y] = float32(sum)
	}
	return profile
}

func inkAt(profile []float32, y int) float32 {
	if y < 0 || y >= len(profile) {
		return 0
	}
	return profile[y]
}

// bestShift returns how far a slab lies below the whole, within reach of where its neighbour lay.
// It matches edges, and the baseline's most, since all letters share that one.
func bestShift(whole, slab []float32, near, reach int) int {
	const (
		risingShare = 0.4
		moveCost    = 0.15 // of a match, for a move by the whole reach
	)
	span := (reach + 2) / 3
	edge := func(profile []float32, y int) float32 { return inkAt(profile, y-span) - inkAt(profile, y+span) }
	best, bestMatch := near, float32(0)
	for shift := near - reach; shift <= near+reach; shift++ {
		var match float32
		for y := range whole {
			falling := edge(whole, y)
			if falling < 0 {
				falling *= risingShare
			}
			match += falling * edge(slab, y+shift)
		}
		match *= 1 - moveCost*float32(max(shift-near, near-shift))/float32(reach)
		if match > bestMatch {
			best, bestMatch = shift, match
		}
	}
	return best
}

// The share of a typical row's ink that a row of the band has at the least.
const (
	usualDensity = 0.5 // ascenders give their rows up to a third
	lightDensity = 0.2 // between the serifs of light capitals
)

// findBand returns the rows in which the ink is dense: from the top of the small letters, or in a
// line of capitals from theirs, down to the baseline.
func findBand(profile []float32, denseShare float32) (top, bottom int) {
	const gapCost = 4 // so that the band does not reach over to the next line's
	// In solid type, the ascenders and descenders of two lines leave no row bare.
	floor := min(slices.Min(profile), denseShare*typicalInk(profile))
	dense := floor + denseShare*(typicalInk(profile)-floor)
	var sum, best float32
	start := 0
	for y, ink := range profile {
		if sum <= 0 {
			sum, start = 0, y
		}
		sum += min(ink-dense, gapCost*(ink-dense))
		if sum > best {
			best, top, bottom = sum, start, y+1
		}
	}
	return top, bottom
}

// typicalInk returns the ink of a row in the band. It is taken low, or an underline would set it.
func typicalInk(profile []float32) float32 {
	const share = 0.4 // of all ink lies in rows that have less
	sorted := slices.Sorted(slices.Values(profile))
	var left float32
	for _, ink := range sorted {
		left += share * ink
	}
	for _, ink := range sorted {
		left -= ink
		if left < 0 {
			return ink
		}
	}
	return 0
}
