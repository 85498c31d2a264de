package detect

import (
	"slices"
	"sort"
)

const (
	// plainLetter is the least height, in type sizes, of a letter that makes a line. Commas and quotes are lower.
	plainLetter = 0.7
	// valleyParts says that a line ends at a valley under a third of the peaks on both sides of it.
	valleyParts = 3
)

// line is a row of letters in a block.
type line struct {
	box
	letters []blob
	size    int // the height of its typical letter
	middle  int // of its typical letter
}

// adorns reports whether l is only a few small marks that reach into the other line.
func (l line) adorns(o line) bool {
	lower, few := 3*l.height() < 2*o.height(), 3*len(l.letters) < len(o.letters)
	small := 2*l.letters[0].area() < o.letters[len(o.letters)/2].area()
	return l.overlapY(o.box) > 0 && lower && few && small
}

// lines groups letters by the bands that their middles form.
func (s *sheet) lines(letters []blob) (lines []line) {
	cuts := s.lineCuts(letters)
	lines = make([]line, len(cuts)+1)
	for i, band := range grouped(letters, len(lines), func(b blob) int { return sort.SearchInts(cuts, b.levelled().centreY()) }) {
		lines[i].box, lines[i].letters = around(band), band
	}
	lines = slices.DeleteFunc(lines, func(l line) bool { return !s.isText(l.letters) })
	for i := len(lines) - 1; i > 0; i-- { // the commas and accents of display type form bands of their own
		if above, l := lines[i-1], lines[i]; above.adorns(l) || l.adorns(above) {
			lines[i-1] = line{box: above.union(l.box), letters: append(above.letters, l.letters...)}
			lines = slices.Delete(lines, i, i+1)
		}
	}
	var heights, middles []weighted
	for i, l := range lines {
		heights, middles = heights[:0], middles[:0]
		for _, b := range l.letters {
			heights, middles = append(heights, weighted{b.height(), b.width()}), append(middles, weighted{b.centreY(), b.width()})
		}
		lines[i].size, lines[i].middle = byWeight(heights, half), byWeight(middles, half)
	}
	return lines
}

// lineCuts returns the heights at which one line ends and the next begins.
func (s *sheet) lineCuts(letters []blob) (cuts []int) {
	all := around(letters)
	profile := make([]int, all.height()+1)
	for _, b := range letters {
		if b.small || b.height() >= s.px(smallLetter) {
			// Only the middle half of a letter counts, since ascenders and descenders bridge the lines.
			middle := b.levelled().grown(0, -b.height()/4).within(all)
			for y := middle.y0; y < middle.y1; y++ {
				profile[y-all.y0] += b.width()
			}
		}
	}
	peak, valley := 0, 0
	for y, n := range profile {
		switch {
		case valleyParts*profile[valley] < min(peak, n):
			floor := valley
			for floor+1 < y && profile[floor+1] == profile[valley] {
				floor++
			}
			cuts, peak, valley = append(cuts, all.y0+(valley+floor+1)/2), n, y
		case n >= peak:
			peak, valley = n, y
		case n < profile[valley]:
			valley = y
		}
	}
	return cuts
}

// measure returns where the full lines start and end.
func measure(lines []line) (left, right int) {
	var starts, ends []weighted
	for _, l := range lines {
		starts, ends = append(starts, weighted{l.x0, l.width()}), append(ends, weighted{l.x1, l.width()})
	}
	return byWeight(starts, 1-fullLines), byWeight(ends, fullLines)
}

func lettersOf(lines []line) []blob {
	rows := make([][]blob, len(lines))
	for i, l := range lines {
		rows[i] = l.letters
	}
	return slices.Concat(rows...)
}

// isText reports whether letters are more than dirt.
func (s *sheet) isText(letters []blob) bool {
	return slices.ContainsFunc(letters, func(b blob) bool { return b.small || !s.slim(b) && b.height() >= s.px(plainLetter) })
}
