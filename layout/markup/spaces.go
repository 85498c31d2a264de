package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"foxing/layout"
	"foxing/page"
)

const softHyphen = "\u00ad"

// wordSpace is the least gap, as a share of the line's height, that is a space even where the file
// has lost its mark. On a page of Chronicling America with 121 such places, stops and commas stand
// under 0.15 from their words, and all but a few words over 0.3 from each other.
const wordSpace = 0.3

// lineText joins the words of a line with the spaces that its file means.
type lineText struct {
	// marksSpaces says that the file shows where its spaces are. Otherwise they are between all words.
	marksSpaces bool
	outline     []page.Point // of the line

	text   []byte
	last   layout.Word
	spaced bool // a space was marked after the last word
}

func (t *lineText) space() { t.spaced = true }

// add appends a word. Spaces at the ends of its text count as marks.
func (t *lineText) add(word layout.Word) {
	text := strings.TrimSpace(word.Text)
	t.spaced = t.spaced || !strings.HasPrefix(word.Text, text)
	if text == "" {
		t.spaced = t.spaced || word.Text != ""
		return
	}
	if len(t.text) > 0 && (t.spaced || t.apart(word)) {
		t.text = append(t.text, ' ')
	}
	t.text, t.last, t.spaced = append(t.text, text...), word, !strings.HasSuffix(word.Text, text)
}

// apart reports whether a space that is not marked comes before a word.
func (t *lineText) apart(word layout.Word) bool {
	before, _ := utf8.DecodeLastRune(t.text)
	after, _ := utf8.DecodeRuneInString(word.Text)
	if isUnspaced(before) && isUnspaced(after) {
		return false
	}
	if !t.marksSpaces {
		return true
	}
	if word.Min == word.Max || t.last.Min == t.last.Max {
		return false
	}
	low, high := corners(t.outline)
	height := max(high.Y-low.Y, word.Max.Y-word.Min.Y, t.last.Max.Y-t.last.Min.Y)
	return max(word.Min.X-t.last.Max.X, t.last.Min.X-word.Max.X) > wordSpace*height
}

// isUnspaced reports whether a character is Chinese or Japanese, whose words no spaces part.
func isUnspaced(r rune) bool {
	const ideographicMarks, fullWidthForms = 0x30, 0xff // the high bytes of their blocks
	return r >= 0x2e80 && (r>>8 == ideographicMarks || r>>8 == fullWidthForms || unicode.Is(unicode.Han, r))
}
