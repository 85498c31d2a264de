package page

import "slices"

// RegionType says what a region holds. The names are those of PAGE XML, where it has one.
type RegionType string

// The types of region. All but Separator hold text.
const (
	Paragraph   RegionType = "paragraph"
	Heading     RegionType = "heading"
	Header      RegionType = "header" // a newspaper's title and date line
	DropCapital RegionType = "drop-capital"
	Caption     RegionType = "caption"
	Advert      RegionType = "advert"
	Table       RegionType = "table"
	Separator   RegionType = "separator" // a printed rule
)

// Region is a block of lines, or a rule.
type Region struct {
	Type    RegionType
	Polygon []Point
	// Its lines are those of the page from FirstLine up to EndLine.
	FirstLine, EndLine int32
}

// AddRegion makes a region of the upright lines from first on, if there are any.
func (p *Page) AddRegion(kind RegionType, first int) {
	var ink Box
	for _, line := range p.Lines[first:] {
		ink = ink.Union(Bounds(line.Polygon))
	}
	p.addRegion(kind, ink, first)
}

// AddRule labels a printed rule.
func (p *Page) AddRule(ink Box) { p.addRegion(Separator, ink, len(p.Lines)) }

func (p *Page) addRegion(kind RegionType, ink Box, first int) {
	if !ink.Empty() {
		quad := ink.Quad()
		p.points = append(p.points, quad[:]...)
		polygon := slices.Clip(p.points[len(p.points)-len(quad):])
		p.Regions = append(p.Regions, Region{kind, polygon, int32(first), int32(len(p.Lines))})
	}
}

// dropLine renumbers the regions' lines for the loss of one.
func (p *Page) dropLine(line int32) {
	for i := range p.Regions {
		region := &p.Regions[i]
		if region.FirstLine > line {
			region.FirstLine--
		}
		if region.EndLine > line {
			region.EndLine--
		}
	}
}

// clipRegions cuts outlines at the edge, and drops the regions of which nothing is left.
func (p *Page) clipRegions() {
	for i := range p.Regions {
		p.Regions[i].Polygon = p.keep(p.Regions[i].Polygon, p.Bounds(), true)
	}
	p.Regions = slices.DeleteFunc(p.Regions, func(r Region) bool {
		return r.FirstLine == r.EndLine && (r.Type != Separator || len(r.Polygon) == 0)
	})
}
