package detect

import (
	"cmp"
	"slices"
)

// Amounts of evidence. A line of text that a clear gutter passes gives about 2.
const (
	certain   = 36.0 // needs no further test
	sure      = 12.0 // is worth tracing
	likely    = 4.0  // is enough in line with a sure one
	collision = 1.0  // the cost of passing through a row of text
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

// surroundings returns the area that far to either side of a gutter.
func (g *gutter) surroundings(reach int) box {
	x := g.at((g.top + g.bottom()) / 2)
	return box{x - reach, g.top, x + reach, g.bottom()}
}

// seed is a straight, unbroken stretch of evidence.
type seed struct {
	x, top, bottom int
	evidence       float32
}

// gutters traces each seed, strongest first, from the head of the page to its foot, and keeps the
// stretches that part columns.
func (s *sheet) gutters() (gutters []*gutter) {
	f := s.field()
	// A trace costs the page's height, so this many keep the cost linear. Only noise has more seeds.
	traces := s.width / s.px(1)
	for _, seed := range f.seeds() {
		var remaining float32
		for y := seed.top; y < seed.bottom; y++ {
			remaining += f.evidence[y*f.columns+seed.x]
		}
		if remaining < sure {
			continue // the same gutter as an earlier seed's
		}
		if traces--; traces < 0 {
			break
		}
		middle := (seed.top + seed.bottom) / 2
		path := make([]int, f.rows)
		f.trace(path, seed.x, middle, -1)
		f.trace(path, seed.x, middle, +1)
		path = smoothed(path)
		for _, span := range f.stretches(path, seed) {
			if g := f.claim(path, span[0], span[1], seed.evidence >= certain); g != nil {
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
				best -= collision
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

// claim makes a gutter of a stretch that has enough evidence, and uses that evidence up.
func (f *field) claim(path []int, top, bottom int, inLineWithCertain bool) *gutter {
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
	if !inLineWithCertain && f.isRiver(g, path, top, bottom, counted) || g.evidence < certain && !f.partsLines(g) {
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
