package detect

import (
	"slices"

	"foxing/internal/pixel"
	"foxing/page"
)

// enoughLetters is about three lines: too little to turn a page on.
const enoughLetters = 150

// sidewaysGain is how much better the lines must run down the page. Tables and columns of figures line up both ways.
const sidewaysGain = 1.5

// Lengths in type sizes.
const (
	shortLine = 6.0 // a line that lacks this much is no full one
	ascender  = 0.2 // more than round letters overshoot
)

// liesSideways reports whether the letters form lines much better down the page than across it.
func liesSideways(letters []blob, size float64, width, height int, across float64) bool {
	if len(letters) < enoughLetters {
		return false
	}
	turned := make([]blob, len(letters))
	for i, b := range letters {
		turned[i].box = b.transposed()
	}
	down := lineSharpness(turned, size, height, width)
	return down(bestSlope(down, 0, maxSkew, 2*skewStep, 1)) > sidewaysGain*lineSharpness(letters, size, width, height)(across)
}

// upsideDown reports whether two signs agree that the page stands on its head: most scripts have
// more ascenders than descenders, and short lines start at the margin. Either alone can mislead,
// the first in Greek and the second in a page of figures. A page that lay sideways has no
// presumption in its favour, so the stronger sign decides.
func (s *sheet) upsideDown(blocks []*block, rightToLeft, laySideways bool) bool {
	var ascenders, descenders, flushLeft, flushRight int
	for _, b := range blocks {
		lines := s.lines(b.letters)
		left, right := measure(lines)
		for _, l := range lines {
			switch start, end := l.x0-left, right-l.x1; {
			case start < s.px(1) && end > s.px(shortLine):
				flushLeft++
			case end < s.px(1) && start > s.px(shortLine):
				flushRight++
			}
		}
		up, down := s.extenders(lines)
		ascenders, descenders = ascenders+up, descenders+down
	}
	if rightToLeft {
		flushLeft, flushRight = flushRight, flushLeft
	}
	if laySideways {
		return (descenders+1)*(flushRight+1) > (ascenders+1)*(flushLeft+1)
	}
	lettersHang, linesEndFlush := 2*descenders > 3*ascenders, flushRight > 2*flushLeft+1 // each by a clear margin
	return len(s.letters) >= enoughLetters && lettersHang && linesEndFlush
}

// extenders counts the neighbours that agree at one end and differ at the other.
func (s *sheet) extenders(lines []line) (ascenders, descenders int) {
	for _, l := range lines {
		slices.SortStableFunc(l.letters, byLeft)
		for i := 1; i < len(l.letters); i++ {
			top, foot := abs(l.letters[i].y0-l.letters[i-1].y0), abs(l.letters[i].y1-l.letters[i-1].y1)
			if top > s.px(ascender) && 3*foot < top {
				ascenders++
			} else if foot > s.px(ascender) && 3*top < foot {
				descenders++
			}
		}
	}
	return ascenders, descenders
}

// turned returns a page after one, two or three quarter turns clockwise.
func turned(im page.Image, quarters int) page.Image {
	return pixel.Turned(im, [...]int{1: pixel.QuarterTurn, pixel.HalfTurn, pixel.ThreeQuarterTurn}[quarters])
}

// unturned returns where a point of a page that was given those turns lay before, on a page of that size.
func unturned(p page.Point, quarters int, width, height float32) page.Point {
	return [...]page.Point{p, {X: p.Y, Y: height - p.X}, {X: width - p.X, Y: height - p.Y}, {X: width - p.Y, Y: p.X}}[quarters]
}
