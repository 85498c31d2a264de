package glyph

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/language"
)

// In Chinese and Japanese, phrases seldom come again, and pairs are too many to learn. But nearly
// every character is set as it would be alone, so the shaper is asked once about each.
//
// A slot holds two flags, and 16 bits each of the glyph and the advance. The glyph is 0 where more
// than the next character may matter.
const knownAlone, mayKern = 1 << 32, 1 << 33

// ShapeAlone appends the glyphs of text in the script Han or in kana, and returns their width. It
// reports false, and appends nothing, unless each character can be set without the others.
func (f *Font) ShapeAlone(glyphs []Glyph, text string, script language.Script) (_ []Glyph, width int32, ok bool) {
	start, afterKerner := len(glyphs), false
	for at, r := range text {
		if r > math.MaxUint16 {
			return glyphs[:start], 0, false
		}
		place := slot(f.alone[:], uint32(r))
		known := place.Load()
		if known == 0 {
			known = knownAlone | f.learnAlone(r)
			place.Store(known)
		}
		glyphs = append(glyphs, Glyph{})
		g := &glyphs[len(glyphs)-1]
		g.ID, g.At, g.X, g.Advance = uint16(known>>16), int32(at), width, int32(uint16(known))
		if g.ID == 0 || afterKerner && !f.standApart(glyphs[len(glyphs)-2:], text[:at+utf8.RuneLen(r)], script) {
			return glyphs[:start], 0, false
		}
		width, afterKerner = width+g.Advance, known&mayKern != 0
	}
	return glyphs, width, true
}

// standApart reports whether the shaper leaves the last two glyphs of a text as they are.
func (f *Font) standApart(pair []Glyph, text string, script language.Script) bool {
	one, two := pair[0], pair[1]
	var room [4]Glyph
	shaped, _, err := f.Shape(room[:0], text[one.At:], script, false, nil)
	one.At, one.X, two.At, two.X = 0, 0, two.At-one.At, one.Advance
	return err == nil && slices.Equal(shaped, []Glyph{one, two})
}

func (f *Font) learnAlone(r rune) uint64 {
	nominal, _ := f.parsed.NominalGlyph(r)
	if !unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) || r == '⁄' || !f.Has(r) || f.context.starts(uint16(nominal)) {
		return 0
	}
	s := f.takeShaper()
	defer f.returnShaper(s)
	var first Glyph
	for i, script := range [...]language.Script{language.Han, language.Hiragana} { // a stop may stand in either
		var room [4]Glyph
		glyphs := s.shape(room[:0], string(r), script, false)
		if len(glyphs) != 1 || i > 0 && glyphs[0] != first {
			return 0
		}
		first = glyphs[0]
	}
	if first != (Glyph{ID: first.ID, Advance: int32(uint16(first.Advance))}) || f.context.starts(first.ID) {
		return 0
	}
	known := uint64(first.ID)<<16 | uint64(first.Advance)
	if f.context.kerns(first.ID) {
		known |= mayKern
	}
	return known
}
