package synth

import (
	"encoding/binary"
	"math/bits"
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
	floor := func(x, y int32) { // the next line may come no nearer than a row below, and a column aside
		for i := range c.floor[x : x+3] {
			c.floor[int(x)+i] = max(c.floor[int(x)+i], y+2)
		}
	}
	if earlier {
		solidOnPage(p, near, floor)
	} else {
		c.solidInk(p.Width, above.before, line.before, near, floor)
	}
	var rows int32
	c.solidInk(p.Width, line.before, c.save(p), near, func(x, y int32) { rows = max(rows, c.floor[x+1]-y) })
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
	start, end := int(rows.Y0+1)*width, int(rows.Y1)*width
	for _, mark := range c.marks[from.marks:to.marks] {
		height := len(mark.Cover) / pixel.StampWidth
		if mark.Offset >= end || mark.Offset+height*width < start {
			continue
		}
		x, top := int32(mark.Offset%width), int32(mark.Offset/width)
		for y := max(top, rows.Y0); y < min(top+int32(height), rows.Y1); y++ {
			row := mark.Cover[(y-top)*pixel.StampWidth:][:pixel.StampWidth]
			for half := range int32(2) {
				for found := solidBytes(row[8*half:]); found != 0; found &= found - 1 {
					visit(x+8*half+int32(bits.TrailingZeros64(found)/8), y)
				}
			}
		}
	}
	for _, edge := range c.edges[from.edges:to.edges] {
		edge.bitmap.Rows(edge.ink.Intersect(rows), edge.box.X0, edge.box.Y0, func(x, y int32, cover []uint8) {
			for i, ink := range cover {
				if ink >= solid {
					visit(x+int32(i), y)
				}
			}
		})
	}
}

// solidBytes sets the top bit of each of eight covers that is solid, which is each with one of its two top bits.
func solidBytes(cover []uint8) uint64 {
	eight := binary.LittleEndian.Uint64(cover)
	return (eight | eight<<1) & 0x8080808080808080
}
