package wording

import (
	"slices"
	"strings"
	"unicode"

	"foxing/page"
)

// despeckled returns a grey image without its lone dark pixels. Strewn over blank paper they pass for
// lines, which take longer to read than the text does. A full stop has grey edges, and stays.
func despeckled(grey page.Image) page.Image {
	const contrast = 128 // with every neighbour
	clean := grey
	clean.Pix = slices.Clone(grey.Pix)
	for y := range grey.Height {
		for x, level := range grey.Row(y) {
			if level > page.White-contrast {
				continue
			}
			darkest := uint8(page.White)
			for row := max(y-1, 0); row < min(y+2, grey.Height); row++ {
				for column := max(x-1, 0); column < min(x+2, grey.Width); column++ {
					if row != y || column != x {
						darkest = min(darkest, grey.Pix[row*grey.Width+column])
					}
				}
			}
			if darkest >= level+contrast {
				clean.Pix[y*grey.Width+x] = darkest
			}
		}
	}
	return clean
}

// printed leaves out the lines that are no part of the text: those of marks alone, and those much
// fainter than the darkest, which show through from the back.
func printed(grey page.Image, words []page.Word) (kept []page.Word) {
	const faintest = 0.6
	var lines [][]page.Word
	for i, word := range words {
		if i == 0 || word.Line != words[i-1].Line {
			lines = append(lines, nil)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], word)
	}
	lines = slices.DeleteFunc(lines, func(line []page.Word) bool { return !slices.ContainsFunc(line, isWord) })
	inks := make([]float64, len(lines))
	for i, line := range lines {
		inks[i] = ink(grey, line)
	}
	for i, line := range lines {
		if inks[i] > faintest*slices.Max(inks) {
			kept = append(kept, line...)
		}
	}
	return kept
}

// isWord reports whether a word has two letters or digits in a row, or a digit.
func isWord(word page.Word) bool {
	parts := strings.FieldsFunc(word.Text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(parts, func(part string) bool { return len(part) > 1 || unicode.IsDigit(rune(part[0])) })
}

// ink returns how much darker the strokes of a line's words are than the paper between them.
func ink(grey page.Image, line []page.Word) float64 {
	levels := []float64{page.White}
	for _, word := range line {
		box := word.Box.Intersect(grey.Bounds())
		for y := box.Y0; y < box.Y1 && !box.Empty(); y++ {
			for _, level := range grey.Row(int(y))[box.X0:box.X1] {
				levels = append(levels, float64(level))
			}
		}
	}
	slices.Sort(levels)
	return levels[len(levels)*9/10] - levels[len(levels)/25]
}
