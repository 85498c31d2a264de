package detect

import "slices"

// line is a row of letters in a block.
type line struct {
	box
	letters []blob
	size    int // the height of its typical letter
	middle  int // of its typical letter
}

// adorns reports whether l is only a few small marks that reach into the other line.
func (l line) adorns(o line) bool {
	return l.overlapY(o.box) > 0 && 3*l.height() < 2*o.height() && 3*len(l.letters) < len(o.letters) &&
		2*l.letters[0].area() < o.letters[len(o.letters)/2].area()
}

// Lengths in type sizes.
const (
	indent  = 0.9 // the least that opens a paragraph
	margin  = 0.4 // around a region, for the dots and dashes that are not counted as letters
	leading = 3.0 // the most white space that two paragraphs share
	apart   = 4.0 // a gap this wide parts the items of a masthead or running head
)

// paragraphs splits the blocks, which are in reading order.
func (s *sheet) paragraphs(blocks []*block, rightToLeft bool) (regions []box) {
	var widths []weighted
	for _, b := range blocks {
		widths = append(widths, weighted{b.width(), len(b.letters)})
	}
	column := quantile(widths, 0.5)
	for i, b := range blocks {
		boxes := s.paragraphsOf(b, 2*b.width() > 3*column, i == 0, rightToLeft)
		for i := 1; i < len(boxes); i++ { // neighbours share the space between their lines
			above, below := &boxes[i-1], &boxes[i]
			if above.grown(0, s.px(leading)).touches(*below) && above.y0 < below.y0 && above.y1 < below.y1 {
				middle := (above.y1 + below.y0) / 2
				above.y1, below.y0 = middle, middle
			}
		}
		regions = append(regions, boxes...)
	}
	return regions
}

// paragraphsOf splits one block. One that spans columns, as a masthead does, may hold items side
// by side; so may the first line of the page.
func (s *sheet) paragraphsOf(b *block, spanning, first, rightToLeft bool) (boxes []box) {
	lines := s.lines(b.letters)
	left, right := measure(lines)
	for i, group := range s.split(lines, rightToLeft) {
		items := [][]blob{lettersOf(group)}
		if spanning || first && i == 0 && len(group) == 1 {
			items = s.items(items[0], rightToLeft)
		}
		for _, item := range items {
			region := around(item)
			if !spanning && len(items) == 1 { // so that a heading or a short line keeps its column's scale in a crop
				region.x0, region.x1 = min(region.x0, left), max(region.x1, right)
			}
			if s.isText(item) && !s.isShred(region) {
				boxes = append(boxes, b.clip(region.grown(s.px(margin), s.px(margin))))
			}
		}
	}
	if !spanning {
		return boxes
	}
	items := make([]*block, len(boxes))
	for i := range boxes {
		items[i] = &block{box: boxes[i]}
	}
	for i, item := range s.inOrder(items, rightToLeft) {
		boxes[i] = item.box
	}
	return boxes
}

// measure returns where the full lines start and end.
func measure(lines []line) (left, right int) {
	var starts, ends []weighted
	for _, l := range lines {
		starts, ends = append(starts, weighted{l.x0, l.width()}), append(ends, weighted{l.x1, l.width()})
	}
	return quantile(starts, 0.3), quantile(ends, 0.7)
}

func lettersOf(lines []line) (letters []blob) {
	for _, l := range lines {
		letters = append(letters, l.letters...)
	}
	return letters
}

// isText reports whether letters are more than dirt.
func (s *sheet) isText(letters []blob) bool {
	return slices.ContainsFunc(letters, func(b blob) bool { return !s.slim(b) && b.height() >= s.px(0.7) })
}

// isShred reports whether a region is a narrow strip at the very edge: a tear, or the binding.
func (s *sheet) isShred(region box) bool {
	return region.width() < s.px(4) && s.tilt.nearEdge(region, s.px(2))
}

// lines groups letters by the bands that their middles form.
func (s *sheet) lines(letters []blob) (lines []line) {
	all := around(letters)
	profile := make([]int, all.height()+1)
	for _, b := range letters {
		if b.height() >= s.px(0.6) {
			for y := b.y0 + b.height()/4; y < b.y1-b.height()/4; y++ {
				profile[y-all.y0] += b.width()
			}
		}
	}
	// A line ends at a valley that is less than a third of the peaks on both sides of it.
	var cuts []int
	peak, valley := 0, 0
	for y, n := range profile {
		switch {
		case 3*profile[valley] < min(peak, n):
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
	lines = make([]line, len(cuts)+1)
	for _, b := range letters {
		i, _ := slices.BinarySearch(cuts, b.centreY())
		lines[i].box, lines[i].letters = lines[i].union(b.box), append(lines[i].letters, b)
	}
	lines = slices.DeleteFunc(lines, func(l line) bool { return !s.isText(l.letters) })
	for i := len(lines) - 1; i > 0; i-- { // the commas and accents of display type form bands of their own
		if above, l := lines[i-1], lines[i]; above.adorns(l) || l.adorns(above) {
			lines[i-1] = line{box: above.union(l.box), letters: append(above.letters, l.letters...)}
			lines = slices.Delete(lines, i, i+1)
		}
	}
	for i, l := range lines {
		var heights, middles []weighted
		for _, b := range l.letters {
			heights, middles = append(heights, weighted{b.height(), b.width()}), append(middles, weighted{b.centreY(), b.width()})
		}
		lines[i].size, lines[i].middle = quantile(heights, 0.5), quantile(middles, 0.5)
	}
	return lines
}

// split groups lines into paragraphs: at white space, at a rule or picture, at an indent, and
// where the size of the type changes.
func (s *sheet) split(lines []line, rightToLeft bool) (groups [][]line) {
	var pitches []int
	for i := 1; i < len(lines); i++ {
		pitches = append(pitches, lines[i].middle-lines[i-1].middle)
	}
	pitch := min(median(pitches), s.px(3.5))
	// inset returns how much later than b line a starts, and how much sooner it ends.
	inset := func(a, b line) (start, end int) {
		if rightToLeft {
			return b.x1 - a.x1, a.x0 - b.x0
		}
		return a.x0 - b.x0, b.x1 - a.x1
	}
	start := 0
	for i := 1; i < len(lines); i++ {
		above, l := lines[i-1], lines[i]
		between := box{min(above.x0, l.x0), above.middle, max(above.x1, l.x1), l.middle}
		spaced := 2*between.height() > 3*pitch && l.y0-above.y1 > min(l.size, above.size)*2/3
		parted := l.y0 >= above.y1 && (slices.ContainsFunc(s.across, between.holds) || slices.ContainsFunc(s.pictures, between.holds))
		fromAbove, _ := inset(l, above)
		_, aboveShort := inset(above, l)
		indented := fromAbove >= s.px(indent) && fromAbove < s.px(8) && aboveShort >= s.px(2)
		if i+1 < len(lines) { // a hanging indent goes on in the next line; a paragraph's does not
			fromBelow, short := inset(l, lines[i+1])
			indented = fromBelow >= s.px(indent) && fromBelow < s.px(8) &&
				(fromAbove >= s.px(indent) && short < s.px(indent) || aboveShort >= s.px(2) && short < s.px(8))
		}
		resized := max(l.size, above.size) > 2*min(l.size, above.size) && l.y0 > above.middle
		if spaced || parted || indented || resized {
			groups, start = append(groups, lines[start:i]), i
		}
	}
	if start < len(lines) {
		groups = append(groups, lines[start:])
	}
	return groups
}

// items splits letters at wide gaps from side to side.
func (s *sheet) items(letters []blob, rightToLeft bool) (items [][]blob) {
	slices.SortStableFunc(letters, byLeft)
	start, right := 0, letters[0]
	for i, b := range letters {
		if b.x0-right.x1 > max(s.px(apart), 5*max(b.height(), right.height())/2) {
			items, start = append(items, letters[start:i]), i
		}
		if b.x1 > right.x1 {
			right = b
		}
	}
	items = append(items, letters[start:])
	if rightToLeft {
		slices.Reverse(items)
	}
	return items
}
