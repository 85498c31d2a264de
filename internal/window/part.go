package window

import (
	"slices"

	"foxing/page"
)

// QuestionHeight undoes [Stack] from the pixels of a grey image alone: it returns how many rows the
// question takes. That is justified type on pure white, so it ends with the first line that does not
// fill the width, or else before the first ink that is not such a line.
func QuestionHeight(grey page.Image) int {
	const bearing = 4 // the most white beside a line's ink
	blank := func(y, from, to int) bool {
		return !slices.ContainsFunc(grey.Row(y)[from:to], func(level uint8) bool { return level != page.White })
	}
	height, margin := 0, min(questionMargin+bearing, grey.Width)
	for y := 0; ; {
		for y < grey.Height && blank(y, 0, grey.Width) {
			y++
		}
		top, atLeft, lastAtRight := y, false, -questionSize
		// The dots and accents of a line may stand clear of the rest.
		for ; y < grey.Height && (!blank(y, 0, grey.Width) || y-top < minQuestionSize/2); y++ {
			atLeft = atLeft || !blank(y, 0, margin)
			if !blank(y, grey.Width-margin, grey.Width) {
				lastAtRight = y
			}
		}
		if !atLeft || y > grey.Height/2 {
			return height
		}
		// Lines may touch, and then it is the last that counts.
		if height = y + questionMargin; lastAtRight < max(top, y-questionSize+1) {
			return height
		}
	}
}
