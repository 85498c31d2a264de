package ocr

import (
	"errors"
	"slices"

	"foxing/page"
)

// Why a range of the text has no place on the image.
var (
	ErrNotRead    = errors.New("that part of the text is missing from what was read")
	ErrUnreadable = errors.New("what was read at that place is too unlike the text")
)

const (
	// A range is trusted by its surroundings, this many characters on each side, since a short
	// answer can be wholly misread in the right place or match by chance in the wrong one.
	neighbours = 16
	// Unrelated prose aligns with up to about 0.45 of its characters equal.
	minAgreement = 0.55
	// A range may lack a misread letter or a short word at an end, but no more: it would be
	// labelled in part.
	maxMissingEnd = 4
)

// Alignment pairs the characters of a true text with those read from an image.
type Alignment struct {
	text     folded
	read     reading
	partners []int // for each character of text, its position in read, or unpaired
}

// Align lays the whole text over the words, which may hold more than the text. Since order is kept,
// a phrase that occurs several times is located at the occurrence that is meant.
func Align(text string, words []page.Word) *Alignment {
	a := &Alignment{text: fold(text), read: newReading(words)}
	a.partners = make([]int, len(a.text.runes))
	pair(a.partners, a.text.runes, a.read.runes, 0)
	return a
}

// Agreement returns the share of the text's characters that were read as they are.
func (a *Alignment) Agreement() float64 { return a.agreement(0, len(a.partners)) }

// Plausible reports whether the words are a reading of this text and not of another.
func (a *Alignment) Plausible() bool { return a.Agreement() >= minAgreement }

// agreement counts characters read in between against the range, so that matches picked from all
// over a page do not pass for a reading.
func (a *Alignment) agreement(from, to int) float64 {
	equal, between, previous := 0, 0, unpaired
	for i := from; i < to; i++ {
		partner := a.partners[i]
		if partner == unpaired {
			continue
		}
		if a.read.runes[partner] == a.text.runes[i] {
			equal++
		}
		if previous != unpaired {
			between += min(partner-previous-1, maxMissingEnd) // a stray line is one fault
		}
		previous = partner
	}
	return float64(equal) / float64(max(to-from+between, 1))
}

// Piece is the part of a range of the text that lies on one line.
type Piece struct {
	Start, End int // bytes of the text
	Box        page.Box
}

// Locate returns where bytes start up to end of the text are on the image, line by line.
func (a *Alignment) Locate(start, end int) ([]Piece, error) {
	from, _ := slices.BinarySearch(a.text.from, start)
	to, _ := slices.BinarySearch(a.text.from, end)
	var paired []int
	for i := from; i < to; i++ {
		if a.partners[i] != unpaired && a.text.runes[i] != ' ' && a.read.runes[a.partners[i]] != ' ' {
			paired = append(paired, i)
		}
	}
	if len(paired) == 0 || paired[0]-from > maxMissingEnd || to-1-paired[len(paired)-1] > maxMissingEnd {
		return nil, ErrNotRead
	}
	before, after := max(from-neighbours, 0), min(to+neighbours, len(a.partners))
	// One side is enough: the other may be a line that was not read.
	if max(a.agreement(before, to), a.agreement(from, after)) < minAgreement {
		return nil, ErrUnreadable
	}
	var pieces []Piece
	for len(paired) > 0 {
		line := a.read.line(a.partners[paired[0]])
		count := 1
		for count < len(paired) && a.read.line(a.partners[paired[count]]) == line {
			count++
		}
		first, last := paired[0], paired[count-1]
		if len(pieces) > 0 {
			start = a.text.from[first]
			pieces[len(pieces)-1].End = start
		}
		box := a.read.box(a.widen(first, -1), a.widen(last, +1))
		pieces, paired = append(pieces, Piece{start, end, box}), paired[count:]
	}
	return pieces, nil
}

// widen returns the partner of a character at the end of a piece, moved outwards over what was read
// in the same word and belongs to no other character: a hyphen, or half of an m read as rn.
func (a *Alignment) widen(i, step int) int {
	limit := unpaired
	for next := i + step; next >= 0 && next < len(a.partners) && limit == unpaired; next += step {
		limit = a.partners[next]
	}
	at := a.partners[i]
	for range maxMissingEnd {
		next := at + step
		if next == limit || next < 0 || next >= len(a.read.runes) || a.read.runes[next] == ' ' {
			break
		}
		at = next
	}
	return at
}

// Bounds returns the part of the image that the text takes up, and its share of all that was read.
func (a *Alignment) Bounds() (box page.Box, share float64) {
	paired := 0
	for _, partner := range a.partners {
		if partner != unpaired {
			box, paired = box.Union(a.read.words[a.read.word[partner]].Box), paired+1
		}
	}
	return box, float64(paired) / float64(max(len(a.read.runes), 1))
}
