package layout

import "foxing/page"

// Of returns the layout of a typeset page, with which it shares its outlines.
func Of(p *page.Page) *Layout {
	lines, words := make([]Line, len(p.Lines)), make([]Word, len(p.Words))
	first := 0
	for i, line := range p.Lines {
		end := first
		for ; end < len(p.Words) && int(p.Words[end].Line) == i; end++ {
			corners := p.Words[end].Box.Quad()
			words[end] = Word{Text: p.Words[end].Text, Min: corners[0], Max: corners[2]}
		}
		lines[i], first = Line{Text: line.Text, Polygon: line.Polygon, Baseline: line.Baseline, Words: words[first:end]}, end
	}
	l := &Layout{Width: float32(p.Width), Height: float32(p.Height)}
	var rules []Region
	for _, region := range p.Regions {
		if region.Type == page.Separator {
			rules = append(rules, Region{Kind: Rule, Polygon: region.Polygon})
			continue
		}
		own := lines[region.FirstLine:region.EndLine]
		l.Regions = append(l.Regions, Region{Type: region.Type, Polygon: region.Polygon, Text: JoinLines(own), Lines: own})
	}
	l.Regions = append(l.Regions, rules...)
	return l
}
