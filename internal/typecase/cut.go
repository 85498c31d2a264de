package typecase

import (
	"math"
	"strings"

	"foxing/internal/pixel"
	"foxing/internal/quantile"
	"foxing/page"
)

// cut returns the impression without its neighbours, or nil where the page has no contrast.
func (m impression) cut(grey page.Image, room spacing) *cell {
	c, w := new(cell), m.word
	foot := page.Point{X: (w.feet[m.first].X + w.feet[m.last].X) / 2, Y: (w.feet[m.first].Y + w.feet[m.last].Y) / 2}
	var counts [256]int
	for y := range cellHeight {
		for x := range cellWidth {
			across, down := float32(x-middle)+0.5, float32(y-baseline)+0.5
			at := page.Point{X: foot.X + across*w.along.X - down*w.along.Y, Y: foot.Y + across*w.along.Y + down*w.along.X}
			grey.Sample(c[y*cellWidth+x:][:1], at)
			counts[c[y*cellWidth+x]]++
		}
	}
	const leastContrast = 16
	ink, paper := quantile.Bin(counts[:], 0.03), quantile.Bin(counts[:], 0.75)
	if paper-ink < leastContrast {
		return nil
	}
	pixel.Ramp(c[:], c[:], uint8(paper), 0, -255/float64(paper-ink))
	half := w.offset(m.first, m.last) / 2
	left := c.seam(middle-half+w.boundary(room, m.first, 0), m.first > 0 && overhangs(w.chars[m.first-1]) && isShort(w.chars[m.first]))
	right := c.seam(middle+half+w.boundary(room, m.last, 1), overhangs(w.chars[m.last]))
	for y := range cellHeight {
		clear(c.row(y)[:left[y]])
		clear(c.row(y)[right[y]+1:])
	}
	return c
}

// overhangs reports whether a letter's head reaches over its neighbour.
func overhangs(r rune) bool { return r == 'f' || r == 'ſ' }

func isShort(r rune) bool { return strings.ContainsRune("acegmnopqrsuvwxyz.,", r) }

// boundary returns how far from its middle a letter should end on a side: 0 is the left.
func (w *word) boundary(room spacing, place, side int) float32 {
	const beyondTheWord = 0.15 * band
	way := 2*side - 1
	own, next := room[w.chars[place]].sides[side], place+way
	if next < 0 || next == len(w.chars) {
		return float32(way) * (own + beyondTheWord)
	}
	return w.offset(place, next) * own / max(own+room[w.chars[next]].sides[1-side], 1)
}

// seam returns for each row the column of the path from top to bottom that crosses least ink, and
// stays near a column. Above and below the small letters it is freer, and it bends round an overhang.
func (c *cell) seam(near float32, overhang bool) (path [cellHeight]int) {
	const (
		reach             = band / 2
		turn              = 12        // ink that a step aside is worth
		strayIn, strayOut = 0.9, 0.05 // and the square of a pixel's distance, within the band and beyond it
	)
	first := min(max(int(near)-reach, 0), cellWidth-1)
	last := min(max(int(near)+reach+reach/2, first), cellWidth-1)
	var cost [cellHeight + 1][cellWidth]float32
	best := func(y, x int) (from int, least float32) {
		least = math.MaxFloat32
		for to := max(x-2, first); to <= min(x+2, last); to++ {
			if total := cost[y][to] + turn*float32((to-x)*(to-x)); total < least {
				from, least = to, total
			}
		}
		return from, least
	}
	for y := range cellHeight {
		stray, near := float32(strayOut), near
		if above := baseline - band - y; overhang && above > 0 {
			stray, near = strayIn, near+min(1.5*float32(above), reach)
		}
		if y >= baseline-band && y < baseline {
			stray = strayIn
		}
		for x := first; x <= last; x++ {
			_, above := best(y, x)
			off := float32(x) + 0.5 - near
			cost[y+1][x] = above + float32(c[y*cellWidth+x]) + stray*off*off
		}
	}
	x := first
	for other := first; other <= last; other++ {
		if cost[cellHeight][other] < cost[cellHeight][x] {
			x = other
		}
	}
	for y := cellHeight - 1; y >= 0; y-- {
		path[y] = x
		x, _ = best(y, x)
	}
	return path
}
