package sfnt

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Invisible reports whether a character leaves no ink: spaces, controls, joiners and their like.
func Invisible(r rune) bool {
	return unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) ||
		unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// Decompose returns the parts of a Latin or Cyrillic letter with one accent, or else two zeros.
func Decompose(r rune) (base, accent rune) {
	var room [utf8.UTFMax]byte
	parts := bytes.Runes(norm.NFD.Properties(utf8.AppendRune(room[:0], r)).Decomposition())
	if len(parts) != 2 || !unicode.In(parts[0], unicode.Latin, unicode.Cyrillic) {
		return 0, 0
	}
	return parts[0], parts[1]
}
