package glyph

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"foxing/synth/fonts"
	"foxing/synth/internal/sfnt"
)

// A loan is a mark that a font lacks, made from another glyph. Loans are numbered on from the
// font's own glyphs, and are drawn like them.
type loan struct {
	lender  *fonts.Face
	char    rune
	outline *outline
}

// smallLetters are what the marks from U+0363 on stand for.
const smallLetters, firstSmallLetter = "aeioucdhmrtvx", 0x0363

// smallLetter returns the font's own letter that makes a mark such as the e of uͤ, if there is one.
func (f *Font) smallLetter(mark rune) (letter rune, ok bool) {
	if i := int(mark - firstSmallLetter); i >= 0 && i < len(smallLetters) {
		return rune(smallLetters[i]), f.Has(rune(smallLetters[i]))
	}
	return 0, false
}

// Borrows reports whether a character is a mark that [Font.Shape] can take from another font.
func (f *Font) Borrows(r rune) bool {
	const room = 4096 // glyph numbers, for several times all the marks of Unicode
	return placeable(r) && f.parsed.Glyphs < math.MaxUint16-room
}

// Builds reports whether [Font.Shape] makes a letter that the font lacks of one that it has and an accent.
func (f *Font) Builds(r rune) bool {
	_, _, ok := f.parts(r)
	return ok
}

func (f *Font) parts(r rune) (base, accent rune, ok bool) {
	if r < utf8.RuneSelf || f.Has(r) {
		return 0, 0, false
	}
	base, accent = sfnt.Decompose(r)
	where := placeOf(accent)
	switch {
	case where.level == above && base == 'i':
		base = 'ı'
	case where.level == above && base == 'j':
		base = 'ȷ'
	}
	const oddlyPlaced = "ďľĽťģ"
	plain := where.side == centre && !where.touching && !strings.ContainsRune(oddlyPlaced, r)
	return base, accent, plain && f.Borrows(accent) && f.Has(base)
}

// Lender returns the other face from which [Font.Shape] takes a character or its accent, or nil.
func (f *Font) Lender(r rune, set *fonts.Set) *fonts.Face {
	if _, accent, ok := f.parts(r); ok {
		r = accent
	}
	if _, own := f.smallLetter(r); own || f.Has(r) {
		return nil
	}
	return set.Fallback(r)
}

// borrow returns a glyph for a mark that the font lacks, or 0 if the set lacks it too.
func (f *Font) borrow(mark rune, set *fonts.Set) (uint16, error) {
	const smallLetterScale = 0.62 // as large as a founder's superior letters
	lender, scale := f, smallLetterScale
	char, own := f.smallLetter(mark)
	if !own {
		char = mark
		face := set.Fallback(mark)
		if face == nil {
			return 0, nil
		}
		var err error
		if lender, err = Load(face); err != nil {
			return 0, err
		}
		scale = lender.evenness / f.evenness * float64(f.parsed.Upem()) / float64(lender.parsed.Upem())
	}
	id, _ := lender.parsed.NominalGlyph(char)
	original := lender.outline(uint16(id))

	f.mutex.Lock()
	defer f.mutex.Unlock()
	i := slices.IndexFunc(f.loans, func(l loan) bool { return l.lender == lender.Face && l.char == mark })
	if i < 0 {
		i, f.loans = len(f.loans), append(f.loans, loan{lender.Face, mark, original.scaled(float32(scale))})
	}
	return uint16(f.parsed.Glyphs + i), nil
}

// borrowed returns the outline of a loan, or nil for any other glyph.
func (f *Font) borrowed(id uint16) *outline {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if i := int(id) - f.parsed.Glyphs; i >= 0 && i < len(f.loans) {
		return f.loans[i].outline
	}
	return nil
}

func (o *outline) scaled(by float32) *outline {
	return o.moved(func(p point) point { return point{p.x * by, p.y * by} })
}
