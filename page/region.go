package page

import "slices"

// RegionType says what a region holds. The names are those of PAGE XML, where it has one.
type RegionType string

// The types of region. All but Picture and Separator hold text.
const (
	Paragraph   RegionType = "paragraph"
	Heading     RegionType = "heading"
	Header      RegionType = "header" // a newspaper's title and date line
	DropCapital RegionType = "drop-capital"
	Caption     RegionType = "caption"
	Advert      RegionType = "advert"
	Table       RegionType = "table"
	Picture     RegionType = "picture"
	Separator   RegionType = "separator" // a printed rule
)

// Region is a block of lines, a picture or a rule.
type Region struct {
	Type    RegionType
	Polygon []Point
	// Its lines are those of the page from FirstLine up to EndLine.
	FirstLine, EndLine int32
}

// AddRegion makes a region of the upright lines from first on, if there are any.
func (p *Page) AddRegion(kind RegionType, first int) { p.Enclose(kind, first, len(p.Regions)) }

// Enclose is AddRegion for a block with rules or pictures in it, which are the regions from firstPart on.
// They stay regions, and come before the block.
func (p *Page) Enclose(kind RegionType, firstLine, firstPart int) {
	if firstLine == len(p.Lines) {
		return
	}
	var ink Box
	for _, line := range p.Lines[firstLine:] {
		ink = ink.Union(Bounds(line.Polygon))
	}
	for i := range p.Regions[firstPart:] {
		part := &p.Regions[firstPart+i]
		ink, part.FirstLine, part.EndLine = ink.Union(Bounds(part.Polygon)), int32(firstLine), int32(firstLine)
	}
	p.addRegion(kind, ink, firstLine)
}

// AddPicture labels a picture.
func (p *Page) AddPicture(ink Box) { p.addRegion(Picture, ink, len(p.Lines)) }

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
		return r.FirstLine == r.EndLine && (r.Type != Separator && r.Type != Picture || len(r.Polygon) == 0)
	})
}
