// Package transcript gives the running text of a scanned page, with the box of each word. The text
// is that of the archive's layout file where it has some, and otherwise a reader's.
package transcript

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"foxing/layout"
	"foxing/page"
)

// Transcript is the text of a page in reading order.
type Transcript struct {
	// Text has a space between words and a newline between regions. Words that the end of a line
	// broke are whole again.
	Text          string
	Words         []Word
	Width, Height int32 // of the page, in the unit of the boxes
}

// Word is Text[Start:End]. Each half of a broken word is one.
type Word struct {
	Start, End int
	Box        page.Box
	Line       int // counted through the page
}

// Of returns the text of a layout. Where a line has no words, or a region no lines, their boxes are estimated.
func Of(l *layout.Layout) Transcript {
	t := Transcript{Width: int32(l.Width), Height: int32(l.Height)}
	var text []byte
	number := 0
	for _, region := range l.TextRegions() {
		between := "\n"
		for _, line := range linesOf(region) {
			words := strings.Fields(strings.ToValidUTF8(line.Text, "\uFFFD"))
			for i, box := range wordBoxes(line, words) {
				if last := len(t.Words) - 1; last >= 0 {
					if kept, broken := mend(string(text[t.Words[last].Start:]), words[i]); i == 0 && broken {
						t.Words[last].End = t.Words[last].Start + kept
						text, between = text[:t.Words[last].End], ""
					}
					text = append(text, between...)
				}
				t.Words = append(t.Words, Word{len(text), len(text) + len(words[i]), box, number})
				text, between = append(text, words[i]...), " "
			}
			number++
		}
	}
	t.Text = string(text)
	return t
}

// hyphens end the first half of a broken word. Transcribers write ¬ and =, and Fraktur has ⸗.
const hyphens = "-¬⸗=‐\u00ad"

// mend reports whether the last word of a line goes on in the next, and how many of its bytes stay.
// The hyphen stays before a capital, as in New-York.
func mend(last, next string) (kept int, broken bool) {
	stem := strings.TrimRight(last, hyphens)
	before, _ := utf8.DecodeLastRuneInString(stem)
	after, _ := utf8.DecodeRuneInString(next)
	switch {
	case utf8.RuneCountInString(last[len(stem):]) != 1 || !unicode.In(before, unicode.L, unicode.M) || !unicode.IsLetter(after):
		return 0, false
	case unicode.IsUpper(after) && !unicode.IsUpper(before):
		return len(last), true
	}
	return len(stem), true
}

// Within returns the words that have a byte from start up to end.
func (t Transcript) Within(start, end int) []Word {
	first := sort.Search(len(t.Words), func(i int) bool { return t.Words[i].End > start })
	rest := t.Words[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Start >= end })]
}

// Boxes returns where Text[start:end] is on the page: one box for each line.
func (t Transcript) Boxes(start, end int) (boxes []page.Box) {
	words := t.Within(start, end)
	for i, word := range words {
		if i == 0 || word.Line != words[i-1].Line {
			boxes = append(boxes, page.Box{})
		}
		boxes[len(boxes)-1] = boxes[len(boxes)-1].Union(word.Box)
	}
	return boxes
}
