package passage

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// gap stands for all that is between two words.
const gap = '_'

// folded is a text as it is compared: small letters and figures without accents, and a gap before
// and after each word.
type folded struct {
	runes []rune
	from  []int // for each rune, its byte in the text; for a gap, where the word before it ends
}

// oldForms are those that Unicode does not take apart, as it does the long s and most ligatures.
var oldForms = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ꝛ': "r", 'ς': "σ", 'ı': "i", 'ø': "o", 'ł': "l"}

// unspaced are the scripts that do not part their words, so that each character counts as one.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

// The marks below firstVowelSign are accents, or the points of Hebrew and Arabic. Later ones spell words.
const firstVowelSign = 0x900

// set folds a text, and reuses the buffers.
func (f *folded) set(text string) {
	f.runes, f.from = append(f.runes[:0], gap), append(f.from[:0], 0)
	for at, r := range text {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			f.add(r, at)
		case 'A' <= r && r <= 'Z':
			f.add(r+'a'-'A', at)
		case r < utf8.RuneSelf:
			f.endWord(at)
		default:
			f.addParts(r, at)
		}
	}
	f.endWord(len(text))
}

func (f *folded) addParts(whole rune, at int) {
	for _, r := range norm.NFKD.String(string(whole)) {
		r = unicode.ToLower(r)
		switch {
		case oldForms[r] != "":
			for _, letter := range oldForms[r] {
				f.add(letter, at)
			}
		case unicode.Is(unicode.Cf, r), r < firstVowelSign && unicode.IsMark(r):
		case r >= firstVowelSign && unicode.In(r, unspaced...):
			f.endWord(at)
			f.add(r, at)
			f.endWord(at + utf8.RuneLen(whole))
		case unicode.In(r, unicode.L, unicode.N, unicode.M):
			f.add(r, at)
		default:
			f.endWord(at)
		}
	}
}

func (f *folded) add(r rune, at int) { f.runes, f.from = append(f.runes, r), append(f.from, at) }

func (f *folded) endWord(at int) {
	if f.runes[len(f.runes)-1] != gap {
		f.add(gap, at)
	}
}

// Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// span returns the text between two gaps.
func (f *folded) span(first, last int) Span { return Span{f.from[first+1], f.from[last]} }

// words yields the gaps before and after each word.
func (f *folded) words(yield func(first, last int) bool) {
	first := 0
	for last, r := range f.runes {
		if r == gap && last > 0 {
			if !yield(first, last) {
				return
			}
			first = last
		}
	}
}

// ForModel returns a text in the letters that text models know: "Houſe" is no word to them.
func ForModel(text string) string { return norm.NFKC.String(text) }
