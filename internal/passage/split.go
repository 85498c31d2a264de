package passage

import (
	"strings"
	"unicode/utf8"
)

// Lengths in bytes.
const (
	// shortest is what a passage has at least, unless it is all of its page. A heading joins what follows.
	shortest = 200
	// longest is some 170 words, which most sentence models can take whole.
	longest = 1000
)

// Split cuts a text, whose paragraphs end in newlines, into passages that together are all of it.
func Split(text string) (passages []string) {
	for text != "" {
		end := len(text)
		if end > shortest {
			if at := strings.IndexByte(text[shortest:], '\n'); at >= 0 && end-(shortest+at+1) >= shortest {
				end = shortest + at + 1
			}
		}
		paragraph := text[:end]
		for pieces := (end + longest - 1) / longest; pieces > 1; pieces-- {
			at := cutNear(paragraph, len(paragraph)/pieces)
			passages, paragraph = append(passages, paragraph[:at]), paragraph[at:]
		}
		passages, text = append(passages, paragraph), text[end:]
	}
	return passages
}

// cutNear returns a place close to the one given: after a sentence if it can, or else after a word.
func cutNear(text string, place int) int {
	const leeway = longest / 8
	for _, stops := range [][]string{{"\n", ". ", "? ", "! ", "。"}, {"; ", ", "}, {" "}} {
		for distance := range leeway {
			for _, at := range []int{place - distance, place + distance} {
				for _, stop := range stops {
					if strings.HasSuffix(text[:at], stop) {
						return at
					}
				}
			}
		}
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[place]); back++ {
		place--
	}
	return place
}
