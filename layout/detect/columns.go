package detect

import (
	"cmp"
	"slices"
)

const (
	// narrowestColumn is in type sizes. It is about twelve letters; what is narrower is a column
	// of a table or the numbers of a list.
	narrowestColumn = 12.0
	// narrowShare is how narrow a column may be beside the page's usual one, unless its gutter is
	// as long as the others.
	narrowShare = 0.62
	// fullColumn, in type sizes, is wide enough however wide the page's usual column is.
	fullColumn = 2 * narrowestColumn
	// fullLines is the quantile of the lines' lengths that gives a column's width: headings and
	// the last lines of paragraphs are short.
	fullLines = 0.7
)

// dropNarrow removes the gutters of tables, lists and chance rivers, which would cut a column
// lengthwise. It admits the strongest first, and each only if it leaves a column on both sides.
func (f *field) dropNarrow(candidates []*gutter) (kept []*gutter) {
	slices.SortStableFunc(candidates, func(a, b *gutter) int { return cmp.Compare(b.evidence, a.evidence) })
	var major []*gutter
	for _, g := range candidates {
		left, right := f.sides(g, kept)
		if narrower := min(left, right); narrower < f.px(narrowestColumn) && !f.atMargin(g, kept, left < right) {
			continue
		}
		kept = append(kept, g)
		if g.evidence > candidates[0].evidence/2 {
			major = append(major, g)
		}
	}
	var widths []weighted
	for _, g := range major {
		left, right := f.sides(g, kept[:len(major)])
		widths = append(widths, weighted{left, len(g.x)}, weighted{right, len(g.x)})
	}
	usual := byWeight(widths, half)
	minor := slices.Clone(kept[len(major):])
	kept = kept[:len(major)]
	for _, g := range minor {
		left, right := f.sides(g, kept)
		if float64(min(left, right)) >= min(narrowShare*float64(usual), fullColumn*f.size) || f.atMargin(g, kept, left < right) || 2*min(left, right) >= 3*f.px(narrowestColumn) && f.partsProse(g) {
			kept = append(kept, g)
		}
	}
	return kept
}

// partsProse reports whether a gutter is certain, and has running text on both sides. Tables and lists have more white.
func (f *field) partsProse(g *gutter) bool {
	reach := f.px(narrowestColumn) / f.dx
	var left, right []weighted
	for y := g.top; y < g.bottom(); y += f.dy {
		row, x := f.mergedRow(y/f.dy), g.at(y)/f.dx
		filled := func(squares []cover) (n weighted) {
			for _, c := range squares {
				if c == written {
					n = weighted{n.value + 1, 1}
				}
			}
			return n
		}
		left, right = append(left, filled(row[max(x-reach, 0):x])), append(right, filled(row[x:min(x+reach, f.columns)]))
	}
	return g.evidence >= 2*sure && 3*min(byWeight(left, half), byWeight(right, half)) > 2*reach
}

// atMargin reports whether a gutter is long and has only a strip beyond it, such as marginal notes
// or the edge of the facing page.
func (f *field) atMargin(g *gutter, others []*gutter, toLeft bool) bool {
	mostOfThePage := 5*(g.bottom()-g.top) >= 4*f.printed.height()
	if g.evidence < 2*sure || !mostOfThePage {
		return false
	}
	middle := (g.top + g.bottom()) / 2
	return !slices.ContainsFunc(others, func(o *gutter) bool {
		return o != g && o.passes(middle) && (o.at(middle) < g.at(middle)) == toLeft
	})
}

// sides returns the width of the text on either side of a gutter, up to the next one.
func (f *field) sides(g *gutter, others []*gutter) (left, right int) {
	var lefts, rights []weighted
	for y := g.top; y < g.bottom(); y += f.dy {
		x, low, high := g.at(y), 0, f.width
		for _, o := range others {
			if o != g && o.passes(y) {
				if at := o.at(y); at <= x {
					low = max(low, at)
				} else {
					high = min(high, at)
				}
			}
		}
		row := f.row(y / f.dy)
		if extent := f.extent(row[low/f.dx : x/f.dx]); extent > 0 {
			lefts = append(lefts, weighted{extent, 1})
		}
		if extent := f.extent(row[x/f.dx : high/f.dx]); extent > 0 {
			rights = append(rights, weighted{extent, 1})
		}
	}
	return byWeight(lefts, fullLines), byWeight(rights, fullLines)
}

// extent returns the distance in pixels from the first covered square to the last.
func (f *field) extent(row []cover) int {
	_, first := gap(row, 0)
	end, _ := gap(row, len(row))
	return max(end-first, 0) * f.dx
}
