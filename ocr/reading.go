package ocr

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"

	"foxing/page"
)

// reading is the folded text of some words, in which every character knows its word.
type reading struct {
	words []page.Word
	runes []rune
	word  []int // for each rune; the space after a word belongs to it
}

func newReading(words []page.Word) reading {
	r := reading{words: words}
	for i := range words {
		for _, c := range fold(words[i].Text + " ").runes {
			r.runes, r.word = append(r.runes, c), append(r.word, i)
		}
	}
	return r
}

func (r reading) line(at int) int32 { return r.words[r.word[at]].Line }

// box returns the pixels of the characters first to last, which lie on one line.
func (r reading) box(first, last int) page.Box {
	var box page.Box
	for from := first; from <= last; {
		word := r.word[from]
		start, _ := slices.BinarySearch(r.word, word)
		next, _ := slices.BinarySearch(r.word, word+1)
		letters := r.runes[start : next-1]
		box = box.Union(partOf(r.words[word].Box, letters, from-start, min(last+1-start, len(letters))))
		from = next
	}
	return box
}

// partOf estimates where letters[from:to] lie in their word's box. Tesseract's own boxes for
// characters are often a whole character off.
func partOf(box page.Box, letters []rune, from, to int) page.Box {
	whole := widthOf(letters)
	left, right := widthOf(letters[:from])/whole, widthOf(letters[:to])/whole
	if slices.ContainsFunc(letters, rightToLeft) {
		left, right = 1-right, 1-left
	}
	width := float64(box.X1 - box.X0)
	box.X0, box.X1 = box.X0+int32(math.Floor(left*width)), box.X0+int32(math.Ceil(right*width))
	return box
}

// widthOf is in ems of a typical roman face.
func widthOf(letters []rune) float64 {
	var width float64
	for _, r := range letters {
		switch {
		case strings.ContainsRune(" fijlrt", r), unicode.IsPunct(r):
			width += 0.3
		case r == 'm', r == 'w':
			width += 0.75
		default:
			width += 0.5
		}
	}
	return width
}

func rightToLeft(r rune) bool {
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL
}
