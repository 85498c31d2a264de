package detect

import (
	"slices"

	"foxing/internal/quantile"
)

// Lengths in type sizes.
const (
	indent        = 0.9 // the least that opens a paragraph
	margin        = 0.4 // around a region, for the dots and dashes that are not counted as letters
	leading       = 3.0 // the most white space that two paragraphs share
	apart         = 4.0 // a gap this wide parts the items of a masthead or running head
	deepestIndent = 8.0 // a line that starts later is centred, or a signature
	shortBy       = 2.0 // a line that ends so much sooner than the next closes a paragraph
	widestPitch   = 3.5 // from line to line; in a block of a few scattered lines, more is white space
	shredWidth    = 4.0 // narrower than a word
	edgeZone      = 2.0 // printers leave at least so much margin
)

// paragraphs splits the blocks, which are in reading order.
func (s *sheet) paragraphs(blocks []*block, rightToLeft bool) (regions []box) {
	var widths []weighted
	for _, b := range blocks {
		widths = append(widths, weighted{b.width(), len(b.letters)})
	}
	column := byWeight(widths, half)
	for i, b := range blocks {
		spanning := 2*b.width() > 3*column // nearer to two columns than to one
		boxes := s.paragraphsOf(b, spanning, i == 0, rightToLeft)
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

// isShred reports whether a region is a narrow strip at the very edge: a tear, or the binding.
func (s *sheet) isShred(region box) bool {
	return region.width() < s.px(shredWidth) && s.tilt.nearEdge(region, s.px(edgeZone))
}

// split groups lines into paragraphs: at white space, at a rule or picture, at an indent, and
// where the size of the type changes.
func (s *sheet) split(lines []line, rightToLeft bool) (groups [][]line) {
	var pitches []int
	for i := 1; i < len(lines); i++ {
		pitches = append(pitches, lines[i].middle-lines[i-1].middle)
	}
	pitch := min(quantile.Median(pitches), s.px(widestPitch))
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
		// Half a line more than the usual step, with two thirds of a letter's height white.
		spaced := 2*between.height() > 3*pitch && l.y0-above.y1 > min(l.size, above.size)*2/3
		parted := l.y0 >= above.y1 && (slices.ContainsFunc(s.across, between.holds) || slices.ContainsFunc(s.pictures, between.holds))
		fromAbove, _ := inset(l, above)
		_, aboveShort := inset(above, l)
		indented := fromAbove >= s.px(indent) && fromAbove < s.px(deepestIndent) && aboveShort >= s.px(shortBy)
		if i+1 < len(lines) { // a hanging indent goes on in the next line; a paragraph's does not
			fromBelow, short := inset(l, lines[i+1])
			indented = fromBelow >= s.px(indent) && fromBelow < s.px(deepestIndent) &&
				(fromAbove >= s.px(indent) && short < s.px(indent) || aboveShort >= s.px(shortBy) && short < s.px(deepestIndent))
		}
		resized := max(l.size, above.size) > 2*min(l.size, above.size) && l.y0 > above.middle
		besideCapital := above.y1 > l.middle // a drop capital indents the lines beside it
		if spaced || parted || indented && !besideCapital || resized {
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
		looseSpace := 5 * max(b.height(), right.height()) / 2 // wideGap, for large type
		if b.x0-right.x1 > max(s.px(apart), looseSpace) {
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
