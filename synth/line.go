package synth

import (
	"cmp"
	"fmt"

	"foxing/synth/fonts"
	"foxing/synth/internal/glyph"
)

// Line is text for one line without labels, as on a strip. Lengths are pixels.
type Line struct {
	Text string
	Face *fonts.Face
	// Em is the true size, the same for every face, unlike a [Paragraph]'s.
	Em float64
	// The line starts at Left, in either direction of writing, and ends before Right.
	Left, Right int
	// Source, if set, is the text that Text was made from. It decides the direction of writing.
	Source string
}

// Fit tells how much of a [Line] fits.
type Fit struct {
	End  int // the first byte of the text left over, or its length
	Next int // where a word would start that followed after a space
}

// FitLine shapes as many words as fit, and keeps them for [Compositor.DrawLine].
func (c *Compositor) FitLine(line Line) (Fit, error) {
	clear(c.pieces) // or they would keep dropped fonts alive
	if line.Face == nil || !(line.Em >= minSize && line.Em <= maxSize) {
		return Fit{}, fmt.Errorf("a line needs a face and a size from %d to %d", minSize, maxSize)
	}
	font, err := glyph.Load(line.Face)
	if err != nil {
		return Fit{}, err
	}
	c.Paragraph = Paragraph{Text: line.Text, Face: line.Face, Size: line.Em, Left: line.Left, trueSize: true}
	c.strike, c.rtl, c.marked = c.strikeOf(font, line.Em), startsRightToLeft(cmp.Or(line.Source, line.Text)), false
	start, measure := c.skipSpace(0), c.startLine(line.Right)
	end, err := c.fillLine(start, measure)
	if err != nil || len(c.pieces) == 0 {
		return Fit{len(line.Text), line.Left}, err
	}
	if err := c.arrange(Span{start, end}, measure, false); err != nil {
		return Fit{}, err
	}
	first, last := c.pieces[0].x, glyph.Fixed(0)
	for i := range c.pieces {
		first, last = min(first, c.pieces[i].x), max(last, c.pieces[i].x+c.pieces[i].width)
	}
	shift := first - glyph.Fixed(line.Left)*glyph.Pixel // text from right to left was set against Right
	for i := range c.pieces {
		c.pieces[i].x -= shift
	}
	if c.skipSpace(end) == len(line.Text) {
		end = len(line.Text)
	}
	return Fit{end, (last - shift + c.strike.Space).Round()}, nil
}

// strikeOf returns a font at a size, in the sense that the text in hand gives to sizes.
func (c *Compositor) strikeOf(font *glyph.Font, size float64) *glyph.Strike {
	if c.trueSize {
		size /= font.Evenness()
	}
	return font.Strike(size)
}
