package degrade

import (
	"slices"

	"foxing/page"
)

// These effects show what lies round a page. Unless its margins are known to have room, the page
// shrinks, so no text is lost.

// pageEdge shows one or two worn edges of the leaf, and the leaves under it.
type pageEdge struct {
	Width   reals `yaml:"width" within:"0.002,0.1"` // as a share of the shorter side
	Backing ints  `yaml:"backing" within:"0,255"`   // the level of what is behind
}

func newPageEdge() effect { return &pageEdge{Width: span(0.01, 0.045), Backing: span(0, 140)} }

func (e *pageEdge) apply(j *job) bool {
	var widths [4]float64
	widths[2*j.random.IntN(2)] = j.amount("width", e.Width)
	if j.happens("corner", 0.5) {
		widths[1+2*j.random.IntN(2)] = j.amount("width", e.Width)
	}
	backing, leaf, leaves := j.between("backing", e.Backing), max(int(j.em()/5), 2), j.random.IntN(4)
	j.surround(widths, 0.6, 1, func(depth, paper int) int {
		if depth/leaf < leaves { // each lies in the shadow of the one above
			return paper * (5*leaf + 4*(depth%leaf)) / (10 * leaf)
		}
		return backing
	})
	return true
}

// filmBorder is the black round a frame of microfilm.
type filmBorder struct {
	Width reals `yaml:"width" within:"0.002,0.1"` // as a share of the shorter side; drawn for each side
}

func newFilmBorder() effect { return &filmBorder{Width: span(0.005, 0.045)} }

func (b *filmBorder) apply(j *job) bool {
	black := j.random.IntN(30)
	j.surround(j.allRound(b.Width), 0.15, max(int(j.em()*j.draw(0.1, 0.5)), 1), func(int, int) int { return black })
	return true
}

// scannerBed is the lid or the table of a scanner, on which the page casts a shadow.
type scannerBed struct {
	Width reals `yaml:"width" within:"0.002,0.1"` // as for filmBorder
	Level ints  `yaml:"level" within:"0,255"`
}

func newScannerBed() effect { return &scannerBed{Width: span(0.01, 0.05), Level: span(90, 255)} }

func (b *scannerBed) apply(j *job) bool {
	bed, shadow := j.between("level", b.Level), max(int(j.em()*j.draw(0.2, 0.6)), 2)
	j.surround(j.allRound(b.Width), 0.1, 1, func(depth, _ int) int { return bed * (shadow + 2*min(depth, shadow)) / (3 * shadow) })
	return true
}

func (j *job) allRound(width reals) (widths [4]float64) {
	for side := range widths {
		widths[side] = j.amount("width", width)
	}
	return widths
}

// surround shrinks the page by some widths at its left, top, right and foot, and paints what is then
// beside it, given how far out a pixel lies and the paper's level. The edge is ragged by up to a
// share of its width, and soft over some pixels.
func (j *job) surround(widths [4]float64, ragged float64, softness int, paint func(depth, paper int) int) {
	size := j.size()
	for side := range widths {
		widths[side] = product(widths[side], min(size.x, size.y))
	}
	low, kept := vector{widths[0], widths[1]}, size.minus(vector{widths[0] + widths[2], widths[1] + widths[3]})
	if !j.typesetWithin(low, low.plus(kept)) {
		j.shiftBy(func(at vector) vector {
			return vector{(at.x - low.x) * size.x / kept.x, (at.y - low.y) * size.y / kept.y}.minus(at)
		})
		j.prepare(planes)
	}
	paper, _ := j.levels()
	for side, width := range widths {
		edges := j.edge(side, width, ragged)
		shades := sized(&j.line, slices.Max(edges))
		for c, plane := range j.planes() {
			for depth := range shades {
				shades[depth] = uint8(paint(depth, int(paper[c])))
			}
			paintSide(plane, side, edges, shades, softness)
		}
	}
	j.levelsHold = false
}

// typesetWithin reports whether the page is one that was typeset, with all its print between two corners.
func (j *job) typesetWithin(low, high vector) bool {
	if len(j.Letters) == 0 || len(j.Points) > 0 {
		return false
	}
	j.prepare(planes)
	var ink page.Box
	for i := range j.Words {
		ink = ink.Union(j.Words[i].Box)
	}
	for i := range j.Regions {
		ink = ink.Union(page.Bounds(j.Regions[i].Polygon))
	}
	return float64(ink.X0) > low.x && float64(ink.Y0) > low.y && float64(ink.X1) < high.x && float64(ink.Y1) < high.y
}

// edge returns how far in the page begins, at each place along one of its sides.
func (j *job) edge(side int, width, ragged float64) []int {
	length, across := j.Height, j.Width
	if side%2 == 1 {
		length, across = across, length
	}
	j.field.Reset(length, 70)
	j.noise(4, 50)
	j.noise(0.4, 30)
	slant := j.draw(-0.4, 0.4) // a page is never laid quite square
	edges := sized(&j.places, length)
	for along, wear := range j.field.Row(0) {
		lost := product(ragged, float64(wear)/page.White) + max(slant*float64(along)/float64(length), -slant*float64(length-along)/float64(length))
		edges[along] = min(max(int(width*(1-lost)), 0), across)
	}
	return edges
}

// paintSide paints what lies outside the edges. The shades are by the distance from the edge.
func paintSide(plane page.Image, side int, edges []int, shades []uint8, softness int) {
	start := [...]int{0, 0, plane.Width - 1, (plane.Height - 1) * plane.Width}[side]
	onward, inward := plane.Width, 1-side
	if side%2 == 1 {
		onward, inward = 1, (2-side)*plane.Width
	}
	for along, edge := range edges {
		at := start + along*onward + (edge-1)*inward
		for depth, shade := range shades[:edge] {
			if depth+1 < softness {
				was := int(plane.Pix[at])
				shade = uint8(was + (int(shade)-was)*(depth+1)/softness)
			}
			plane.Pix[at], at = shade, at-inward
		}
	}
}
