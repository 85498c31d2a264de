package layout

import (
	"slices"

	"foxing/internal/polygon"
	"foxing/page"
)

// Bent outlines have many corners. Rounding those to pixels, and thinning them as validators do,
// moves a side by a pixel or so. These margins keep words in their lines and lines in their regions.
const bentLineMargin, bentRegionMargin = 1, 2

var textless = map[page.RegionType]Kind{page.Separator: Rule, page.Picture: Picture}

// Of returns the layout of a typeset page, with which it may share its outlines. Lines that the
// page's edge cuts are left out, since their text is not that of a whole line.
func Of(p *page.Page) *Layout {
	wordsOf := make([][]page.Word, len(p.Lines))
	for first, end := 0, 0; first < len(p.Words); first = end {
		line := p.Words[first].Line
		for end < len(p.Words) && p.Words[end].Line == line {
			end++
		}
		if 0 <= line && int(line) < len(wordsOf) {
			wordsOf[line] = p.Words[first:end]
		}
	}
	l := &Layout{Width: float32(p.Width), Height: float32(p.Height)}
	var others []Region
	fromRight := 0
	for _, typeset := range p.Regions {
		if kind, ok := textless[typeset.Type]; ok {
			others = append(others, Region{Kind: kind, Polygon: typeset.Polygon})
			continue
		}
		region := Region{Type: typeset.Type, Polygon: typeset.Polygon}
		for i := typeset.FirstLine; i < typeset.EndLine; i++ {
			if p.Lines[i].RightToLeft {
				fromRight++
			}
			if !p.Lines[i].Cut {
				region.Lines = append(region.Lines, lineOf(p.Lines[i], wordsOf[i]))
			}
		}
		if slices.ContainsFunc(p.Lines[typeset.FirstLine:typeset.EndLine], isBent) {
			region.Polygon = polygon.Grown(region.Polygon, bentRegionMargin)
		}
		region.Text = JoinLines(region.Lines)
		l.Regions = append(l.Regions, region)
	}
	l.Regions, l.RightToLeft = append(l.Regions, others...), 2*fromRight > len(p.Lines)
	return l
}

func isBent(line page.Line) bool { return len(line.Baseline) > 2 }

func lineOf(typeset page.Line, words []page.Word) Line {
	line := Line{
		Text: typeset.Text, Polygon: typeset.Polygon, Baseline: typeset.Baseline, RightToLeft: typeset.RightToLeft,
		Words: make([]Word, len(words)),
	}
	if isBent(typeset) {
		line.Polygon = polygon.Grown(line.Polygon, bentLineMargin)
	}
	for i := range words {
		box, quad := words[i].Box.Quad(), words[i].Quad
		word := Word{Text: words[i].Text, Min: box[0], Max: box[2]}
		if isBent(typeset) { // a long word leaves its quad, so it takes the stretch of the line between its ends
			word.Polygon = polygon.Cut(polygon.Cut(typeset.Polygon, quad[1], quad[2]), quad[3], quad[0])
		} else if quad[0].Y != quad[1].Y || quad[0].X != quad[3].X {
			word.Polygon = quad[:]
		}
		line.Words[i] = word
	}
	return line
}
