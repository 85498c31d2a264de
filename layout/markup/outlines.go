package markup

import (
	"math"
	"slices"
	"unicode/utf8"

	"foxing/internal/quantile"
	"foxing/layout"
	"foxing/page"
)

// isArea reports whether an outline has both width and height.
func isArea(outline []page.Point) bool { return len(outline) > 2 && !page.Bounds(outline).Empty() }

// completeOutlines gives a region and its lines the outlines that their file leaves out: from a
// line's words or its baseline, and from a region's lines.
func completeOutlines(region *layout.Region) {
	var leading float32
	for i := range region.Lines {
		line := &region.Lines[i]
		line.Polygon = orRectangle(line.Polygon)
		if line.Polygon == nil {
			line.Polygon = aroundWords(line.Words)
		}
		if line.Polygon == nil && len(line.Baseline) > 1 {
			if leading == 0 {
				leading = leadingOf(region.Lines)
			}
			line.Polygon = alongBaseline(line.Baseline, leading)
		}
	}
	region.Polygon = orRectangle(region.Polygon)
	if region.Polygon != nil {
		return
	}
	var all []page.Point
	for _, line := range region.Lines {
		all = append(all, line.Polygon...)
	}
	region.Polygon = orRectangle(rectangle(corners(all)))
}

// orRectangle returns an outline that has an area, or nil. Two points are opposite corners.
func orRectangle(outline []page.Point) []page.Point {
	if len(outline) == 2 {
		outline = rectangle(corners(outline))
	}
	if !isArea(outline) {
		return nil
	}
	return outline
}

func aroundWords(words []layout.Word) []page.Point {
	var box page.Box
	for _, word := range words {
		box = box.Union(word.Box())
	}
	quad := box.Quad()
	return orRectangle(quad[:])
}

// chord returns the length of a baseline from end to end, and the way down from it.
func chord(baseline []page.Point) (length float32, down page.Point) {
	from, to := baseline[0], baseline[len(baseline)-1]
	if from.X-to.X > max(from.Y-to.Y, to.Y-from.Y) { // drawn from the right, as some do for Arabic
		from, to = to, from
	}
	length = float32(math.Hypot(float64(to.X-from.X), float64(to.Y-from.Y)))
	if length == 0 {
		return 0, page.Point{Y: 1}
	}
	return length, page.Point{X: (from.Y - to.Y) / length, Y: (to.X - from.X) / length}
}

// leadingOf returns the usual distance between the baselines of some lines. For a single line it
// goes by the width of the letters.
func leadingOf(lines []layout.Line) float32 {
	const (
		leadingInLetters = 2.6 // type is set on some 1.2 em, and its mean letter is 0.45 em wide
		usualLetters     = 40  // in a line whose text is not known
	)
	var steps, guesses []float32
	lines = slices.DeleteFunc(slices.Clone(lines), func(line layout.Line) bool { return len(line.Baseline) < 2 })
	for i, line := range lines {
		length, down := chord(line.Baseline)
		letters := utf8.RuneCountInString(line.Text)
		if letters == 0 {
			letters = usualLetters
		}
		guesses = append(guesses, leadingInLetters*length/float32(letters))
		if i > 0 {
			a, b := lines[i-1].Baseline[0], line.Baseline[0]
			// A step of under a letter's width leads to more of the same row, or to another column.
			if step := float32((b.X-a.X)*down.X) + float32((b.Y-a.Y)*down.Y); step > guesses[i]/leadingInLetters {
				steps = append(steps, step)
			}
		}
	}
	if len(steps) > 0 {
		return quantile.Of(steps, 0.5)
	}
	return quantile.Median(guesses)
}

// alongBaseline returns the band that a line of type takes up.
func alongBaseline(baseline []page.Point, leading float32) []page.Point {
	const ascent, descent = 0.75, 0.25 // shares of the leading
	_, down := chord(baseline)
	outline := make([]page.Point, 2*len(baseline))
	for i, p := range baseline {
		at := func(share float32) page.Point {
			return page.Point{X: p.X + float32(down.X*share*leading), Y: p.Y + float32(down.Y*share*leading)}
		}
		outline[i], outline[len(outline)-1-i] = at(-ascent), at(descent)
	}
	return orRectangle(outline)
}
