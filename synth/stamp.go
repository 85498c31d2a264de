package synth

import (
	"math"
	"slices"

	"foxing/internal/pixel"
	"foxing/page"
	"foxing/synth/fonts"
	"foxing/synth/internal/glyph"
)

// stampLine lists the marks of the line in hand and labels it. It returns the bounds of the ink,
// with what the page cuts off.
func (c *Compositor) stampLine(p *page.Page, baseline int) (page.Box, error) {
	firstWord, firstEdge := len(p.Words), len(c.edges)
	var visible page.Box
	plain := true // the words are one plain space apart in the text
	from, to := c.pieces[0].Start, c.pieces[len(c.pieces)-1].End
	text := c.Text[from:to-len(c.addedHyphen)] + c.addedHyphen
	for i := 0; i < len(c.pieces); {
		start, end, letters, edges := c.pieces[i].Start, 0, len(p.Letters), len(c.edges)
		var ink page.Box
		for more := true; more; more = i < len(c.pieces) && !c.pieces[i].spaced {
			part, err := c.stampPiece(p, &c.pieces[i], baseline)
			if err != nil {
				return page.Box{}, err
			}
			ink, end = ink.Union(part), c.pieces[i].End
			i++
		}
		cut := len(c.edges) > edges && slices.ContainsFunc(c.edges[edges:], func(e edgeGlyph) bool { return e.cut })
		if ink.Empty() && !cut {
			plain = false
			continue
		}
		plain = plain && (i == len(c.pieces) || c.pieces[i].Start == end+1 && c.Text[end] == ' ')
		p.Letters[len(p.Letters)-1].End = int32(c.Offset + end)
		p.Words = append(p.Words, page.Word{})
		word := &p.Words[len(p.Words)-1]
		word.Text, word.Box, word.Quad, word.Line, word.Cut = text[start-from:end-from], ink, ink.Quad(), int32(len(p.Lines)), cut
		word.Start, word.Letters = int32(c.Offset+start), slices.Clip(p.Letters[letters:])
		visible = visible.Union(ink)
	}
	if len(p.Words) > firstWord {
		if !plain {
			text = page.JoinWords(p.Words[firstWord:])
		}
		p.AddLine(text, visible, float32(baseline))
		p.Lines[len(p.Lines)-1].RightToLeft = c.rtl
	}
	for _, edge := range c.edges[firstEdge:] {
		visible = visible.Union(edge.box)
	}
	return visible, nil
}

// stampPiece lists a piece's marks, adds its letters to the page, and returns their bounds.
func (c *Compositor) stampPiece(p *page.Page, piece *piece, baseline int) (ink page.Box, err error) {
	glyphs, strike := c.glyphs[piece.first:piece.last], piece.strike
	if len(glyphs) > 0 {
		c.use(strike.Font.Face)
	}
	if piece.borrows {
		c.useLenders(piece)
	}
	origin, tracking, source := piece.x+piece.lead, piece.tracking, int32(c.Offset+piece.Start)
	if piece.rtl {
		origin, tracking = origin+c.letterGaps(piece)*tracking, -tracking
	}
	if piece.simple && !c.sway.moves && tracking == 0 {
		if ink, ok := c.stampSimple(p, glyphs, strike, origin, int32(baseline), source); ok {
			p.Letters[len(p.Letters)-1].End = source + int32(piece.End-piece.Start)
			return ink, nil
		}
	}
	var letter *page.Letter // the one in hand
	var across glyph.Fixed
	base := baseline
	for i := range glyphs {
		g := &glyphs[i]
		bitmaps := strike.Known(g.ID)
		if bitmaps == nil {
			if bitmaps, err = strike.Bitmaps(g.ID, &c.rasteriser); err != nil {
				return ink, err
			}
		}
		if c.sway.moves && (i == 0 || !piece.joined && g.At != glyphs[i-1].At) {
			var down int
			across, down = c.sway.letter(origin + glyph.Fixed(g.X)*strike.Unit)
			base = baseline + down
		}
		x, y := origin+across+glyph.Fixed(g.X)*strike.Unit, int32(base-(glyph.Fixed(g.Y)*strike.Rise).Round())
		if letter == nil {
			p.Letters = append(p.Letters, page.Letter{})
			letter = &p.Letters[len(p.Letters)-1]
		}
		c.stampGlyph(p, letter, bitmaps, x, y)
		if piece.overprint {
			const stemGain = 20 // a bold stem is about a twentieth of an em wider
			c.stampGlyph(p, letter, bitmaps, x+strike.Em/stemGain, y)
		}
		end := int32(piece.End - piece.Start)
		if i+1 < len(glyphs) {
			end = glyphs[i+1].At
			if end == g.At {
				continue
			}
		}
		letter.End = source + end
		ink, letter = ink.Union(letter.Ink), nil
		origin += tracking
	}
	return ink, nil
}

// stampSimple is the short way for most words: each glyph is a letter on the baseline, has been drawn
// before, and lies well inside the page. If one is not, nothing is added. The last letter's end is left open.
func (c *Compositor) stampSimple(p *page.Page, glyphs []glyph.Glyph, strike *glyph.Strike, origin glyph.Fixed, baseline, source int32) (page.Box, bool) {
	const mostBands = 2
	letters := slices.Grow(p.Letters, len(glyphs))[:len(p.Letters)+len(glyphs)]
	marks := slices.Grow(c.marks, mostBands*len(glyphs))[:len(c.marks)+mostBands*len(glyphs)]
	added, count, width := letters[len(p.Letters):], len(c.marks), p.Width
	left, top, right, bottom := int32(math.MaxInt32), int32(math.MaxInt32), int32(0), int32(0)
	for i := range glyphs {
		bitmaps := strike.Known(glyphs[i].ID)
		if bitmaps == nil {
			return page.Box{}, false
		}
		x, phase := glyph.Locate(origin + glyph.Fixed(glyphs[i].X)*strike.Unit)
		b, letter := &bitmaps[phase], &added[i]
		if b.Width == 0 || b.Width > mostBands*pixel.StampWidth {
			return page.Box{}, false
		}
		x, y := x+int32(b.Left), baseline+int32(b.Top)
		letter.Ink.X0, letter.Ink.Y0, letter.Ink.X1, letter.Ink.Y1 = x, y, x+int32(b.Width), y+int32(b.Height)
		letter.Bevels, letter.Drift, letter.End = b.Bevels, page.Point{}, source+glyphs[min(i+1, len(glyphs)-1)].At
		left, top, right, bottom = min(left, x), min(top, y), max(right, x+int32(b.Width)), max(bottom, y+int32(b.Height))
		band, offset := int(b.Height)*pixel.StampWidth, int(y)*width+int(x)
		marks[count].Cover, marks[count].Offset = b.Cover[:band], offset
		count++
		if b.Width > pixel.StampWidth {
			marks[count].Cover, marks[count].Offset = b.Cover[band:], offset+pixel.StampWidth
			count++
		}
	}
	ink := page.Box{X0: left, Y0: top, X1: right, Y1: bottom}
	if touchesEdge(p, ink) {
		return page.Box{}, false
	}
	p.Letters, c.marks = letters, marks[:count]
	return ink, true
}

// touchesEdge reports whether ink cannot be stamped whole. The blank end of a band may run on into
// the next row, but not off the last one.
func touchesEdge(p *page.Page, ink page.Box) bool {
	return ink.X0 < 0 || ink.Y0 < 0 || int(ink.X1) > p.Width || int(ink.Y1) >= p.Height || p.Width < pixel.StampWidth
}

// use notes a face that is drawn with.
func (c *Compositor) use(face *fonts.Face) {
	if !slices.Contains(c.used, face) {
		c.used = append(c.used, face)
	}
}

func (c *Compositor) useLenders(p *piece) {
	for _, r := range c.Text[p.Start:p.End] {
		if lender := p.strike.Font.Lender(r, c.fonts); lender != nil {
			c.use(lender)
		}
	}
}

// stampGlyph lists the marks of a glyph whose origin is at x and y, and adds to the letter what
// of its ink is on the page.
func (c *Compositor) stampGlyph(p *page.Page, letter *page.Letter, bitmaps *[glyph.Phases]glyph.Bitmap, at glyph.Fixed, y int32) {
	x, phase := glyph.Locate(at)
	b := &bitmaps[phase]
	x, y = x+int32(b.Left), y+int32(b.Top)
	box := page.Box{X0: x, Y0: y, X1: x + int32(b.Width), Y1: y + int32(b.Height)}
	if touchesEdge(p, box) {
		c.stampAtEdge(p, letter, b, box)
		return
	}
	letter.Add(box, b.Bevels)
	band, offset := int(b.Height)*pixel.StampWidth, int(y)*p.Width+int(x)
	for cover := b.Cover; len(cover) > 0; cover = cover[band:] {
		c.marks = append(c.marks, pixel.Mark{Cover: cover[:band], Offset: offset})
		offset += pixel.StampWidth
	}
}

// An edgeGlyph touches the edge of the page, and is drawn by itself.
type edgeGlyph struct {
	bitmap *glyph.Bitmap
	box    page.Box
	ink    page.Box // what shows of it
	cut    bool
}

func (c *Compositor) stampAtEdge(p *page.Page, letter *page.Letter, b *glyph.Bitmap, box page.Box) {
	if box.Empty() {
		return
	}
	inside := box.Intersect(p.Bounds())
	edge := edgeGlyph{bitmap: b, box: box, ink: box, cut: inside != box}
	bevels := b.Bevels
	if edge.cut {
		edge.ink, bevels = b.InkIn(inside, box.X0, box.Y0), page.Bevels{}
	}
	c.edges = append(c.edges, edge)
	letter.Add(edge.ink, bevels)
}

// rise returns how far the ink of the line in hand reaches above its baseline.
func (c *Compositor) rise() (rise int, err error) {
	rise = -maxSide
	for i := range c.pieces {
		piece := &c.pieces[i]
		for _, g := range c.glyphs[piece.first:piece.last] {
			bitmaps := piece.strike.Known(g.ID)
			if bitmaps == nil {
				if bitmaps, err = piece.strike.Bitmaps(g.ID, &c.rasteriser); err != nil {
					return 0, err
				}
			}
			for phase := range bitmaps {
				if b := &bitmaps[phase]; b.Height > 0 {
					rise = max(rise, (glyph.Fixed(g.Y)*piece.strike.Rise).Round()-int(b.Top))
				}
			}
		}
	}
	return rise, nil
}
