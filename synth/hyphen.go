package synth

import (
	"slices"
	"unicode/utf8"

	"github.com/go-text/typesetting/language"

	"foxing/synth/internal/glyph"
)

// hyphenPlace returns where to part a word whose pieces, from first on, overflow the room; or the
// word's start if the line is better without.
func (c *Compositor) hyphenPlace(word Span, first int, room glyph.Fixed) int {
	// Spaces may grow by a fifth of an em before a compositor takes the trouble. In a newspaper's
	// column that parts a word on every fourth or fifth line.
	const stretch = 5
	tight := first > 0 && room < glyph.Fixed(first-1)*c.strike.Em/stretch
	// A line that is put in order of direction is shaped again from the text, which has no hyphen.
	if tight || c.rtl || slices.ContainsFunc(c.pieces, func(p piece) bool { return p.reversing }) {
		return word.Start
	}
	reach := c.reach(first, room-c.strike.Em/2) // no hyphen is wider than half an em
	cut := skipRunes(c.Text, word.Start, c.rules.LastParting(c.runesOf(c.Text[word.Start:word.End]), utf8.RuneCountInString(c.Text[word.Start:reach])))
	for _, p := range c.pieces[first:] {
		if !p.strike.Font.Has('-') {
			return word.Start
		}
	}
	return cut
}

// addHyphen ends the line with a hyphen in the type of its last letter.
func (c *Compositor) addHyphen() (err error) {
	last := c.pieces[len(c.pieces)-1]
	hyphen := "-"
	if c.doubleHyphen && last.strike.Font.Has(glyph.DoubleHyphen) {
		hyphen = string(glyph.DoubleHyphen)
	}
	c.addedHyphen = hyphen
	added := piece{Span: Span{last.End, last.End + len(hyphen)}, first: len(c.glyphs), strike: last.strike, overprint: last.overprint}
	var units int32
	c.glyphs, units, err = last.strike.Font.Shape(c.glyphs, hyphen, language.Latin, false, c.fonts)
	added.last, added.width = len(c.glyphs), glyph.Fixed(units)*added.strike.Unit
	c.pieces = append(c.pieces, added)
	return err
}
