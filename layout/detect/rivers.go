package detect

import "slices"

// Lengths in type sizes.
const (
	wideGap = 2.5 // more than the word spaces of a loose line
	flush   = 0.3 // how far the ends of justified lines stray
	// Narrower gaps lie between letters, and wider ones between columns or after a line's end.
	narrowestSpace, widestSpace = 0.5, 3.0
)

// Quantiles of the gaps along a stretch. The ends of paragraphs make some of them wide, so the narrow ones tell.
const narrowGaps, narrowestGaps = 0.25, 0.2

// A gutter has at least two lines on both sides, or so many on one, as beside a picture.
const linesOnOneSide = 4

// isRiver reports whether a stretch of a path is no more than word spaces that line up by chance.
// Of its rows, that many have evidence.
func (f *field) isRiver(g *gutter, path []int, top, bottom, counted int) bool {
	if f.narrowAndRagged(path, top, bottom) {
		return true
	}
	if g.evidence >= certain {
		return false
	}
	var heights []weighted
	f.nearby.each(g.surroundings(f.px(widestGutter/2)), func(_ int, b blob) { heights = append(heights, weighted{b.height(), b.area()}) })
	letterHeight := byWeight(heights, half)
	oneLine := counted*f.dy < 2*letterHeight
	return oneLine || !f.widerThanSpaces(path, top, bottom, letterHeight)
}

// narrowAndRagged reports whether a stretch has no rule, little width and no straight edge on either side.
func (f *field) narrowAndRagged(path []int, top, bottom int) bool {
	var lefts, rights, widths []weighted
	rules := 0
	for y := top; y < bottom; y++ {
		left, right := path[y], path[y]
		if row := f.mergedRow(y); row[path[y]] < written {
			left, right = gap(row, path[y])
		}
		if slices.Contains(f.row(y)[left:right], ruled) {
			rules++
		}
		if f.flanked(left, right) {
			lefts, rights, widths = append(lefts, weighted{left, 1}), append(rights, weighted{right, 1}), append(widths, weighted{right - left, 1})
		}
	}
	const lowerQuartile, upperQuartile = 0.25, 0.75
	uneven := func(edge []weighted) bool {
		return (byWeight(edge, upperQuartile)-byWeight(edge, lowerQuartile))*f.dx > f.px(flush)
	}
	hardlyRuled := 3*rules <= len(widths)
	return hardlyRuled && byWeight(widths, narrowGaps)*f.dx < f.px(wideGap) && uneven(lefts) && uneven(rights)
}

// widerThanSpaces reports whether a stretch is ruled, or plainly wider than the word spaces around it.
func (f *field) widerThanSpaces(path []int, top, bottom, letterHeight int) bool {
	var own, spaces []weighted
	for y := top; y < bottom; y++ {
		row := f.row(y)
		from, to := max(path[y]-f.px(widestGutter)/f.dx, 0), min(path[y]+f.px(widestGutter)/f.dx, f.columns)
		for x := from; x < to; x++ {
			left, right := gap(row, x)
			switch width := (right - left) * f.dx; {
			case row[x] >= written:
				continue
			case left <= path[y] && path[y] < right && slices.Contains(row[left:right], ruled):
				own = append(own, weighted{f.width, 1})
			case left <= path[y] && path[y] < right:
				own = append(own, weighted{width, 1})
			case f.px(narrowestSpace) <= width && width <= f.px(widestSpace):
				spaces = append(spaces, weighted{width, 1})
			}
			x = right
		}
	}
	halfAsWideAgain := 3 * byWeight(spaces, half) / 2
	return byWeight(own, narrowestGaps) >= max(halfAsWideAgain, letterHeight) // large type has wider spaces than any counted
}

// partsLines reports whether a gutter has several lines beside it. A wide space in one large line
// gives as much evidence.
func (f *field) partsLines(g *gutter) bool {
	var left, right []blob
	f.nearby.each(g.surroundings(f.px(widestGutter/2)), func(_ int, b blob) {
		if b.centreX() < g.at(b.centreY()) {
			left = append(left, b)
		} else {
			right = append(right, b)
		}
	})
	lefts, rights := len(f.lines(left)), len(f.lines(right))
	return min(lefts, rights) >= 2 || max(lefts, rights) >= linesOnOneSide
}
