// Package spelling knows what a compositor knew of a language: where its words may be parted, and
// where its s is long.
package spelling

import (
	"slices"
	"strings"
	"unicode"
)

// The languages that have rules of their own. Any other is known only by its patterns.
const (
	English = "en"
	German  = "de"
	French  = "fr"
)

// Rules are those of one language. The zero value parts words by sound, and has the English long s.
type Rules struct {
	Language string
	Patterns *Patterns // may be nil
}

// Guess returns the language of a text's first words, or "" if it is none of those with rules.
func Guess(text string) string {
	const enoughBytes, clearLead, leastLead = 400, 4, 2
	var votes [len(guessed)]int
	best, lead := 0, 0
	for word := range strings.SplitSeq(text[:min(len(text), enoughBytes)], " ") {
		if i := voteOf(word); i >= 0 {
			votes[i]++
			if votes[i] > votes[best] {
				best = i
			}
			if lead = 2*votes[best] - votes[0] - votes[1] - votes[2]; lead >= clearLead {
				break
			}
		}
	}
	if lead < leastLead {
		return ""
	}
	return guessed[best]
}

var guessed = [...]string{English, German, French}

// voteOf goes by common words that the neighbouring languages lack.
func voteOf(word string) int {
	switch word {
	case "the", "The", "and", "that", "with", "his", "which", "it", "you", "not", "she", "be", "from", "this", "have", "were", "would", "they":
		return 0
	case "und", "der", "ist", "nicht", "ich", "sie", "ein", "eine", "zu", "das", "mit", "sich", "von", "auf", "dem", "für", "auch", "daß", "wird":
		return 1
	case "les", "et", "est", "dans", "qui", "une", "pour", "pas", "vous", "au", "à", "ce", "avec", "elle", "sur", "aux", "était":
		return 2
	}
	return -1
}

// LastParting returns how many characters of a word, at most limit, may stay before a hyphen, or 0.
// The word may have punctuation and old forms of letters.
func (r Rules) LastParting(word []rune, limit int) int {
	const minBefore = 2
	minAfter := 3
	if r.Language == German {
		minAfter = 2
	}
	var letterRoom [usualWord]rune
	var placeRoom [usualWord]int
	var weightRoom [usualWord]uint8
	best := 0
	for start := 0; start < min(limit, len(word)); start++ {
		letters, places := letterRoom[:0], placeRoom[:0]
		for ; start < len(word) && (unicode.IsLetter(word[start]) || word[start] == SmallE && len(letters) > 0); start++ {
			if last := len(letters) - 1; word[start] == SmallE {
				letters[last] = withUmlaut(letters[last])
			} else if r.Language != German || !silentH(word, start) {
				letters, places = append(letters, plain(word[start])), append(places, start)
			}
		}
		if len(letters) < minBefore+minAfter {
			continue
		}
		patterns := r.Patterns
		if patterns != nil && !patterns.knows(letters[0]) { // a word in another alphabet
			patterns = nil
		}
		weights := patterns.weigh(weightRoom[:0], letters)
		for at := len(letters) - minAfter; at >= minBefore; at-- {
			if places[at] <= limit && (weights[at]%2 == 1 || patterns == nil && startsSyllable(letters, at)) {
				best = places[at]
				break
			}
		}
	}
	return best
}

// silentH reports the h of Theil, Eigenthum and their kin. German lost it in 1901, so the patterns
// would part the th.
func silentH(word []rune, at int) bool {
	if word[at] != 'h' || at == 0 || plain(word[at-1]) != 't' {
		return false
	}
	rest := string(word[at+1:])
	return slices.ContainsFunc(oldStems, func(stem string) bool { return strings.HasPrefix(rest, stem) })
}

var oldStems = strings.Fields("eil eid um üm ät ür ier")

// usualWord is a length that few words pass, so that room for one can be on the stack.
const usualWord = 48

// SmallE stands over a, o or u in place of the two dots.
const SmallE = '\u0364'

// WithSmallE spells the small umlauts of a word in the old way.
var WithSmallE = strings.NewReplacer("ä", "a\u0364", "ö", "o\u0364", "ü", "u\u0364").Replace

func withUmlaut(r rune) rune {
	if i := strings.IndexRune("aou", r); i >= 0 {
		return []rune("äöü")[i]
	}
	return r
}

func plain(r rune) rune {
	if r == LongS {
		return 's'
	}
	return unicode.ToLower(r)
}
