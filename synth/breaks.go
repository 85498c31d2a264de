package synth

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"foxing/synth/internal/glyph"
)

// fillLine shapes as much text from start as fits the measure, and returns where that ends.
func (c *Compositor) fillLine(start int, measure glyph.Fixed) (end int, err error) {
	c.pieces, c.glyphs, c.addedHyphen = c.pieces[:0], c.glyphs[:0], ""
	room := measure
	for at := start; at < len(c.Text); at = c.skipSpace(end) {
		first := len(c.pieces)
		wordEnd, width, err := c.shapeWord(at, measure)
		if err != nil {
			return 0, err
		}
		if width > room {
			return c.splitWord(Span{at, wordEnd}, first, room)
		}
		c.pieces[first].spaced = first > 0
		end, room = wordEnd, room-width-c.strike.Space
		if c.keepsLines && c.breaksAt(end) {
			break
		}
	}
	return end, nil
}

// splitWord ends a line with as much as may be split off a word that is too wide for the room
// left, and returns the line's end. The word's pieces are those from first on.
func (c *Compositor) splitWord(word Span, first int, room glyph.Fixed) (int, error) {
	reach := c.reach(first, room)
	cut, hyphenated := word.Start, false
	if !c.WholeWords || first == 0 {
		cut = c.lastBreak(word, reach)
	}
	if cut == word.Start && c.Hyphenate {
		cut = c.hyphenPlace(word, first, room)
		hyphenated = cut > word.Start
	}
	if cut == word.Start && first == 0 { // it fits on no line, so it breaks anywhere
		cut = c.lastLetter(word, reach)
	}
	if !hyphenated && c.trimIdeographs(first, cut) {
		c.pieces[first].spaced = first > 0
		return cut, nil
	}
	c.pieces, c.glyphs = c.pieces[:first], c.glyphs[:c.pieces[first].first]
	if cut == word.Start {
		return c.pieces[first-1].End, nil
	}
	// Kerning and joining differ at the new end.
	if _, err := c.shape(Span{word.Start, cut}, FromText); err != nil {
		return 0, err
	}
	c.pieces[first].spaced = first > 0
	if hyphenated {
		return cut, c.addHyphen()
	}
	return cut, nil
}

// trimIdeographs ends the line at cut if that lies inside a piece of Chinese or Japanese, whose
// glyphs need no shaping again. It looks at the pieces from first on.
func (c *Compositor) trimIdeographs(first, cut int) bool {
	for i := first; i < len(c.pieces) && c.pieces[i].Start < cut; i++ {
		p := &c.pieces[i]
		glyphs := c.glyphs[p.first:p.last]
		kept := slices.IndexFunc(glyphs, func(g glyph.Glyph) bool { return p.Start+int(g.At) == cut })
		if kept > 0 && p.unspaced && !p.joined {
			for _, g := range glyphs[kept:] {
				p.width -= glyph.Fixed(g.Advance) * p.strike.Unit
			}
			p.End, p.last = cut, p.first+kept
			c.pieces, c.glyphs = c.pieces[:i+1], c.glyphs[:p.last]
			return true
		}
	}
	return false
}

// reach returns the byte at which the pieces from first on overflow the room.
func (c *Compositor) reach(first int, room glyph.Fixed) int {
	for i := first; i < len(c.pieces); i++ {
		piece := &c.pieces[i]
		for _, g := range c.glyphs[piece.first:piece.last] {
			room -= glyph.Fixed(g.Advance)*piece.strike.Unit + piece.tracking
			if room < 0 {
				return piece.Start + int(g.At)
			}
		}
	}
	return c.pieces[first].Start
}

// lastBreak returns the last place in a word, up to reach, where a line may end; or its start.
func (c *Compositor) lastBreak(word Span, reach int) int {
	text, cut := c.Text[word.Start:word.End], 0
	reach -= word.Start
	// Unicode's rules are slow, and nearly every word of an alphabet has no break in it.
	if !strings.ContainsFunc(text[:reach], mayBreak) {
		return word.Start
	}
	before, _ := utf8.DecodeLastRuneInString(text[:reach])
	if after, _ := utf8.DecodeRuneInString(text[reach:]); commonIdeograph(before) && commonIdeograph(after) {
		return word.Start + reach
	}
	c.segment(text)
	at := 0
	for lines := c.segmenter.LineIterator(); lines.Next(); {
		at = skipRunes(text, at, len(lines.Line().Text))
		if at > reach || at == len(text) {
			break
		}
		cut = at
	}
	return word.Start + max(cut, skipRunes(text, 0, lastSyllable(c.runes, utf8.RuneCountInString(text[:reach]))))
}

func commonIdeograph(r rune) bool { return r >= 0x4E00 && r <= 0x9FFF }

func mayBreak(r rune) bool {
	const firstUnspaced = 0x0E00 // Thai
	return r == '-' || r == '/' || r >= firstUnspaced && !unicode.In(r, unicode.Pi, unicode.Pf, unicode.Latin)
}

// lastLetter returns the last place up to reach that parts no letter from its marks, but no less
// than one letter.
func (c *Compositor) lastLetter(word Span, reach int) int {
	c.segment(c.Text[word.Start:word.End])
	cut := word.Start
	for letters := c.segmenter.GraphemeIterator(); letters.Next(); {
		end := skipRunes(c.Text, cut, len(letters.Grapheme().Text))
		if end > reach && cut > word.Start {
			break
		}
		cut = end
	}
	return cut
}

func (c *Compositor) segment(text string) { c.segmenter.Init(c.runesOf(text)) }

func (c *Compositor) runesOf(text string) []rune {
	c.runes = c.runes[:0]
	for _, r := range text {
		if isSpace(r) {
			r = ' ' // a line feed would end the paragraph for Unicode's algorithms
		}
		c.runes = append(c.runes, r)
	}
	return c.runes
}

// skipRunes returns the byte that lies count characters after another.
func skipRunes(text string, at, count int) int {
	for range count {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}
