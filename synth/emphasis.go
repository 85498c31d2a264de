package synth

import (
	"math"

	"foxing/synth/fonts"
)

// emphasis is the ways in which some text is set apart from the rest of its paragraph.
type emphasis uint8

const (
	bold emphasis = 1 << iota
	italic
	small
	letterspaced
	roman
)

// emphasisOf returns all that applies to any byte from start up to end.
func (c *Compositor) emphasisOf(start, end int) emphasis {
	if !c.marked {
		return 0
	}
	return bold.within(c.Bold, start, end) | italic.within(c.Italic, start, end) |
		small.within(c.Small, start, end) | letterspaced.within(c.Letterspaced, start, end) | roman.within(c.roman, start, end)
}

func (e emphasis) within(spans []Span, start, end int) emphasis {
	for _, span := range spans {
		if span.Start < end && start < span.End {
			return e
		}
	}
	return 0
}

// face returns the face to use in place of the plain one, or nil.
func (e emphasis) face(p *Paragraph) *fonts.Face {
	switch plain := p.Face; {
	case e&roman != 0:
		return p.romanFace
	case e&bold != 0:
		return plain.Bold
	case e&italic != 0:
		return plain.Italic
	}
	return nil
}

func (e emphasis) size(plain float64) float64 {
	const smallCapitals = 0.78 // leaves them a little taller than the x-height, as founders cut them
	if e&small != 0 {
		return math.Round(plain * smallCapitals) // whole sizes share their glyphs with other type
	}
	return plain
}

// letterspace moves a piece's letters apart. Its neighbours move off too, or the spaces between
// words would be lost among those between letters.
func (c *Compositor) letterspace(p *piece, style emphasis) {
	const hairSpace, thinSpace = 24, 7 // parts of an em
	p.tracking, p.lead = p.strike.Em/hairSpace, p.strike.Em/hairSpace/2
	if style&letterspaced != 0 {
		p.tracking, p.lead = p.strike.Em/thinSpace, p.strike.Em/thinSpace
	}
	p.width += c.letterGaps(p)*p.tracking + 2*p.lead
}
