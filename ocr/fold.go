package ocr

import (
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// folded is a text without the differences that transcribers and OCR disagree on: letter case,
// accents, ligatures, the long s, kinds of quote and dash, and runs of white space.
type folded struct {
	runes []rune
	from  []int // for each rune, the byte of the original that it stands for
}

func fold(text string) folded {
	f := folded{make([]rune, 0, len(text)), make([]int, 0, len(text))}
	for at, original := range text {
		for _, r := range norm.NFKD.String(string(original)) {
			r = plain(r)
			spare := r == ' ' && (len(f.runes) == 0 || f.runes[len(f.runes)-1] == ' ')
			if !spare && !unicode.In(r, unicode.Mn, unicode.Cf) {
				f.runes, f.from = append(f.runes, r), append(f.from, at)
			}
		}
	}
	return f
}

func plain(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.Is(unicode.Quotation_Mark, r), r == '`':
		return '\''
	case unicode.Is(unicode.Dash, r), r == '¬': // transcribers end a broken word with ¬
		return '-'
	}
	return unicode.ToLower(r)
}
