package tokenizer

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// addedToken is a string that has its own id wherever it stands.
type addedToken struct {
	ID         int32
	Content    string
	Special    bool
	Normalized bool
	SingleWord bool `json:"single_word"`
	// It takes in the white space on that side.
	LStrip, RStrip bool
}

// addedTokens lists tokens by their first byte, longest first.
type addedTokens struct {
	byFirst        [256][]addedToken
	all, unspecial int
}

func (a *addedTokens) add(token addedToken) {
	list := &a.byFirst[token.Content[0]]
	at, _ := slices.BinarySearchFunc(*list, token, func(a, b addedToken) int { return len(b.Content) - len(a.Content) })
	*list = slices.Insert(*list, at, token)
	if a.all++; !token.Special {
		a.unspecial++
	}
}

// split yields the added tokens of a text with their ids, and what lies between them with [None].
func (a *addedTokens) split(text string, specials bool) iter.Seq2[string, int32] {
	return func(yield func(string, int32) bool) {
		for text != "" {
			at, token := a.find(text, specials)
			if token == nil {
				yield(text, None)
				return
			}
			before, after := text[:at], text[at+len(token.Content):]
			if token.LStrip {
				before = strings.TrimRightFunc(before, unicode.IsSpace)
			}
			if token.RStrip {
				after = strings.TrimLeftFunc(after, unicode.IsSpace)
			}
			if before != "" && !yield(before, None) || !yield(token.Content, token.ID) {
				return
			}
			text = after
		}
	}
}

func (a *addedTokens) find(text string, specials bool) (int, *addedToken) {
	if a.all == 0 || !specials && a.unspecial == 0 {
		return 0, nil
	}
	for at := range len(text) {
		list := a.byFirst[text[at]]
		for i := range list {
			if token := &list[i]; (specials || !token.Special) && strings.HasPrefix(text[at:], token.Content) {
				return at, token
			}
		}
	}
	return 0, nil
}
