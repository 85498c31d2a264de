package detect

import "slices"

// Lengths in type sizes.
const (
	wideGap = 2.5 // more than the word spaces of a loose line
	flush   = 0.3 // how far the ends of justified lines stray
)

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
	letterHeight := quantile(heights, 0.5)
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
	ragged := func(edge []weighted) bool { return (quantile(edge, 0.75)-quantile(edge, 0.25))*f.dx > f.px(flush) }
	return 3*rules <= len(widths) && quantile(widths, 0.25)*f.dx < f.px(wideGap) && ragged(lefts) && ragged(rights)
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
			case f.px(0.5) <= width && width <= f.px(3):
				spaces = append(spaces, weighted{width, 1})
			}
			x = right
		}
	}
	return quantile(own, 0.2) >= max(3*quantile(spaces, 0.5)/2, letterHeight) // large type has wider spaces than any counted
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
	return min(lefts, rights) >= 2 || max(lefts, rights) >= 4
}
