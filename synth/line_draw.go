package synth

import (
	"foxing/internal/pixel"
	"foxing/page"
	"foxing/synth/internal/glyph"
)

// lineHeight is the number of rows on which a [Line] is drawn, and also [pixel.StampWidth].
const lineHeight = page.PatchSide

const (
	sidewaysSlots = 1 << 12
	// Covers are padded to a multiple of this many columns. Most are then equally long, so that the
	// processor foresees where each ends.
	columnStep = 8
)

// A sidewaysGlyph is a glyph at its height in a line, stored column after column.
type sidewaysGlyph struct {
	// What decides its pixels.
	strike *glyph.Strike
	pose   pose
	rise   int32
	id     uint16

	cut    bool // the top or the bottom of the line runs through it
	phases [glyph.Phases]struct {
		columns     []uint8
		left, right int32 // of the ink, from the glyph's origin
	}
}

// A pose is how a glyph stands in a line.
type pose struct {
	baseline int8
	singly   bool // a letter that is too tall moves down by itself
}

// DrawLine draws the line last fitted on grey pixels that lie column after column, 16 in each, so
// that a glyph is one run of bytes. It returns the column after the ink, or 0 if there is none.
// Text that the top or the bottom would cut is moved, and made lower if need be.
func (c *Compositor) DrawLine(columns []uint8, baseline int) (right int, err error) {
	if c.sideways == nil {
		c.sideways = new([sidewaysSlots]sidewaysGlyph)
	}
	right, cut, err := c.markLine(len(columns), baseline)
	if err != nil {
		return 0, err
	}
	if cut {
		if err := c.fitHeights(baseline); err != nil {
			return 0, err
		}
		if right, _, err = c.markLine(len(columns), baseline); err != nil {
			return 0, err
		}
	}
	pixel.Stamp(columns, lineHeight, c.marks)
	return min(right, len(columns)/lineHeight), nil
}

// markLine lists the marks of the line on so many bytes. It returns the column after the ink, and
// whether any piece is too tall.
func (c *Compositor) markLine(size, baseline int) (right int, cut bool, err error) {
	c.marks = c.marks[:0]
	for i := range c.pieces {
		p := &c.pieces[i]
		end, err := c.markPiece(p, size, baseline)
		if err != nil {
			return 0, false, err
		}
		right, cut = max(right, int(end)), cut || p.tooTall
	}
	return right, cut, nil
}

func (c *Compositor) markPiece(p *piece, size, usualBaseline int) (right int32, err error) {
	baseline, singly := int8(usualBaseline)+p.sink, p.alphabetic() && !p.fitted
	glyphs := c.glyphs[p.first:p.last]
	for i := range glyphs {
		g := &glyphs[i]
		stance := pose{baseline, singly && g.Advance != 0}
		s := &c.sideways[(uint32(g.ID)+uint32(g.Y))%sidewaysSlots]
		if s.strike != p.strike || s.id != g.ID || s.rise != g.Y || s.pose != stance {
			if *s, err = c.turnSideways(p.strike, g, stance); err != nil {
				return 0, err
			}
		}
		if s.cut {
			p.tooTall = true
		}
		x, phase := glyph.Locate(p.x + glyph.Fixed(g.X)*p.strike.Unit)
		ink := &s.phases[phase]
		mark := pixel.Mark{Cover: ink.columns, Offset: int(x+ink.left) * lineHeight}
		if mark.Offset < 0 || mark.Offset+len(mark.Cover) > size {
			mark = clipped(mark, size)
		}
		if len(mark.Cover) > 0 {
			c.marks, right = append(c.marks, mark), max(right, x+ink.right)
		}
	}
	return right, nil
}

// clipped returns the part of a mark that lies on so many bytes.
func clipped(mark pixel.Mark, size int) pixel.Mark {
	from, to := max(mark.Offset, 0), min(mark.Offset+len(mark.Cover), size)
	if from >= to {
		return pixel.Mark{}
	}
	return pixel.Mark{Cover: mark.Cover[from-mark.Offset : to-mark.Offset], Offset: from}
}

// turnSideways makes new covers, since marks may still point to those that it replaces.
func (c *Compositor) turnSideways(strike *glyph.Strike, g *glyph.Glyph, stance pose) (sidewaysGlyph, error) {
	bitmaps, err := strike.Bitmaps(g.ID, &c.rasteriser)
	if err != nil {
		return sidewaysGlyph{}, err
	}
	turned := sidewaysGlyph{strike: strike, pose: stance, rise: g.Y, id: g.ID}
	baseline := int32(int(stance.baseline) - (glyph.Fixed(g.Y) * strike.Rise).Round())
	for phase := range bitmaps {
		b, ink := &bitmaps[phase], &turned.phases[phase]
		width, height, top := int32(b.Width), int32(b.Height), baseline+int32(b.Top)
		if top < 0 && stance.singly {
			top = 0
		}
		turned.cut = turned.cut || height > 0 && (top < 0 || top+height > lineHeight)
		ink.left, ink.right = int32(b.Left), int32(b.Left)+width
		ink.columns = make([]uint8, (width+columnStep-1)/columnStep*columnStep*lineHeight)
		b.Rows(page.Box{X1: width, Y0: max(top, 0), Y1: min(top+height, lineHeight)}, 0, top, func(x, y int32, cover []uint8) {
			for i, level := range cover {
				ink.columns[(int(x)+i)*lineHeight+int(y)] = level
			}
		})
	}
	return turned, nil
}
