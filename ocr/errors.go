package ocr

import (
	"strings"

	"foxing/internal/levenshtein"
)

// Errors counts the edits that turn a true text into what was read.
type Errors struct {
	Edits  int // insertions, deletions and substitutions
	Length int // of the true text
}

// Add pools the errors of two texts.
func (e Errors) Add(other Errors) Errors {
	return Errors{e.Edits + other.Edits, e.Length + other.Length}
}

// Rate returns the edits per character or word of the true text. It can exceed 1.
func (e Errors) Rate() float64 {
	return float64(e.Edits) / float64(max(e.Length, 1))
}

// CharacterErrors compares two texts by code point. Any run of white space counts as one space.
func CharacterErrors(truth, read string) Errors {
	want := characters(truth)
	return Errors{levenshtein.Distance(want, characters(read)), len(want)}
}

// WordErrors compares two texts word by word.
func WordErrors(truth, read string) Errors {
	want := strings.Fields(truth)
	return Errors{levenshtein.Distance(want, strings.Fields(read)), len(want)}
}

// Similarity is 1 less the edit distance as a share of the longer text: 1 for equal texts, 0 for
// texts with nothing in common.
func Similarity(a, b string) float64 {
	return similarity(characters(a), characters(b))
}

func similarity(a, b []rune) float64 {
	return 1 - float64(levenshtein.Distance(a, b))/float64(max(len(a), len(b), 1))
}

func characters(text string) []rune {
	return []rune(strings.Join(strings.Fields(text), " "))
}
