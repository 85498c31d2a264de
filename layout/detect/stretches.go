package detect

import (
	"slices"

	"foxing/internal/quantile"
)

// Lengths in type sizes, to either side of a path.
const (
	shortWord = 2.0 // a blot covers at most a third of what is so near
	setOff    = 8.0 // so much white above or below marks a heading
)

// gutterWidth is the quantile of the gaps along a path that is its gutter's own width. Short lines widen most.
const gutterWidth = 0.15

// smoothed takes out the swerves by which a path slips through the word spaces of a spanning line.
func smoothed(path []int) []int {
	const reach = 10 // rows, which outnumber those of a headline
	smooth, window := make([]int, len(path)), make([]int, 0, 2*reach+1)
	for y := range path {
		smooth[y] = quantile.Median(append(window, path[max(y-reach, 0):min(y+reach+1, len(path))]...))
	}
	return smooth
}

// obstacles returns what a path meets in each row. A gap much narrower than the gutter is a word
// space, and counts as written on.
func (f *field) obstacles(path []int, from seed) []cover {
	met, widths := make([]cover, f.rows), make([]int, f.rows)
	var all, seeded []weighted
	for y, x := range path {
		left, right := gap(f.row(y), x)
		met[y], widths[y] = f.row(y)[x], right-left
		if met[y] == free && slices.Contains(f.row(y)[left:right], ruled) {
			met[y] = ruled
		}
		if f.evidence[y*f.columns+x] > 0 {
			all = append(all, weighted{widths[y], 1})
			if from.top <= y && y < from.bottom {
				seeded = append(seeded, weighted{widths[y], 1})
			}
		}
	}
	narrow := min(byWeight(seeded, gutterWidth), 2*byWeight(all, gutterWidth))
	for y := range met {
		muchNarrower := 5*widths[y] < 3*narrow
		if met[y] == free && muchNarrower {
			met[y] = written
		}
	}
	return met
}

// stretches returns the ranges of rows between the things that truly span a path.
func (f *field) stretches(path []int, from seed) (spans [][2]int) {
	met, start := f.obstacles(path, from), 0
	for y := 0; y < f.rows; y++ {
		end, worst := y, free
		for ; end < f.rows && met[end] >= written; end++ {
			worst = max(worst, met[end])
		}
		if worst == barred || worst == written && !f.blemish(path, met, y, end) {
			spans, start = append(spans, [2]int{start, y}), end
		}
		y = end
	}
	return append(spans, [2]int{start, f.rows})
}

// blemish reports whether what blocks a path is only a blot or a stray letter: it is short, the
// gutter is plain both above and below it, and no white space sets it off as a heading.
func (f *field) blemish(path []int, met []cover, top, bottom int) bool {
	const tallest, context = 4, 8 // rows: two lines of type, and four
	if bottom-top > tallest || top == 0 || bottom == f.rows {
		return false
	}
	place := box{path[top] * f.dx, top * f.dy, path[top] * f.dx, bottom * f.dy}
	if left, right := f.wings(place, place, f.px(setOff), f.px(smallLetter)); min(left.low, right.low) >= f.px(largerType) {
		return false
	}
	blot := f.isBlot(path, top, bottom)
	for _, from := range []int{top - context, bottom} {
		blocked, evidence := 0, float32(0)
		for y := max(from, 0); y < min(from+context, f.rows); y++ {
			evidence += f.evidence[y*f.columns+path[y]]
			switch met[y] {
			case barred:
				return false
			case written:
				blocked++
			default:
			}
		}
		if blocked > context/3 || !blot && evidence < 1 {
			return false
		}
	}
	return blot || !f.isOpen(path[top-1], top-1) && !f.isOpen(path[bottom], bottom)
}

// isBlot reports whether what blocks a path is shorter than a word.
func (f *field) isBlot(path []int, top, bottom int) bool {
	reach := f.px(shortWord) / f.dx
	for y := top; y < bottom; y++ {
		covered := 0
		for x := max(path[y]-reach, 0); x < min(path[y]+reach, f.columns); x++ {
			if f.cover[y*f.columns+x] >= written {
				covered++
			}
		}
		if covered > reach*2/3 {
			return false
		}
	}
	return true
}

// isOpen reports whether a row is white for some way on both sides of a square.
func (f *field) isOpen(x, y int) bool {
	left, right := gap(f.row(y), x)
	reach := f.px(setOff) / f.dx
	return f.row(y)[x] == free && (left == 0 || x-left > reach) && (right == f.columns || right-x > reach)
}
