package detect

import (
	"cmp"
	"slices"
)

// ragged is how many type sizes the edges of blocks and rules in one column may differ, as indents do.
const ragged = 3

// inOrder sorts blocks for reading.
func (s *sheet) inOrder(blocks []*block, rightToLeft bool) (ordered []*block) {
	var boxes []box
	for _, b := range blocks {
		boxes = append(boxes, b.box)
		if s.isHeadline(b) {
			boxes[len(boxes)-1] = b.room()
		}
	}
	order := s.orderAmongRules(boxes, rightToLeft)
	if len(blocks) <= mostOrdered {
		order = s.byArticles(order, blocks, boxes)
	}
	for _, i := range order {
		ordered = append(ordered, blocks[i])
	}
	return ordered
}

// orderAmongRules is order, where a horizontal rule outside the boxes parts the sections above and below it.
func (s *sheet) orderAmongRules(boxes []box, rightToLeft bool) []int {
	all := slices.Clone(boxes)
	for _, rule := range s.across {
		within := func(b box) bool {
			return b.grown(s.px(ragged), 0).holds(rule) && b.width()+s.px(2*ragged) > rule.width()
		}
		if rule.width() > s.px(narrowestColumn) && !slices.ContainsFunc(boxes, within) {
			all = append(all, rule)
		}
	}
	return slices.DeleteFunc(s.order(all, rightToLeft), func(i int) bool { return i >= len(boxes) })
}

// mostOrdered bounds the cubic cost of ordering. No printed page has so many blocks; noise can.
const mostOrdered = 600

// order returns the indices of boxes in reading order, by two rules due to Breuel: a box comes before
// those below it, and before those to its right unless something that spans both lies between them.
func (s *sheet) order(boxes []box, rightToLeft bool) (ordered []int) {
	fromTop := make([]int, len(boxes))
	for i := range fromTop {
		fromTop[i] = i
	}
	slices.SortStableFunc(fromTop, func(i, j int) int { return cmp.Compare(boxes[i].y0, boxes[j].y0) })
	if len(boxes) > mostOrdered {
		return fromTop
	}
	stacked := s.stacked
	precedes := func(a, b box) bool {
		if stacked(a, b) {
			return a.centreY() < b.centreY()
		}
		if (a.centreX() > b.centreX()) != rightToLeft {
			return false
		}
		return a.centreY() < b.y1 || !slices.ContainsFunc(boxes, func(c box) bool {
			return b.centreY() < c.centreY() && c.centreY() < a.centreY() && stacked(a, c) && stacked(b, c)
		})
	}
	waiting, followers := make([]int, len(boxes)), make([][]int, len(boxes))
	for i, a := range fromTop {
		for j, b := range fromTop {
			if i != j && precedes(boxes[a], boxes[b]) {
				followers[i], waiting[j] = append(followers[i], j), waiting[j]+1
			}
		}
	}
	for range boxes {
		// The rules can form a cycle, so the next box is the highest of those that wait least.
		next := slices.Index(waiting, slices.Min(waiting))
		waiting[next] = 2 * len(boxes) // more than its leaders can count down
		for _, j := range followers[next] {
			waiting[j]--
		}
		ordered = append(ordered, fromTop[next])
	}
	return ordered
}

// stacked reports whether two boxes share a column.
func (s *sheet) stacked(a, b box) bool {
	least := min(a.width(), b.width()) / 2
	if sideBySide := 2*a.overlapY(b) > min(a.height(), b.height()); !sideBySide { // those overlap where a column bends or is torn
		least = min(least, s.px(ragged))
	}
	return a.overlapX(b) > least
}
