package ocr

import (
	"strings"

	"foxing/layout"
	"foxing/page"
)

// Words returns the words of a PAGE, ALTO or hOCR page in reading order. A transcribed line
// without word boxes counts as one word, so places within it are estimates.
func Words(l *layout.Layout) []page.Word {
	var words []page.Word
	var number int32
	for _, region := range l.TextRegions() {
		for _, line := range region.Lines {
			before := len(words)
			add := func(text string, box page.Box) {
				if text = strings.TrimSpace(text); text != "" && !box.Empty() {
					words = append(words, page.Word{Text: text, Box: box, Quad: box.Quad(), Line: number})
				}
			}
			for _, word := range line.Words {
				add(word.Text, word.Box())
			}
			if len(words) == before {
				add(line.Text, line.Box())
			}
			if len(words) > before {
				number++
			}
		}
	}
	return words
}

// Text returns the words as lines of text.
func Text(words []page.Word) string {
	var text strings.Builder
	for i := range words {
		if i > 0 && words[i].Line == words[i-1].Line {
			text.WriteByte(' ')
		} else if i > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(words[i].Text)
	}
	return text.String()
}
