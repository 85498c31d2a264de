package spelling

import (
	"slices"
	"strings"
	"unicode"
)

// LongS is the s that never ends a word.
const LongS = 'ſ'

// WithLongS spells a word, which may have punctuation, with the long s of the language.
func (r Rules) WithLongS(word string) string {
	if first := strings.IndexByte(word, 's'); first < 0 || first == len(word)-1 {
		return word
	}
	var room, lowerRoom [usualWord]rune
	var weightRoom [usualWord]uint8
	spelt := room[:0]
	for _, letter := range word {
		spelt = append(spelt, letter)
	}
	for start := 0; start < len(spelt); start++ {
		letters := lowerRoom[:0]
		for i := start; i < len(spelt) && unicode.IsLetter(spelt[i]); i++ {
			letters = append(letters, plain(spelt[i]))
		}
		var weights []uint8
		if r.Language == German {
			weights = r.Patterns.weigh(weightRoom[:0], letters)
		}
		for at := range len(letters) - 1 {
			if spelt[start+at] == 's' && unicode.IsLower(spelt[start+at+1]) && !r.round(letters, weights, at) {
				spelt[start+at] = LongS
			}
		}
		start += len(letters)
	}
	return string(spelt)
}

// round reports whether an s inside a word is round.
func (r Rules) round(word []rune, weights []uint8, at int) bool {
	switch r.Language {
	case German:
		return roundInGerman(word, weights, at)
	case French:
		return strings.ContainsRune("bfh", word[at+1])
	}
	return word[at+1] == 'f' || at > 0 && word[at-1] == 'f'
}

var (
	// These parts of compounds end in a round s, even before another s.
	roundParts = strings.Fields("aus dies los haus eis glas gas bundes landes tages jahres gottes todes liebes volkes sieges")
	// In these stems, s ends a syllable and is long all the same.
	longStems = strings.Fields("knosp wesp lisp kasp misp räusp hasp rasp risp vesp unsr echsl")
	// In these, ss stands for ß or follows a short vowel.
	doubledStems = strings.Fields("aussen ausser weisse heisse reisse beisse leissi reissi losse gasse lasse")
)

// roundInGerman follows the rule that s is round where it ends a syllable, unless it is doubled or
// has only been parted from its p.
func roundInGerman(word []rune, weights []uint8, at int) bool {
	if at == 0 {
		return false
	}
	whole, head, next := string(word), string(word[:at+1]), word[at+1]
	within := func(stem string) bool { // the s is the stem's first
		start := len(head) - 1 - strings.IndexByte(stem, 's')
		return start >= 0 && strings.HasPrefix(whole[start:], stem)
	}
	begins, ends := weights[at]%2 == 1, weights[at+1]%2 == 1
	switch rest := whole[len(head):]; {
	case slices.ContainsFunc(longStems, within), slices.ContainsFunc(doubledStems, within):
		return false
	case slices.Contains([]string{"aus", "heraus", "hinaus", "voraus", "unaus"}, head):
		return true
	case next == 's':
		opensPart := strings.HasPrefix(rest, "sch") || strings.HasPrefix(rest, "sp") || strings.HasPrefix(rest, "selb") || ends && strings.HasPrefix(rest, "st")
		return opensPart || !isVowel(word[at-1]) || slices.ContainsFunc(roundParts, func(part string) bool { return strings.HasSuffix(head, part) })
	case isVowel(next) || strings.ContainsRune("cptz", next):
		return ends && !begins
	}
	return !begins
}
