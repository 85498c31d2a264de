package detect

import (
	"cmp"
	"slices"
)

// block is the text between two gutters, from where one of them starts to where one ends. A
// horizontal rule or a picture is a block with no letters, as it too bears on the order.
type block struct {
	box
	letters []blob
}

// blocks gives every letter to the gutters on its left and right.
func (s *sheet) blocks(gutters []*gutter) (blocks []*block) {
	type cell struct {
		left, right *gutter
		block       *block
	}
	step := s.px(1)
	rows := make([][]cell, s.height/step+1)
	for row := range rows {
		y := row * step
		var passing []*gutter
		for _, g := range gutters {
			if g.passes(y) {
				passing = append(passing, g)
			}
		}
		slices.SortStableFunc(passing, func(a, b *gutter) int { return cmp.Compare(a.at(y), b.at(y)) })
		var left *gutter
		for _, right := range append(passing, nil) {
			c := cell{left: left, right: right}
			for _, above := range rows[max(row-1, 0)] {
				if above.left == left && above.right == right {
					c.block = above.block
				}
			}
			if c.block == nil {
				c.block = new(block)
				blocks = append(blocks, c.block)
			}
			rows[row], left = append(rows[row], c), right
		}
	}
	for _, b := range s.letters {
		y := b.centreY()
		for _, c := range rows[y/step] {
			if c.right != nil && b.centreX() >= c.right.at(y) {
				continue
			}
			if c.left != nil {
				b.x0 = max(b.x0, c.left.at(y))
			}
			if c.right != nil {
				b.x1 = min(b.x1, c.right.at(y))
			}
			c.block.box, c.block.letters = c.block.union(b.box), append(c.block.letters, b)
			break
		}
	}
	return slices.DeleteFunc(blocks, func(b *block) bool { return len(b.letters) == 0 })
}

// inOrder sorts blocks for reading, after Breuel's two rules ("High performance document layout
// analysis", 2003): a block comes before those below it, and before those to its right unless
// something that spans both lies between them.
func (s *sheet) inOrder(blocks []*block, rightToLeft bool) (ordered []*block) {
	for _, rule := range s.across {
		if !slices.ContainsFunc(blocks, func(b *block) bool { return b.letters != nil && b.grown(s.px(3), 0).holds(rule) && b.width()+s.px(6) > rule.width() }) {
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
