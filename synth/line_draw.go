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
	strike *glyph.Strike
	key    uint64 // all else that decides its pixels
	phases [glyph.Phases]struct {
		columns     []uint8
		left, right int32 // of the ink, from the glyph's origin
	}
}

// sidewaysKey packs the glyph's id, its rise, whether it is a mark, and the piece's baseline and joining.
func sidewaysKey(g *glyph.Glyph, ofPiece uint64) uint64 {
	return uint64(g.ID) | uint64(uint32(g.Y))<<16 | uint64(uint32(g.Advance|-g.Advance)>>31)<<48 | ofPiece<<49
}

// DrawLine draws the line last fitted on grey pixels that lie column after column, 16 in
// each, so that a glyph is one run of bytes. It returns the column after the ink, or 0 if there is
// none. A letter too tall for the line moves down, so that it keeps its accent.
func (c *Compositor) DrawLine(columns []uint8, baseline int) (right int, err error) {
	if c.sideways == nil {
		c.sideways = new([sidewaysSlots]sidewaysGlyph)
	}
	c.marks = c.marks[:0]
	for i := range c.pieces {
		end, err := c.markPiece(&c.pieces[i], len(columns), baseline)
		if err != nil {
			return 0, err
		}
		right = max(right, int(end))
	}
	pixel.Stamp(columns, lineHeight, c.marks)
	return min(right, len(columns)/lineHeight), nil
}

// markPiece lists a piece's marks on a line of so many bytes, and returns the column after its ink.
func (c *Compositor) markPiece(p *piece, size, baseline int) (right int32, err error) {
	ofPiece := uint64(baseline) << 1
	if p.joined {
		ofPiece++
	}
	glyphs := c.glyphs[p.first:p.last]
	for i := range glyphs {
		g := &glyphs[i]
		s, key := &c.sideways[(uint32(g.ID)+uint32(g.Y))%sidewaysSlots], sidewaysKey(g, ofPiece)
		if s.strike != p.strike || s.key != key {
			if *s, err = c.turnSideways(p, g, baseline); err != nil {
				return 0, err
			}
			s.key = key
		}
		x, phase := glyph.Locate(p.x + glyph.Fixed(g.X)*p.strike.Unit)
		ink := &s.phases[phase]
		cover, offset := ink.columns, int(x+ink.left)*lineHeight
		if len(cover) == 0 {
			continue
		}
		if right = max(right, x+ink.right); offset < 0 || offset+len(cover) > size {
			cover = cover[:min(max(size-offset, 0), len(cover))]
			if cover, offset = cover[min(max(-offset, 0), len(cover)):], max(offset, 0); len(cover) == 0 {
				continue
			}
		}
		c.marks = append(c.marks, pixel.Mark{Cover: cover, Offset: offset})
	}
	return right, nil
}

// turnSideways makes new covers, since marks may still point to those that it replaces.
func (c *Compositor) turnSideways(p *piece, g *glyph.Glyph, baseline int) (turned sidewaysGlyph, err error) {
	bitmaps, err := p.strike.Bitmaps(g.ID, &c.rasteriser)
	if err != nil {
		return turned, err
	}
	turned.strike, baseline = p.strike, baseline-(glyph.Fixed(g.Y)*p.strike.Unit).Round()
	for phase := range bitmaps {
		b, ink := &bitmaps[phase], &turned.phases[phase]
		width, height, top := int32(b.Width), int32(b.Height), int32(baseline)+int32(b.Top)
		if top < 0 && !p.joined && g.Advance != 0 {
			top = max(top, min(0, lineHeight-height))
		}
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
