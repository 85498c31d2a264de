package transcript

import (
	"slices"
	"strings"
	"unicode/utf8"

	"foxing/layout"
	"foxing/page"
)

// linesOf returns the lines of a region. If only the region has text, its rows share its height.
func linesOf(region layout.Region) []layout.Line {
	if slices.ContainsFunc(region.Lines, func(line layout.Line) bool { return line.Text != "" }) {
		return region.Lines
	}
	rows := strings.Split(region.Text, "\n")
	lines, box := make([]layout.Line, len(rows)), region.Box()
	for i, row := range rows {
		if len(rows) == len(region.Lines) {
			lines[i] = region.Lines[i]
		} else {
			corners := page.Box{X0: box.X0, Y0: partWay(box.Y0, box.Y1, i, len(rows)), X1: box.X1, Y1: partWay(box.Y0, box.Y1, i+1, len(rows))}.Quad()
			lines[i].Polygon = corners[:]
		}
		lines[i].Text = row
	}
	return lines
}

// wordBoxes returns a box for each of the words of a line's text. That text counts, and not the
// words' own, since people often correct only the line.
func wordBoxes(line layout.Line, words []string) []page.Box {
	boxes := make([]page.Box, len(words))
	whole, length := line.Box(), utf8.RuneCountInString(strings.Join(words, " "))
	from, to := whole.X0, whole.X1
	if line.RightToLeft {
		from, to = to, from
	}
	at := 0
	for i, word := range words {
		if len(line.Words) == len(words) {
			boxes[i] = line.Words[i].Box()
		}
		end := at + utf8.RuneCountInString(word)
		if boxes[i].Empty() {
			a, b := partWay(from, to, at, length), partWay(from, to, end, length)
			boxes[i] = page.Box{X0: min(a, b), Y0: whole.Y0, X1: max(a, b), Y1: whole.Y1}
		}
		at = end + 1
	}
	return boxes
}

func partWay(from, to int32, part, parts int) int32 { return from + int32(int(to-from)*part/parts) }
