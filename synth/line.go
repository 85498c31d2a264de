package synth

import (
	"cmp"
	"errors"
	"fmt"

	"foxing/internal/pixel"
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

// DrawLine draws the line last fitted on a grey image, and returns the column after its ink, or 0 if
// it has none. A letter too tall for the image moves down, so that it keeps its accent.
func (c *Compositor) DrawLine(im page.Image, baseline int) (right int, err error) {
	if im.Channels != 1 {
		return 0, errors.New("text can be set only on a grey image")
	}
	marks := c.marks[:0]
	for i := range c.pieces {
		piece := &c.pieces[i]
		strike, glyphs := piece.strike, c.glyphs[piece.first:piece.last]
		for j := range glyphs {
			g := &glyphs[j]
			bitmaps := strike.Known(g.ID)
			if bitmaps == nil {
				if bitmaps, err = strike.Rasterise(g.ID, &c.rasteriser); err != nil {
					return 0, err
				}
			}
			column, phase := glyph.Locate(piece.x + glyph.Fixed(g.X)*strike.Unit)
			b := &bitmaps[phase]
			if b.Height == 0 {
				continue
			}
			x, y := int(column)+int(b.Left), baseline-(glyph.Fixed(g.Y)*strike.Unit).Round()+int(b.Top)
			if y < 0 && !piece.joined && g.Advance != 0 {
				y = max(y, min(0, im.Height-int(b.Height)))
			}
			right = max(right, x+int(b.Width))
			if x < 0 || y < 0 || x+int(b.Width)+pixel.StampWidth > im.Width || y+int(b.Height) > im.Height {
				drawClipped(im, b, int32(x), int32(y))
				continue
			}
			band, offset := int(b.Height)*pixel.StampWidth, y*im.Width+x
			for cover := b.Cover; len(cover) > 0; cover = cover[band:] {
				marks = append(marks, pixel.Mark{Cover: cover[:band], Offset: offset})
				offset += pixel.StampWidth
			}
		}
	}
	c.marks = marks
	pixel.Stamp(im.Pix, im.Width, marks)
	return min(right, im.Width), nil
}

func drawClipped(im page.Image, b *glyph.Bitmap, x, y int32) {
	box := page.Box{X0: x, Y0: y, X1: x + int32(b.Width), Y1: y + int32(b.Height)}
	b.DrawIn(im, box.Intersect(im.Bounds()), x, y)
}
