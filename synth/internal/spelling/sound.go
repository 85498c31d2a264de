package spelling

import (
	"slices"
	"strings"
)

// Without patterns, words are parted by sound, as printers did before dictionaries ruled on it: a
// syllable begins with one consonant, or with a group that is spoken as one. That serves any
// language in Latin, Greek and Cyrillic letters.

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
