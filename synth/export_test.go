package synth

import (
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/synth/internal/glyph"
)

// Capitals is for tests.
var Capitals = capitals

// LabelLine gives a page the words of the line last drawn, and returns the ink of all their glyphs
// and how much of that the line's marks hold.
func (c *Compositor) LabelLine(p *page.Page) (whole, marked int) {
	sum := func(cover []uint8) (ink int) {
		for _, level := range cover {
			ink += int(level)
		}
		return ink
	}
	for i := range c.pieces {
		piece := &c.pieces[i]
		ink := testenv.Must(c.inkOf(piece, piece.strike))
		ink.Y0, ink.Y1 = 0, lineHeight
		if i == 0 || piece.spaced {
			p.Words = append(p.Words, page.Word{Letters: []page.Letter{{Ink: ink}}})
		}
		word := &p.Words[len(p.Words)-1]
		word.Text, word.Box = word.Text+c.Text[piece.Start:piece.End], word.Box.Union(ink)
		for _, g := range c.glyphs[piece.first:piece.last] {
			_, phase := glyph.Locate(piece.x + glyph.Fixed(g.X)*piece.strike.Unit)
			whole += sum(piece.strike.Known(g.ID)[phase].Cover)
		}
	}
	for _, mark := range c.marks {
		marked += sum(mark.Cover)
	}
	p.Lines = append(p.Lines, page.Line{Text: page.JoinWords(p.Words), RightToLeft: c.rtl})
	return whole, marked
}
