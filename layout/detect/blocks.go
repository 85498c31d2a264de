package detect

import (
	"cmp"
	"slices"
)

// block is the text between two gutters, from where one of them starts to where one ends. A
// horizontal rule or a picture is a block with no letters, as it too bears on the order.
type block struct {
	box
	letters     []blob
	left, right *gutter // nil at the margins
}

// clip keeps a region of the block from reaching over its gutters.
func (b *block) clip(region box) box {
	top, bottom := max(region.y0, b.y0), min(region.y1, b.y1)-1
	if b.left != nil {
		region.x0 = max(region.x0, min(b.left.at(top), b.left.at(region.centreY()), b.left.at(bottom)))
	}
	if b.right != nil {
		region.x1 = min(region.x1, max(b.right.at(top), b.right.at(region.centreY()), b.right.at(bottom)))
	}
	return region
}

// blocks gives every letter to the gutters on its left and right.
func (s *sheet) blocks(gutters []*gutter) (blocks []*block) {
	step := s.px(1)
	rows := make([][]*block, s.height/step+1)
	for row := range rows {
		y := row * step
		passing := slices.DeleteFunc(slices.Clone(gutters), func(g *gutter) bool { return !g.passes(y) })
		slices.SortStableFunc(passing, func(a, b *gutter) int { return cmp.Compare(a.at(y), b.at(y)) })
		var left *gutter
		for _, right := range append(passing, nil) {
			above := rows[max(row-1, 0)]
			if i := slices.IndexFunc(above, func(b *block) bool { return b.left == left && b.right == right }); i >= 0 {
				rows[row] = append(rows[row], above[i])
			} else {
				blocks = append(blocks, &block{left: left, right: right})
				rows[row] = append(rows[row], blocks[len(blocks)-1])
			}
			left = right
		}
	}
	for _, letter := range s.letters {
		y := letter.centreY()
		b := rows[y/step][slices.IndexFunc(rows[y/step], func(b *block) bool { return b.right == nil || letter.centreX() < b.right.at(y) })]
		b.box, b.letters = b.union(letter.box), append(b.letters, letter)
	}
	return slices.DeleteFunc(blocks, func(b *block) bool { return len(b.letters) == 0 })
}

// inOrder sorts blocks for reading, after Breuel's two rules ("High performance document layout
// analysis", 2003): a block comes before those below it, and before those to its right unless
// something that spans both lies between them.
func (s *sheet) inOrder(blocks []*block, rightToLeft bool) (ordered []*block) {
	for _, rule := range s.across {
		if !slices.ContainsFunc(blocks, func(b *block) bool {
			return b.letters != nil && b.grown(s.px(3), 0).holds(rule) && b.width()+s.px(6) > rule.width()
		}) {
			blocks = append(blocks, &block{box: rule})
		}
	}
	stacked := func(a, b *block) bool { return a.overlapX(b.box) > min(s.px(3), a.width()/2, b.width()/2) }
	precedes := func(a, b *block) bool {
		if stacked(a, b) {
			return a.centreY() < b.centreY()
		}
		if a.centreX() > b.centreX() != rightToLeft {
			return false
		}
		return a.centreY() < b.y1 || !slices.ContainsFunc(blocks, func(c *block) bool {
			return c != a && c != b && b.centreY() < c.centreY() && c.centreY() < a.centreY() && stacked(a, c) && stacked(b, c)
		})
	}
	slices.SortStableFunc(blocks, func(a, b *block) int { return cmp.Compare(a.y0, b.y0) })
	waiting, followers := make([]int, len(blocks)), make([][]int, len(blocks))
	for i, a := range blocks {
		for j, b := range blocks {
			if i != j && precedes(a, b) {
				followers[i], waiting[j] = append(followers[i], j), waiting[j]+1
			}
		}
	}
	for range blocks {
		// The rules can form a cycle, so the next block is the highest of those that wait least.
		next := slices.Index(waiting, slices.Min(waiting))
		waiting[next] = 2 * len(blocks)
		for _, j := range followers[next] {
			waiting[j]--
		}
		if blocks[next].letters != nil {
			ordered = append(ordered, blocks[next])
		}
	}
	return ordered
}
