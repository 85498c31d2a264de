package passage

import (
	"slices"
	"strings"
	"unicode"
)

// Phrase is words to be found as they are, but for case, accents, old letter forms and punctuation.
// It is for use by one goroutine.
type Phrase struct {
	spellings [][]rune
	text      folded
}

// NewPhrase returns nil for a text without a letter or figure. A hyphen in it also matches no hyphen,
// since one at the end of a printed line is taken out.
func NewPhrase(text string) *Phrase {
	const mostSpellings = 8
	spellings := []string{""}
	for _, r := range text {
		count := len(spellings)
		if unicode.Is(unicode.Dash, r) && count < mostSpellings {
			spellings = append(spellings, spellings...)
		}
		for i := range count {
			spellings[i] += string(r)
		}
	}
	p := &Phrase{}
	for _, spelling := range spellings {
		var f folded
		if f.set(spelling); len(f.runes) > 1 && !slices.ContainsFunc(p.spellings, func(s []rune) bool { return slices.Equal(s, f.runes) }) {
			p.spellings = append(p.spellings, f.runes)
		}
	}
	if len(p.spellings) == 0 {
		return nil
	}
	return p
}

// Needs returns, for each spelling, the beginnings of grams that any passage in which it starts must have.
// They are whole grams unless the phrase is one letter.
func (p *Phrase) Needs() (sets [][]string) {
	for _, spelling := range p.spellings {
		var set []string
		for at := 0; at+gramLength <= min(len(spelling), overlap); at++ {
			set = append(set, gramAt(spelling, at).String())
		}
		if set == nil {
			set = []string{strings.TrimRight(gramAt(spelling, 0).String(), string(gap)) + string(gap)}
		}
		sets = append(sets, set)
	}
	return sets
}

// Find returns the places at which the phrase starts in a passage. They may end in what follows it.
func (p *Phrase) Find(passage, following string) (found []Span) {
	f := &p.text
	f.set(passage + following)
	for first := range f.words {
		if f.from[first+1] >= len(passage) {
			break
		}
		for _, spelling := range p.spellings {
			if end := first + len(spelling); end <= len(f.runes) && slices.Equal(f.runes[first:end], spelling) {
				found = append(found, f.span(first, end-1))
				break
			}
		}
	}
	return found
}

// Reach returns how many of the following passages a text of this many bytes may run into.
func Reach(length int) int { return 1 + 2*length/shortest }
