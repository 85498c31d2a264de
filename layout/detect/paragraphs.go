package detect

import (
	"cmp"
	"slices"

	"foxing/internal/quantile"
	"foxing/layout"
	"foxing/page"
)

// Lengths in type sizes.
const (
	indent        = 0.9 // the least that opens a paragraph
	margin        = 0.6 // around a region, for the dots and dashes that are not counted as letters
	leading       = 3.0 // the most white space that two paragraphs share
	apart         = 4.0 // a gap this wide parts the items of a masthead or running head
	deepestIndent = 8.0 // a line that starts later is centred, or a signature
	shortBy       = 2.0 // a line that ends so much sooner than the next closes a paragraph
	widestPitch   = 3.5 // from line to line; in a block of a few scattered lines, more is white space
	shredWidth    = 4.0 // narrower than a word
	edgeZone      = 2.0 // printers leave at least so much margin
)

// paragraphs splits the blocks, and returns the regions of text in reading order.
func (s *sheet) paragraphs(blocks []*block, rightToLeft bool) []*region {
	var widths []weighted
	for _, b := range blocks {
		widths = append(widths, weighted{b.width(), len(b.letters)})
	}
	var heights []weighted
	for i := 0; i < len(s.letters); i += len(s.letters)/tiltSample + 1 {
		heights = append(heights, weighted{s.letters[i].height(), s.letters[i].width()})
	}
	s.letterHeight = byWeight(heights, half)
	usual := byWeight(widths, half)
	var columns []column
	for i, b := range s.inOrder(blocks, rightToLeft) {
		spanning := 2*b.width() > 3*usual // nearer to two columns than to one
		own := s.paragraphsOf(b, spanning, i == 0 && !s.isInset, rightToLeft)
		for i := 1; i < len(own); i++ { // neighbours share the space between their lines
			above, below := own[i-1], own[i]
			if above.y1-below.y0 <= 2*s.px(margin) && above.grown(0, s.px(leading)).touches(below.box) && above.y0 < below.y0 {
				middle := (above.y1 + below.y0 + s.step()) / 2 / s.step() * s.step()
				above.y1, below.y0 = middle, middle
			}
		}
		var regions []*region
		slices.SortStableFunc(b.insets, func(m, n *inset) int { return cmp.Compare(m.y0, n.y0) })
		for _, n := range b.insets {
			for len(own) > 0 && own[0].y1 < n.centreY() {
				regions, own = append(regions, own[0]), own[1:]
			}
			regions = append(regions, n.regions(rightToLeft)...)
		}
		columns = append(columns, column{b.box, append(regions, own...)})
	}
	return s.byStories(columns, rightToLeft)
}

// paragraphsOf splits one block. One that spans columns, as a masthead does, may hold items side
// by side; so may the first line of the page.
func (s *sheet) paragraphsOf(b *block, spanning, first, rightToLeft bool) (regions []*region) {
	lines := s.lines(b.letters)
	left, right := measure(lines)
	for i, group := range s.split(lines, rightToLeft) {
		items := [][]blob{lettersOf(group)}
		if spanning || first && i == 0 && len(group) == 1 {
			items = s.items(items[0], rightToLeft)
		}
		for _, item := range items {
			r := &region{box: around(item), role: s.roleOf(group, left, right), letters: make([]box, len(item))}
			for i := range item {
				r.letters[i] = item[i].box
			}
			if len(items) == 1 && r.role == page.Paragraph {
				first, last := group[0], group[len(group)-1]
				indent, short := first.x0-left, right-last.x1
				if rightToLeft {
					indent, short = right-first.x1, last.x0-left
				}
				r.startsFlush = indent < s.px(smallLetter)
				r.endsFull = short < s.px(1) && 4*last.width() > 3*(right-left) // and so no signature
			}
			if !spanning && len(items) == 1 { // so that a heading or a short line keeps its column's scale in a crop
				r.x0, r.x1 = min(r.x0, left), max(r.x1, right)
			}
			if s.isText(item) && !s.isShred(r.box) && !s.isLooseStroke(item) {
				r.box = b.clip(r.grown(s.px(margin), s.px(margin))).union(around(item))
				regions = append(regions, r)
			}
		}
	}
	if !spanning {
		return regions
	}
	boxes, ordered := make([]box, len(regions)), make([]*region, len(regions))
	for i, r := range regions {
		boxes[i] = r.box
	}
	for i, n := range s.orderAmongRules(boxes, rightToLeft) {
		ordered[i] = regions[n]
	}
	return ordered
}

// isLooseStroke reports whether blobs form no word and lie by a picture.
func (s *sheet) isLooseStroke(blobs []blob) bool {
	if !slices.ContainsFunc(s.pictures, around(blobs).grown(s.px(2), s.px(fringe)).touches) {
		return false
	}
	return !slices.ContainsFunc(blobs, func(b blob) bool { return b.inRow || b.hemmed })
}

// isShred reports whether a region is a narrow strip at the very edge: a tear, or the binding.
func (s *sheet) isShred(region box) bool {
	return region.width() < s.px(shredWidth) && s.nearEdge(region, s.px(edgeZone))
}

// split groups lines into paragraphs: at white space, at a rule or picture, at an indent, and
// where the size of the type changes.
func (s *sheet) split(lines []line, rightToLeft bool) (groups [][]line) {
	var pitches []int
	for i := 1; i < len(lines); i++ {
		pitches = append(pitches, lines[i].middle-lines[i-1].middle)
	}
	pitch := min(quantile.Median(pitches), s.px(widestPitch))
	// shortOf returns how much later than b line a starts, and how much sooner it ends.
	shortOf := func(a, b line) (start, end int) {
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
		fromAbove, _ := shortOf(l, above)
		_, aboveShort := shortOf(above, l)
		indented := fromAbove >= s.px(indent) && fromAbove < s.px(deepestIndent) && aboveShort >= s.px(shortBy)
		if i+1 < len(lines) { // a hanging indent goes on in the next line; a paragraph's does not
			fromBelow, short := shortOf(l, lines[i+1])
			indented = fromBelow >= s.px(indent) && fromBelow < s.px(deepestIndent) &&
				(fromAbove >= s.px(indent) && short < s.px(indent) || aboveShort >= s.px(shortBy) && short < s.px(deepestIndent))
		}
		resized := max(l.size, above.size) > 2*min(l.size, above.size) && l.y0 > above.middle
		besideCapital := above.y1 > l.middle // a drop capital indents the lines beside it
		parted = parted || slices.ContainsFunc(s.insets, func(n *inset) bool { return between.holds(n.box) || n.endsBetween(above, l) })
		if spaced || parted || indented && !besideCapital || resized {
			groups, start = append(groups, lines[start:i]), i
		}
	}
	if start < len(lines) {
		groups = append(groups, lines[start:])
	}
	return groups
}

// items splits letters from side to side: at wide gaps, and at narrower ones where the size of the type leaps.
func (s *sheet) items(letters []blob, rightToLeft bool) (items [][]blob) {
	slices.SortStableFunc(letters, byLeft)
	sizeNear := func(side []blob, x int) int {
		var heights []weighted
		for _, b := range side {
			if max(b.x0-x, x-b.x1) < s.px(narrowestColumn) {
				heights = append(heights, weighted{b.height(), b.area()})
			}
		}
		return byWeight(heights, half)
	}
	start, reached := 0, letters[0].x1
	for i, b := range letters {
		if gap := b.x0 - reached; gap > s.px(1) {
			left, right := sizeNear(letters[start:i], reached), sizeNear(letters[i:], b.x0)
			low, high := min(left, right), max(left, right)
			if gap > max(s.px(apart), 5*low/2) && (gap > high || 2*low < high) || high > 3*low && gap > 3*low/2 { // wideGap, for large type
				items, start = append(items, letters[start:i]), i
			}
		}
		reached = max(reached, b.x1)
	}
	items = append(items, letters[start:])
	if rightToLeft {
		slices.Reverse(items)
	}
	return items
}

// closesParagraph reports whether a rule is a thin one in the white between two paragraphs of a column. It then belongs to them.
func (s *sheet) closesParagraph(rule box, regions []*region) bool {
	return !slices.ContainsFunc(s.bars, rule.holds) && slices.ContainsFunc(regions, func(r *region) bool {
		return r.kind == layout.Text && r.grown(0, 1).holds(rule) && rule.width() < r.width()+s.px(2*ragged)
	})
}
