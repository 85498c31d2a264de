package detect

import (
	"cmp"
	"slices"
)

// block is the text between two gutters, from where one of them starts to where one ends.
type block struct {
	box
	letters     []blob
	insets      []*inset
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

// room returns the block's box, widened to its gutters.
func (b *block) room() box {
	room := b.box
	if b.left != nil {
		room.x0 = b.left.at(b.centreY())
	}
	if b.right != nil {
		room.x1 = b.right.at(b.centreY())
	}
	return room
}

// blocks gives every letter to the gutters on its left and right.
func (s *sheet) blocks() (blocks []*block) {
	if len(s.letters)+len(s.insets) == 0 {
		return nil
	}
	gutters, step := s.gutters(), s.px(1)
	rows := make([][]int, s.height/step+1)
	for row := range rows {
		y := row * step
		passing := slices.DeleteFunc(slices.Clone(gutters), func(g *gutter) bool { return !g.passes(y) })
		slices.SortStableFunc(passing, func(a, b *gutter) int { return cmp.Compare(a.at(y), b.at(y)) })
		var left *gutter
		for _, right := range append(passing, nil) {
			above := rows[max(row-1, 0)]
			if i := slices.IndexFunc(above, func(i int) bool { return blocks[i].left == left && blocks[i].right == right }); i >= 0 {
				rows[row] = append(rows[row], above[i])
			} else {
				blocks = append(blocks, &block{left: left, right: right})
				rows[row] = append(rows[row], len(blocks)-1)
			}
			left = right
		}
	}
	blockOf := func(letter blob) int {
		y := letter.centreY()
		row := rows[y/step]
		return row[slices.IndexFunc(row, func(i int) bool { return blocks[i].right == nil || letter.centreX() < blocks[i].right.at(y) })]
	}
	for i, letters := range grouped(s.letters, len(blocks), blockOf) {
		blocks[i].box, blocks[i].letters = around(letters), letters
	}
	for _, n := range s.insets {
		b := blocks[blockOf(blob{box: n.box})]
		b.box, b.insets = b.union(n.box), append(b.insets, n)
	}
	return slices.DeleteFunc(blocks, func(b *block) bool { return b.area() == 0 })
}
