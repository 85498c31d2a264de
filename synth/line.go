package synth

import (
	"fmt"
	"strings"

	"foxing/page"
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
	// Letters may overhang those, but their ink stays between the columns LeftEdge and RightEdge.
	LeftEdge, RightEdge int
	Direction           Direction
}

// Fit tells how much of a [Line] fits.
type Fit struct {
	End  int    // the first byte of the text left over, or its length
	Next int    // where a word would start that followed after a space
	Text string // what shows of the text that fits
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
	c.strike, c.rtl, c.marked = c.strikeOf(font, line.Em), line.Direction.reversed(line.Text), false
	c.sawInvisible = false
	for measure := c.startLine(line.Right); ; {
		fit, inkEnd, err := c.fitWithin(line, measure)
		overflow := glyph.Fixed(inkEnd-line.RightEdge) * glyph.Pixel
		if err != nil || overflow <= 0 || measure <= 0 {
			return fit, err
		}
		measure = min(measure, glyph.Fixed(fit.Next-line.Left)*glyph.Pixel-c.strike.Space) - overflow
	}
}

// fitWithin sets as many words as fit a measure, and returns the column after their ink too.
func (c *Compositor) fitWithin(line Line, measure glyph.Fixed) (fit Fit, inkEnd int, err error) {
	start := c.skipSpace(0)
	end, err := c.fillLine(start, measure)
	if err != nil || len(c.pieces) == 0 {
		return Fit{End: len(line.Text), Next: line.Left}, 0, err
	}
	if err := c.arrange(Span{start, end}, measure, false); err != nil {
		return Fit{}, 0, err
	}
	first, last := &c.pieces[c.slots[0].piece], &c.pieces[c.slots[len(c.slots)-1].piece]
	c.shift(glyph.Fixed(line.Left)*glyph.Pixel - first.x) // text from right to left was set against Right
	left, err := c.inkOf(first, first.strike)
	if err != nil {
		return Fit{}, 0, err
	}
	if !left.Empty() {
		c.shift(glyph.Fixed(max(line.LeftEdge-int(left.X0), 0)) * glyph.Pixel)
	}
	right, err := c.inkOf(last, last.strike)
	fit = Fit{End: end, Next: (last.x + last.width + c.strike.Space).Round(), Text: line.Text[start:end]}
	if c.skipSpace(end) == len(line.Text) {
		fit.End = len(line.Text)
	}
	if c.sawInvisible {
		fit.Text = strings.TrimSpace(visible(fit.Text, len(fit.Text)))
	}
	return fit, int(right.X1), err
}

func (c *Compositor) shift(by glyph.Fixed) {
	for i := 0; by != 0 && i < len(c.pieces); i++ {
		c.pieces[i].x += by
	}
}

// inkOf returns the bounds of a piece's ink in some strike of its font, with rows counted from the baseline.
func (c *Compositor) inkOf(p *piece, strike *glyph.Strike) (ink page.Box, err error) {
	for _, g := range c.glyphs[p.first:p.last] {
		bitmaps, err := strike.Bitmaps(g.ID, &c.rasteriser)
		if err != nil {
			return ink, err
		}
		x, phase := glyph.Locate(p.x + glyph.Fixed(g.X)*strike.Unit)
		b := &bitmaps[phase]
		x, y := x+int32(b.Left), int32(int(b.Top)-(glyph.Fixed(g.Y)*strike.Rise).Round())
		ink = ink.Union(page.Box{X0: x, Y0: y, X1: x + int32(b.Width), Y1: y + int32(b.Height)})
	}
	return ink, nil
}

// strikeOf returns a font at a size, in the sense that the text in hand gives to sizes.
func (c *Compositor) strikeOf(font *glyph.Font, size float64) *glyph.Strike {
	if c.trueSize {
		size /= font.Evenness()
	}
	return font.Strike(size)
}
