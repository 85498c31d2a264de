package synth

import "foxing/synth/internal/glyph"

// LineInk calls each with every glyph of the line last drawn: the byte of the text that it stands
// for, and the columns from left up to right that its ink takes.
func (c *Compositor) LineInk(each func(at int, left, right int32)) {
	for i := range c.pieces {
		p := &c.pieces[i]
		for _, g := range c.glyphs[p.first:p.last] {
			bitmaps, _ := p.strike.Bitmaps(g.ID, &c.rasteriser) // which drawing has got before
			x, phase := glyph.Locate(p.x + glyph.Fixed(g.X)*p.strike.Unit)
			if b := &bitmaps[phase]; b.Width > 0 {
				each(p.Start+int(g.At), x+int32(b.Left), x+int32(b.Left)+int32(b.Width))
			}
		}
	}
}
