package synth

import "strings"

// Unicode leaves the line breaks of Thai to a dictionary. Its spelling shows where most
// syllables begin, and a line that ends there reads well.
const (
	thaiLeadingVowels = "เแโใไ"      // written before their consonant
	thaiClosingVowels = "ะำๆ"        // nothing of the syllable follows them
	thaiVowels        = "ะัาำิีึืุู" // written on or after their consonant
	thaiTones         = "่้๊๋"
	thaiGlides        = "รลวยอ" // can be the second half of a consonant or a vowel
	thaiSilentLeads   = "หอ"
	thaiSilencer      = '์' // its consonant ends the syllable before
)

// lastSyllable returns the last index up to reach at which a syllable of Thai begins, or 0.
func lastSyllable(text []rune, reach int) int {
	at := func(i int) rune {
		if i < 0 || i >= len(text) {
			return 0
		}
		return text[i]
	}
	in := func(i int, class string) bool { return strings.ContainsRune(class, at(i)) }
	for i := min(reach, len(text)-1); i > 1; i-- {
		if at(i-1) < 'ก' || at(i-1) > thaiSilencer || in(i-1, thaiLeadingVowels) {
			continue
		}
		if in(i, thaiLeadingVowels) {
			return i
		}
		if at(i) < 'ก' || at(i) > 'ฮ' || at(i+1) == thaiSilencer || at(i+2) == thaiSilencer {
			continue
		}
		voiced := in(i+1, thaiVowels) || in(i+1, thaiTones)
		joined := in(i, thaiGlides) || in(i-1, thaiSilentLeads) || in(i-2, thaiLeadingVowels) || at(i-1) == 'ั'
		if in(i-1, thaiClosingVowels) || voiced && !joined {
			return i
		}
	}
	return 0
}
