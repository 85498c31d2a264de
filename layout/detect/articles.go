package detect

import "slices"

// isHeadline reports whether a block ends in type that is larger than the page's, and is not tall.
func (s *sheet) isHeadline(b *block) bool {
	const tallest = 30 // type sizes: three lines of the largest, with a deck
	if len(b.letters) == 0 || b.height() > s.px(tallest) {
		return false
	}
	var heights []weighted
	for _, letter := range b.letters {
		heights = append(heights, weighted{letter.height(), letter.area()})
	}
	return byWeight(heights, narrowGaps) >= s.px(mostlyLarge)
}

// byArticles changes an order so that the columns under a headline follow it, before anything else does.
func (s *sheet) byArticles(order []int, blocks []*block, boxes []box) (ordered []int) {
	const none = -1
	heads := slices.Repeat([]int{none}, len(blocks))
	for _, i := range order { // what lies above a block comes before it
		above := none
		for j, b := range boxes {
			if s.stacked(b, boxes[i]) && b.centreY() < boxes[i].y0 && (above == none || b.y1 > boxes[above].y1) {
				above = j
			}
		}
		if above == none || boxes[i].width() > boxes[above].width()+s.px(2*ragged) {
			continue
		}
		between := box{boxes[i].x0, boxes[above].y1, boxes[i].x1, boxes[i].y0}
		parts := func(rule box) bool { return rule.touches(between) && rule.width() > boxes[i].width()+s.px(2*ragged) }
		narrower := boxes[i].width() < boxes[above].width()-s.px(narrowestColumn)
		switch {
		case slices.ContainsFunc(s.across, parts):
		case narrower && s.isHeadline(blocks[above]):
			heads[i] = above
		case !narrower && !s.isHeadline(blocks[i]):
			heads[i] = heads[above]
		}
	}
	for n, head := range order[:max(len(order)-1, 0)] { // its first column follows a headline anyway
		for i := range heads {
			if heads[i] == head && heads[order[n+1]] != head {
				heads[i] = none
			}
		}
	}
	var read func(i int)
	read = func(i int) {
		ordered = append(ordered, i)
		for _, j := range order {
			if heads[j] == i {
				read(j)
			}
		}
	}
	for _, i := range order {
		if heads[i] == none {
			read(i)
		}
	}
	return ordered
}
