package synth

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/language"

	"foxing/synth/internal/glyph"
)

const hyphen = "-"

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
	c.runes = c.runes[:0]
	for _, r := range c.Text[word.Start:word.End] {
		if r == longS {
			r = 's'
		}
		c.runes = append(c.runes, unicode.ToLower(r))
	}
	cut := skipRunes(c.Text, word.Start, lastParting(c.runes, utf8.RuneCountInString(c.Text[word.Start:reach])))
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
	added := piece{Span: Span{last.End, last.End + len(hyphen)}, first: len(c.glyphs), strike: last.strike, overprint: last.overprint}
	var units int32
	c.glyphs, units, err = last.strike.Font.Shape(c.glyphs, hyphen, language.Latin, false, c.fonts)
	added.last, added.width = len(c.glyphs), glyph.Fixed(units)*added.strike.Unit
	c.pieces = append(c.pieces, added)
	return err
}

// The fewest letters that are left before a hyphen, and carried over.
const minBefore, minAfter = 2, 3

// lastParting returns how many characters of a word in lower case, at most limit, may stay before
// a hyphen. It parts by sound, as printers did before dictionaries ruled on it: a syllable begins
// with one consonant, or with a group that is spoken as one. That needs no patterns, so it serves
// a corpus of any mixture of languages in Latin, Greek and Cyrillic letters.
func lastParting(word []rune, limit int) int {
	for at := min(limit, len(word)-minAfter); at >= minBefore; at-- {
		start, end := at, at
		for start > 0 && unicode.IsLetter(word[start-1]) {
			start--
		}
		for end < len(word) && unicode.IsLetter(word[end]) {
			end++
		}
		if at-start >= minBefore && end-at >= minAfter && startsSyllable(word[start:end], at-start) {
			return at
		}
	}
	return 0
}

// onsets are the groups of consonants that are not parted, longest first.
var onsets = strings.Fields("sch chr phr thr spr str ch ph sh st th wh bl br cl cr dr fl fr gr pl pr tr")

// tails end English compounds and derivatives, where an e or y before them closes the first part:
// some-one and care-ful, not so-meone or ca-reful.
var tails = strings.Fields("one body thing where what how time times fore upon after ly ful fully less ment ments ness")

func startsSyllable(word []rune, at int) bool {
	switch string(word[at:]) {
	case "one":
		return slices.Contains([]string{"some", "any", "every"}, string(word[:at]))
	case "thing", "things":
		return true
	case "ing", "ings": // walk-ing, but run-ning
		return slices.ContainsFunc(word[:at], isVowel) && !doubled(word, at) && string(word[at-2:at]) != "th"
	}
	vowel := at + slices.IndexFunc(word[at:], isVowel)
	if vowel <= at || !slices.ContainsFunc(word[:at], isVowel) {
		return false
	}
	before, consonants, ending := string(word[:vowel]), string(word[at:vowel]), string(word[vowel:])
	switch {
	case ending == "ing" || ending == "ings":
		return vowel == at+1 && doubled(word, vowel)
	case ending == "ue" || ending == "ues", ending == "ed" && !strings.ContainsAny(before[len(before)-1:], "td"), ending == "es" && !strings.ContainsAny(before[len(before)-1:], "cgsxz"):
		return false // in English or French these are no syllables
	case (word[vowel] == 'e' || word[vowel] == 'y') && slices.Contains(tails, ending[1:]):
		return false
	case strings.HasSuffix(before, "ck"), strings.HasSuffix(before, "gh"), consonants == "x":
		return false
	}
	for _, onset := range onsets {
		if strings.HasSuffix(before, onset) {
			return consonants == onset
		}
	}
	return vowel == at+1 && !strings.ContainsRune("ьъй", word[at])
}

// doubled reports whether the two letters before end are one consonant that an ending has doubled.
func doubled(word []rune, end int) bool {
	return word[end-1] == word[end-2] && !isVowel(word[end-1]) && !strings.ContainsRune("lsf", word[end-1])
}

func isVowel(r rune) bool {
	return strings.ContainsRune("aeiouyàáâãäåæèéêëìíîïòóôõöøœùúûüýăąěęőůűαεηιουωάέήίόύώаеёиоуыэюяії", r)
}
