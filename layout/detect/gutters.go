package detect

import (
	"cmp"
	"slices"
)

// Amounts of evidence. A line of text that a clear gutter passes gives about 2.
const (
	sure      = 12.0 // makes a gutter by itself
	likely    = 4.0  // is enough in line with a sure one
	collision = 2.0  // the cost of passing through a row of text
	swerve    = 0.7  // the cost of moving one square aside
)

// gutter is a path down the page between two columns.
type gutter struct {
	top, rowHeight int   // in pixels
	x              []int // in pixels, for each row from top on
	evidence       float32
}

func (g *gutter) bottom() int       { return g.top + len(g.x)*g.rowHeight }
func (g *gutter) passes(y int) bool { return g.top <= y && y < g.bottom() }
func (g *gutter) at(y int) int      { return g.x[min(max((y-g.top)/g.rowHeight, 0), len(g.x)-1)] }

// seed is a straight, unbroken stretch of evidence.
type seed struct {
	x, top, bottom int
	evidence       float32
}

// gutters traces each seed, strongest first, from the head of the page to its foot, and keeps the
// stretches that part columns.
func (s *sheet) gutters() (gutters []*gutter) {
	f := s.field()
	for _, seed := range f.seeds() {
		var remaining float32
		for y := seed.top; y < seed.bottom; y++ {
			remaining += f.evidence[y*f.columns+seed.x]
		}
		if remaining < sure {
			continue // the same gutter as an earlier seed's
		}
		middle := (seed.top + seed.bottom) / 2
		path := make([]int, f.rows)
		f.trace(path, seed.x, middle, -1)
		f.trace(path, seed.x, middle, +1)
		path = smoothed(path)
		for _, span := range f.stretches(path, seed) {
			if g := f.claim(path, span[0], span[1]); g != nil {
				gutters = append(gutters, g)
			}
		}
	}
	return f.dropNarrow(gutters)
}

func (f *field) seeds() (seeds []seed) {
	open := make([]seed, f.columns)
	for y := 0; y <= f.rows; y++ {
		for x := range open {
			if at := y*f.columns + x; y == f.rows || f.cover[at] >= written {
				if open[x].evidence >= sure {
					seeds = append(seeds, open[x])
				}
				open[x].evidence = 0
			} else if evidence := f.evidence[at]; evidence != 0 {
				if open[x].evidence <= 0 {
					open[x] = seed{x: x, top: y}
				}
				open[x].bottom, open[x].evidence = y+1, open[x].evidence+evidence
			}
		}
	}
	slices.SortStableFunc(seeds, func(a, b seed) int { return cmp.Compare(b.evidence, a.evidence) })
	return seeds
}

// trace finds the best path from a square to the head or foot of the page, by dynamic programming.
func (f *field) trace(path []int, x, y, step int) {
	reach := f.px(4) / f.dx
	low, high := max(x-reach, 0), min(x+reach+1, f.columns)
	scores, next := make([]float32, high-low), make([]float32, high-low)
	for i := range scores {
		scores[i] = -1e6
	}
	scores[x-low] = 0
	var moves []int8
	last := y
	for row := y + step; 0 <= row && row < f.rows; row, last = row+step, row {
		for i := range scores {
			best, move := scores[i], 0
			for _, aside := range [...]int{-1, 1} {
				if j := i + aside; 0 <= j && j < len(scores) && scores[j]-swerve > best {
					best, move = scores[j]-swerve, aside
				}
			}
			if at := row*f.columns + low + i; f.cover[at] >= written {
				best -= collision / 2
			} else {
				best += f.evidence[at]
			}
			next[i], moves = best, append(moves, int8(move))
		}
		scores, next = next, scores
	}
	i := slices.Index(scores, slices.Max(scores))
	for row := last; row != y; row -= step {
		path[row], moves = low+i, moves[:len(moves)-len(scores)]
		i += int(moves[:cap(moves)][len(moves)+i])
	}
	path[y] = x
}

// smoothed takes out the swerves by which a path slips through the word spaces of a spanning line.
func smoothed(path []int) []int {
	const reach = 10 // rows
	smooth, window := make([]int, len(path)), make([]int, 0, 2*reach+1)
	for y := range path {
		smooth[y] = median(append(window, path[max(y-reach, 0):min(y+reach+1, len(path))]...))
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
			if all = append(all, weighted{widths[y], 1}); from.top <= y && y < from.bottom {
				seeded = append(seeded, weighted{widths[y], 1})
			}
		}
	}
	narrow := min(quantile(seeded, 0.15), 2*quantile(all, 0.15))
	for y := range met {
		if met[y] == free && 5*widths[y] < 3*narrow {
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
	const tallest, context = 4, 8 // rows
	if bottom-top > tallest || top == 0 || bottom == f.rows {
		return false
	}
	blot := f.isBlot(path, top, bottom)
	for _, from := range []int{top - context, bottom} {
		blocked, evidence := 0, float32(0)
		for y := max(from, 0); y < min(from+context, f.rows); y++ {
			switch evidence += f.evidence[y*f.columns+path[y]]; met[y] {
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
	return blot || !f.open(path, top-1) && !f.open(path, bottom)
}

// isBlot reports whether what blocks a path is shorter than a word.
func (f *field) isBlot(path []int, top, bottom int) bool {
	reach := f.px(2) / f.dx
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

// open reports whether a row is white for some way on both sides of the path.
func (f *field) open(path []int, y int) bool {
	left, right := gap(f.row(y), path[y])
	reach := f.px(8) / f.dx
	return f.cover[y*f.columns+path[y]] == free && (left == 0 || path[y]-left > reach) && (right == f.columns || right-path[y] > reach)
}

// partsLines reports whether several lines come near a gutter on each side. A wide space in one
// large line gives as much evidence, but is no gutter.
func (f *field) partsLines(g *gutter) bool {
	var left, right []blob
	x := g.at((g.top + g.bottom()) / 2)
	f.nearby.each(box{x, g.top, x, g.bottom()}.grown(f.px(widestGutter/2), 0), func(_ int, b blob) {
		if b.centreX() < g.at(b.centreY()) {
			left = append(left, b)
		} else {
			right = append(right, b)
		}
	})
	lefts, rights := len(f.lines(left)), len(f.lines(right))
	return min(lefts, rights) >= 2 || max(lefts, rights) >= 4
}

// claim makes a gutter of a stretch that has enough evidence, and uses that evidence up.
func (f *field) claim(path []int, top, bottom int) *gutter {
	g := &gutter{top: top * f.dy, rowHeight: f.dy}
	counted := 0
	for y := top; y < bottom; y++ {
		if evidence := f.evidence[y*f.columns+path[y]]; evidence != 0 {
			g.evidence += evidence
			counted++
		}
		g.x = append(g.x, path[y]*f.dx+f.dx/2)
	}
	if g.evidence < likely || g.evidence < sure && g.evidence < 0.7*float32(counted) {
		return nil
	}
	if g.evidence < 3*sure && !f.partsLines(g) {
		return nil
	}
	for y := top; y < bottom; y++ {
		if f.cover[y*f.columns+path[y]] < written {
			left, right := gap(f.row(y), path[y])
			reach := f.px(narrowestColumn) / f.dx // beyond this may be another gutter, across an empty line
			clear(f.evidence[y*f.columns:][max(left, path[y]-reach):min(right, path[y]+reach)])
		}
	}
	return g
}
