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
	// dense is the least evidence in each row of a gutter that is only likely: that of a plain gap.
	dense = 0.7
)

// drift is how many type sizes a gutter may stray from its seed, on a page that is curled or badly levelled.
const drift = 4.0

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
		if traces == 0 {
			break
		}
		traces--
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
	return f.dropNarrow(f.joinTorn(gutters))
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
// The step is -1 for up and +1 for down.
func (f *field) trace(path []int, x, y, step int) {
	const unreached = -1e6
	reach := f.px(drift) / f.dx
	low := max(x-reach, 0)
	width := min(x+reach+1, f.columns) - low
	rows := y
	if step > 0 {
		rows = f.rows - 1 - y
	}
	// scores holds the best sum on the way to each square of the latest row, and moves where each way came from.
	scores, next := slices.Repeat([]float32{unreached}, width), make([]float32, width)
	scores[x-low] = 0
	moves := make([]int8, rows*width)
	for n := range rows {
		first := (y+(n+1)*step)*f.columns + low
		for i := range width {
			best, move := bestBefore(scores, i)
			if f.cover[first+i] >= written {
				best -= collision
			} else {
				best += f.evidence[first+i]
			}
			next[i], moves[n*width+i] = best, move
		}
		scores, next = next, scores
	}
	i := slices.Index(scores, slices.Max(scores))
	for n := rows - 1; n >= 0; n-- {
		path[y+(n+1)*step] = low + i
		i += int(moves[n*width+i])
	}
	path[y] = x
}

// bestBefore returns the best score with which square i can be entered, and from which side.
func bestBefore(scores []float32, i int) (best float32, move int8) {
	best = scores[i]
	if i > 0 && scores[i-1]-swerve > best {
		best, move = scores[i-1]-swerve, -1
	}
	if i+1 < len(scores) && scores[i+1]-swerve > best {
		best, move = scores[i+1]-swerve, +1
	}
	return best, move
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
	switch {
	case g.evidence < likely,
		g.evidence < sure && g.evidence < dense*float32(counted),
		!inLineWithCertain && f.isRiver(g, path, top, bottom, counted),
		g.evidence < certain && !f.partsLines(g),
		!f.trim(g):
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
