package synth

import (
	"slices"

	"foxing/internal/pixel"
	"foxing/page"
)

// solid is the least cover at which the ink of two lines may not touch. Two soft edges of less add
// up to no dark pixel.
const solid = 64

// overlap returns by how many rows a line that has just been stamped must move down, so that its
// ink is clear of the line above.
func (c *Compositor) overlap(p *page.Page, line, above lineBox) int {
	// The lines can touch only in this box.
	near := page.Box{X0: line.ink.X0 - 1, Y0: line.ink.Y0 - 1, X1: line.ink.X1 + 1, Y1: above.ink.Y1 + 1}
	earlier := above.ink.Empty() && len(p.Pix) > 0 && c.Baseline+c.Follows > 0 // the line above is on the page itself
	if earlier {
		near.Y1 = int32(c.Top + 1)
	} else if above.ink.Empty() {
		return 0
	}
	near = near.Intersect(p.Bounds())
	if near.Empty() {
		return 0
	}
	c.floor = slices.Grow(c.floor[:0], p.Width+2)[:p.Width+2]
	clear(c.floor[near.X0 : near.X1+2])
	floor := func(x, y int32) { c.floor[x+1] = max(c.floor[x+1], y+2) }
	if earlier {
		solidOnPage(p, near, floor)
	} else {
		c.solidInk(p.Width, above.before, line.before, near, floor)
	}
	var rows int32
	c.solidInk(p.Width, line.before, c.save(p), near, func(x, y int32) { rows = max(rows, slices.Max(c.floor[x:x+3])-y) })
	return int(rows)
}

func solidOnPage(p *page.Page, box page.Box, visit func(x, y int32)) {
	for y := box.Y0; y < box.Y1; y++ {
		for x, grey := range p.Row(int(y))[box.X0:box.X1] {
			if page.White-grey >= solid {
				visit(box.X0+int32(x), y)
			}
		}
	}
}

// solidInk visits the solid pixels, in some rows, of the glyphs that were stamped between two states.
func (c *Compositor) solidInk(width int, from, to state, rows page.Box, visit func(x, y int32)) {
	visitRow := func(x, y int32, cover []uint8) {
		for i, ink := range cover {
			if ink >= solid {
				visit(x+int32(i), y)
			}
		}
	}
	for _, mark := range c.marks[from.marks:to.marks] {
		height := len(mark.Cover) / pixel.StampWidth
		if mark.Offset >= int(rows.Y1)*width || mark.Offset+height*width < int(rows.Y0+1)*width {
			continue
		}
		x, top := int32(mark.Offset%width), int32(mark.Offset/width)
		for y := max(top, rows.Y0); y < min(top+int32(height), rows.Y1); y++ {
			visitRow(x, y, mark.Cover[(y-top)*pixel.StampWidth:][:pixel.StampWidth])
		}
	}
	for _, edge := range c.edges[from.edges:to.edges] {
		edge.bitmap.Rows(edge.ink.Intersect(rows), edge.box.X0, edge.box.Y0, visitRow)
	}
}
