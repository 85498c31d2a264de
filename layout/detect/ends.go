package detect

import (
	"cmp"
	"slices"

	"foxing/internal/quantile"
)

// A path often slips through the word space of a caption or a heading at a gutter's end, since the
// white around such a line is evidence too.

// crossing is the two letters between which a gutter passes a line.
type crossing struct{ left, right box }

func (c crossing) gap() int { return c.right.x0 - c.left.x1 }

func (f *field) crossings(g *gutter) (all []crossing) {
	f.nearby.each(g.surroundings(f.px(drift+apart)), func(_ int, b blob) {
		x := g.at(b.centreY())
		if b.centreX() >= x || b.x1 < x-f.px(wideGap)-b.height() || b.height() < f.px(smallLetter) {
			return
		}
		if next := f.after(b.box); next.centreX() >= x {
			all = append(all, crossing{b.box, next})
		}
	})
	slices.SortFunc(all, func(a, b crossing) int { return cmp.Or(a.left.y0-b.left.y0, b.left.x1-a.left.x1) })
	return slices.CompactFunc(all, func(a, b crossing) bool { return a.right == b.right })
}

// edges returns where the lines around a height end on a gutter's left and start on its right, or 0 where they are few.
func (f *field) edges(g *gutter, y int) (end, start int) {
	const reach, fewest = 24, 6 // rows
	var ends, starts []int
	for row := max(y/f.dy-reach, g.top/f.dy); row < min(y/f.dy+reach, g.bottom()/f.dy); row++ {
		squares, x := f.row(row), g.at(row*f.dy)/f.dx
		left, right := gap(squares, x)
		if left > 0 && squares[left-1] == written && (x-left)*f.dx < f.px(apart) {
			ends = append(ends, left*f.dx)
		}
		if right < f.columns && squares[right] == written && (right-x)*f.dx < f.px(apart) {
			starts = append(starts, right*f.dx)
		}
	}
	edge := func(places []int, share float64) int {
		if len(places) < fewest {
			return 0
		}
		return quantile.Of(places, share)
	}
	return edge(ends, fullLines), edge(starts, 1-fullLines)
}

// trim takes off the lines at either end of a gutter that it cuts at a word space, and reports whether any of it is left.
func (f *field) trim(g *gutter) bool {
	const fewLines = 3
	all := f.crossings(g)
	var gaps []int
	for _, c := range all {
		gaps = append(gaps, c.gap())
	}
	width := quantile.Of(gaps, narrowGaps)
	cuts := func(c crossing) bool {
		if _, _, isSpace := f.wordSpace(c.left, c.right); !isSpace {
			return false
		}
		end, start := f.edges(g, c.right.centreY())
		endsFlush, startsFlush := abs(c.left.x1-end) <= f.px(flush)+f.dx/2, abs(c.right.x0-start) <= f.px(flush)+f.dx/2
		if len(all) <= fewLines && g.evidence < certain {
			return true
		}
		return !endsFlush && !startsFlush || 3*c.gap() < 2*width
	}
	top, bottom := g.top, g.bottom()
	near := f.px(3 * widestPitch)
	for ; len(all) > 0 && all[0].left.y0 < top+near && cuts(all[0]); all = all[1:] {
		top = max(all[0].left.y1, all[0].right.y1)
	}
	for n := len(all) - 1; n >= 0 && all[n].left.y1 > bottom-near && cuts(all[n]); n-- {
		bottom = min(all[n].left.y0, all[n].right.y0)
	}
	first, last := max((top-g.top+f.dy-1)/f.dy, 0), min((bottom-g.top)/f.dy, len(g.x))
	if last-first < len(g.x) && last-first < f.px(2*widestPitch)/f.dy {
		return false
	}
	g.top, g.x = g.top+first*f.dy, g.x[first:last]
	return true
}
