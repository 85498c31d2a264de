package ocr

import (
	"slices"
	"unicode"

	"foxing/page"
)

// findSimilarity lets one letter in five be misread.
const findSimilarity = 0.8

// Find returns each place where a word or phrase was read, as one box per line. Letter case and
// punctuation are ignored, a word may be broken over two lines, and a few letters may be wrong.
func Find(words []page.Word, phrase string) [][]page.Box {
	want := bare(phrase)
	var places [][]page.Box
	for first := 0; first < len(words) && len(want) > 0; first++ {
		end, score := closestRun(words, first, want)
		if score < findSimilarity {
			continue
		}
		if _, without := closestRun(words[:end], first+1, want); without >= score {
			continue // a short word before the phrase
		}
		var boxes []page.Box
		for i := first; i < end; i++ {
			if i == first || words[i].Line != words[i-1].Line {
				boxes = append(boxes, page.Box{})
			}
			boxes[len(boxes)-1] = boxes[len(boxes)-1].Union(words[i].Box)
		}
		places, first = append(places, boxes), end-1
	}
	return places
}

// closestRun returns the end of the run of words from first on that is most like want.
func closestRun(words []page.Word, first int, want []rune) (end int, score float64) {
	var run []rune
	for i := first; i < len(words) && len(run) < len(want); i++ {
		run = append(run, bare(words[i].Text)...)
		if s := similarity(run, want); s > score {
			end, score = i+1, s
		}
	}
	return end, score
}

func bare(text string) []rune {
	return slices.DeleteFunc(fold(text).runes, func(r rune) bool { return r == ' ' || unicode.IsPunct(r) })
}
