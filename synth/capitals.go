package synth

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"foxing/synth/fonts"
)

// capitals returns the text in capitals, if the face is one to set it so and has them all.
func capitals(text string, face *fonts.Face) (string, bool) {
	var built strings.Builder
	for _, capital := range capitalised(text) {
		built.WriteString(capital)
	}
	upper := built.String()
	lacking := func(r rune) bool { return !face.Has(r) && !traitsOf(r).clings }
	if face.Blackletter() || upper == text || strings.ContainsFunc(upper, lacking) {
		return text, false
	}
	return upper, true
}

// capitalised yields each character of a text, and how it is spelt among capitals.
func capitalised(text string) iter.Seq2[rune, string] {
	return func(yield func(rune, string) bool) {
		var before rune // the last that is no mark
		for _, r := range text {
			capital := string(unicode.ToUpper(r))
			switch {
			case r == 'ß':
				capital = "SS"
			case isGreekLetter(r) || unicode.Is(unicode.Mn, r) && isGreekLetter(before):
				capital = greekCapital(r, before)
			}
			if !yield(r, capital) {
				return
			}
			if !unicode.Is(unicode.Mn, r) {
				before = r
			}
		}
	}
}

func isGreekLetter(r rune) bool { return unicode.Is(unicode.Greek, r) && unicode.IsLetter(r) }

// greekCapital drops accents and breathings, as Greek in capitals does. An iota below a letter comes
// to stand beside it, and a diaeresis parts the vowels that an accent kept from being a diphthong.
func greekCapital(r, before rune) string {
	const accents, breathings, diaeresis = "\u0300\u0301\u0342", "\u0313\u0314", "\u0308"
	capital := strings.Map(func(part rune) rune {
		if strings.ContainsRune(accents+breathings, part) {
			return -1
		}
		return unicode.ToUpper(part)
	}, norm.NFD.String(string(r)))
	if earlier := norm.NFD.String(string(unicode.ToLower(before))); strings.ContainsAny(earlier, accents) {
		if r == 'ι' && strings.ContainsAny(earlier, "αεου") || r == 'υ' && strings.ContainsAny(earlier, "αεηο") {
			capital += diaeresis
		}
	}
	return norm.NFC.String(capital)
}
