package crop

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"foxing/internal/quantile"
	"foxing/layout"
	"foxing/page"
)

const (
	// A region is a paragraph, and fills the width, if it is nearly as wide as the page's usual
	// column, or tall enough for several lines and not a mere strip. Anything else is a scrap.
	wideShare, tallShare, stripShare = 0.8, 0.4, 0.25
	// edgeShare is how far, as a share of its width, the two edges of a column may wander together.
	edgeShare = 0.05
	// widestNeighbour, in usual columns, keeps a scrap from taking the scale of a headline across two.
	widestNeighbour = 1.5
	// mostColumns bounds the usual column from below, for a page that holds only scraps.
	mostColumns = 10
	// largestScale is the most that anything is enlarged.
	largestScale = 8
)

// piece is a region's place in the column.
type piece struct {
	region layout.Region
	// outlines holds the region's own, and those of the lines that jut out of it.
	outlines   [][]page.Point
	box        page.Box // around them
	hasColumns bool     // so its lines are not read from the top
	frame
	extent // of the outlines

	scale                    float64
	left, top, width, height int
	lines                    []textLine
}

// textLine is a transcribed line, and the row of the piece at its middle.
type textLine struct {
	text string
	row  int
}

// anywhere is the row of text whose place within its region is not known.
const anywhere = -1

func (p *piece) bottom() int { return p.top + p.height }

// onPiece returns where a point of the page lies on the piece, and onPage the reverse.
func (p *piece) onPiece(q page.Point) (x, y float64) {
	x, y = p.level(q)
	return (x - p.x0) * p.scale, (y - p.y0) * p.scale
}

func (p *piece) onPage(x, y float64) (float64, float64) {
	return p.unlevel(p.x0+x/p.scale, p.y0+y/p.scale)
}

// source returns the box on the page around some rows of the piece.
func (p *piece) source(top, bottom int) page.Box {
	var corners [4]page.Point
	for i := range corners {
		x, y := p.onPage(float64(i%2)*(p.x1-p.x0)*p.scale, float64([]int{top, bottom}[i/2]))
		corners[i] = page.Point{X: float32(x), Y: float32(y)}
	}
	return page.Bounds(corners[:])
}

// plan gives every text region that lies on the page its scale and its rows.
func plan(bounds page.Box, l *layout.Layout) (pieces []piece) {
	for _, region := range l.TextRegions() {
		sin, cos := math.Sincos(float64(cmp.Or(region.Skew, l.Skew)) * math.Pi / 180)
		pieces = append(pieces, frame{sin, cos, bounds}.pieces(region)...)
	}
	pieces = slices.DeleteFunc(pieces, func(p piece) bool { return p.x1-p.x0 < 1 || p.y1-p.y0 < 1 || p.box.Intersect(bounds).Empty() })
	usual, top := max(usualWidth(pieces), float64(bounds.X1)/mostColumns), 0
	for i := range pieces {
		p := &pieces[i]
		from, to := p.column(pieces, usual)
		p.scale = min(page.Side/(to-from), largestScale)
		p.width, p.height = min(max(int(float64((p.x1-p.x0)*p.scale)+0.5), 1), page.Side), max(int(float64((p.y1-p.y0)*p.scale)+0.5), 1)
		p.left, p.top = min(max(int((p.x0-from)*p.scale), 0), page.Side-p.width), top
		top = p.bottom()
	}
	return pieces
}

// usualWidth returns the width of the region at the middle of the page's text, by area.
func usualWidth(pieces []piece) float64 {
	sorted := slices.SortedFunc(slices.Values(pieces), func(a, b piece) int { return cmp.Compare(a.x1-a.x0, b.x1-b.x0) })
	if len(sorted) == 0 {
		return 0
	}
	areas := make([]float64, len(sorted))
	for i, p := range sorted {
		areas[i] = (p.x1 - p.x0) * (p.y1 - p.y0)
	}
	middle := sorted[quantile.Bin(areas, 0.5)]
	return middle.x1 - middle.x0
}

func (p *piece) isParagraph(usual float64) bool {
	width := p.x1 - p.x0
	return width >= wideShare*usual || p.y1-p.y0 >= tallShare*width && width >= stripShare*usual
}

// column returns the stretch of the page that fills the crop's width. A paragraph fills it by
// itself. A scrap keeps the scale of the nearest paragraph above or below it, or of one that has the
// same edges: it is then a short paragraph of a narrow column, however near a wide one is.
func (p *piece) column(pieces []piece, usual float64) (from, to float64) {
	if p.isParagraph(usual) {
		return p.x0, p.x1
	}
	centre, nearest := (p.x0+p.x1)/2, math.Inf(1)
	from, to = centre-usual/2, centre+usual/2
	for i := range pieces {
		o, parallel := p.seen(&pieces[i])
		if !parallel || o.x0 > centre || centre > o.x1 || !pieces[i].isParagraph(usual) {
			continue
		}
		width, distance := o.x1-o.x0, max(o.y0-p.y1, p.y0-o.y1)
		if math.Abs(p.x0-o.x0)+math.Abs(p.x1-o.x1) <= edgeShare*width {
			return min(p.x0, o.x0), max(p.x1, o.x1)
		}
		if distance < nearest && p.x1-p.x0 <= width && width < widestNeighbour*usual {
			from, to, nearest = o.x0, o.x1, distance
		}
	}
	return from, to
}

// seen returns where another piece lies in p's frame, and whether its lines run much the same way.
func (p *piece) seen(o *piece) (_ extent, parallel bool) {
	if o.frame == p.frame {
		return o.extent, true
	}
	x, y := (o.x0+o.x1)/2, (o.y0+o.y1)/2
	onPageX, onPageY := o.unlevel(x, y)
	toX, toY := p.level(page.Point{X: float32(onPageX), Y: float32(onPageY)})
	moved := extent{o.x0 + toX - x, o.y0 + toY - y, o.x1 + toX - x, o.y1 + toY - y}
	return moved, float64(p.cos*o.cos)+float64(p.sin*o.sin) > math.Sqrt2/2
}

// placeText finds the row of each line. Where only the region has text, its lines are taken to be evenly spaced.
func (p *piece) placeText() {
	for _, line := range p.region.Lines {
		if line.Text == "" {
			continue
		}
		top, bottom := math.Inf(1), math.Inf(-1)
		for _, q := range line.Polygon {
			_, y := p.onPiece(q)
			top, bottom = min(top, y), max(bottom, y)
		}
		row := anywhere
		if len(line.Polygon) > 0 {
			row = min(max(int((top+bottom)/2), 0), p.height-1)
		}
		at := len(p.lines) // some files list their lines out of order
		for at > 0 && row != anywhere && !p.hasColumns && float64(p.lines[at-1].row) > bottom {
			at--
		}
		p.lines = slices.Insert(p.lines, at, textLine{line.Text, row})
	}
	if len(p.lines) > 0 || p.region.Text == "" {
		return
	}
	lines := strings.Split(p.region.Text, "\n")
	for i, text := range lines {
		p.lines = append(p.lines, textLine{text, (2*i + 1) * p.height / (2 * len(lines))})
	}
	if len(lines) == 1 {
		p.lines[0].row = anywhere
	}
}
