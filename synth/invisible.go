package synth

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/language"

	"foxing/page"
)

// Direction marks, zero-width spaces and their like steer the setting of a text, but no reader can
// see them. So they are set, and then taken out of the labels.

// traceless reports whether the character at a byte of a word leaves no trace in the letters' shapes.
func traceless(word string, at int) bool {
	const nonJoiner, joiner, graphemeJoiner, arabicLetterMark = '\u200c', '\u200d', '\u034f', '\u061c'
	r, size := utf8.DecodeRuneInString(word[at:])
	switch traits := traitsOf(r); {
	case !traits.invisible:
		return false
	case r == nonJoiner || r == joiner:
		before, _ := utf8.DecodeLastRuneInString(word[:at])
		after, _ := utf8.DecodeRuneInString(word[at+size:])
		return !mayJoin(before, after)
	case r == graphemeJoiner || r == arabicLetterMark:
		return true
	default: // variation selectors, and the format characters of one script, choose shapes
		return traits.script == language.Common && unicode.Is(unicode.Cf, r)
	}
}

// mayJoin reports whether a joiner between two characters can change them: it makes or breaks a
// ligature, or gives a letter of a joined script another form.
func mayJoin(before, after rune) bool {
	inked := func(r rune) bool { return traitsOf(r).letter || unicode.Is(unicode.So, r) && r != utf8.RuneError }
	joined := func(r rune) bool { return traitsOf(r).letter && joins(traitsOf(r).script) }
	return inked(before) && inked(after) || joined(before) || joined(after)
}

// visible returns a text without its traceless characters, up to a byte.
func visible(text string, end int) string {
	var kept strings.Builder
	for at := 0; at < end; {
		_, size := utf8.DecodeRuneInString(text[at:])
		if !traceless(text, at) {
			kept.WriteString(text[at : at+size])
		}
		at += size
	}
	return kept.String()
}

// dropInvisible takes the traceless characters out of a page's labels.
func dropInvisible(p *page.Page) {
	rewriteLabels(p, func(word string, end int, _ bool) string { return visible(word, end) })
}
