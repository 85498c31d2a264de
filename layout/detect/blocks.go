package detect

import (
	"cmp"
	"slices"
)

// block is the text between two gutters, from where one of them starts to where one ends.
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
func (s *sheet) blocks() (blocks []*block) {
	if len(s.letters) == 0 {
		return nil
	}
	gutters, step := s.gutters(), s.px(1)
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
