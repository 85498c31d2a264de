package glyph

import (
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/language"
)

// In most words of an alphabet, a glyph depends on its own character and its advance on the next
// one. So the shaper is asked once about each pair of characters, of which a language has about
// a thousand, and not about each word, of which it has no end.
//
// A slot holds 16 bits each of: the character, the next one, the glyph and the advance. The glyph
// is 0 where the pair does not tell enough.
const (
	asciiSlots = 128 * 128
	pairSlots  = 2 * asciiSlots
)

// slotOf gives every pair of ASCII its own slot. In the other half, the pairs of one alphabet lie
// in rows that do not overlap.
func slotOf(a, b rune) uint32 {
	if a|b < utf8.RuneSelf {
		return uint32(a<<7|b) % asciiSlots
	}
	const row = 131 // a prime, so that distant blocks of Unicode seldom fall on each other
	return asciiSlots + uint32(a*row+b)%asciiSlots
}

// ShapeWord appends the glyphs of text up to its first ASCII space or control, and returns their
// width and the number of bytes. That is 0, and nothing is appended, unless the font has all the
// characters and can set them pair by pair from left to right.
func (f *Font) ShapeWord(glyphs []Glyph, text string) (_ []Glyph, width int32, size int) {
	start := len(glyphs)
	this, next := decode(text, 0)
	for this != ' ' {
		following, after := rune(' '), next
		if next < len(text) {
			following, after = rune(text[next]), next+1
			if following >= utf8.RuneSelf || following < ' ' {
				following, after = decode(text, next)
			}
		}
		key := uint64(this)<<16 | uint64(following)
		at := slotOf(this, following)
		var pair uint64
		if known := f.pairs[at/blockSlots].Load(); known != nil {
			pair = known[at%blockSlots].Load()
		}
		if pair>>32 != key {
			pair = key<<32 | f.learnPair(this, following)
			slot(f.pairs[:], at).Store(pair)
		}
		id, advance := uint16(pair>>16), int32(int16(pair))
		if id == 0 {
			return glyphs[:start], 0, 0
		}
		// Filled in place: a literal would be built on the stack, and reading it back whole stalls.
		glyphs = append(glyphs, Glyph{})
		g := &glyphs[len(glyphs)-1]
		g.ID, g.At, g.X, g.Advance = id, int32(size), width, advance
		width += advance
		this, size, next = following, next, after
	}
	return glyphs, width, size
}

// decode returns the character at a byte, with a space for any end of a word, and where the next
// one begins. Characters too large for a slot become one that no pair accepts.
func decode(text string, at int) (rune, int) {
	r, size := utf8.DecodeRuneInString(text[at:])
	switch {
	case size == 0 || r < ' ':
		r = ' '
	case r > math.MaxUint16:
		r = utf8.RuneError
	}
	return r, at + size
}

// learnPair returns the glyph and the advance of a before b, which is a space at a word's end.
func (f *Font) learnPair(a, b rune) uint64 {
	script, ok := pairScript(a, b)
	if !ok || !f.Has(a) || !f.Has(b) {
		return 0
	}
	first, _ := f.parsed.NominalGlyph(a)
	second, _ := f.parsed.NominalGlyph(b)
	if f.context.looksFurther(uint16(first), uint16(second)) {
		return 0
	}
	s := f.takeShaper()
	defer f.returnShaper(s)
	var room [4]Glyph
	var advance int32
	if b == ' ' {
		glyphs := s.shape(room[:0], string(a), script, false)
		if len(glyphs) != 1 || glyphs[0] != (Glyph{ID: uint16(first), Advance: s.font.GlyphHAdvance(first)}) {
			return 0
		}
		advance = glyphs[0].Advance
	} else {
		glyphs := s.shape(room[:0], string(a)+string(b), script, false)
		if len(glyphs) != 2 {
			return 0
		}
		// An old "kern" table shares the kerning between the two glyphs.
		one, two := glyphs[0], glyphs[1]
		advance = two.X
		if one.ID != uint16(first) || two.ID != uint16(second) || one.X != 0 || one.Y != 0 || two.Y != 0 ||
			one.Advance+two.Advance != advance+s.font.GlyphHAdvance(second) {
			return 0
		}
	}
	if advance != int32(int16(advance)) {
		return 0
	}
	return uint64(first)<<16 | uint64(uint16(advance))
}

// pairScript returns the alphabet of two characters, if both are its letters or plain signs.
func pairScript(a, b rune) (language.Script, bool) {
	script := language.Common
	for _, r := range [...]rune{a, b} {
		if r == ' ' {
			continue
		}
		own := language.LookupScript(r)
		alphabet := own == language.Latin || own == language.Greek || own == language.Cyrillic
		// Beyond these ranges, shared characters belong to other scripts or reorder them.
		sign := own == language.Common && (r < 0x0300 || r >= 0x2010 && r < 0x2C00 && r != '⁄')
		if !alphabet && !sign || !unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) ||
			alphabet && script != language.Common && script != own {
			return 0, false
		}
		if alphabet {
			script = own
		}
	}
	if script == language.Common {
		script = language.Latin
	}
	return script, true
}
