package crop

import (
	"math"

	"foxing/page"
)

// frame is a page that is turned so that a region's lines are level.
type frame struct {
	sin, cos float64
	bounds   page.Box // of the page as it was
}

// Here and elsewhere, products are converted so that arm64 cannot fuse them with sums and round differently.
func (f frame) level(q page.Point) (x, y float64) {
	x, y = float64(q.X), float64(q.Y)
	return float64(f.cos*x) - float64(f.sin*y), float64(f.sin*x) + float64(f.cos*y)
}

func (f frame) unlevel(x, y float64) (float64, float64) {
	return float64(f.cos*x) + float64(f.sin*y), float64(f.cos*y) - float64(f.sin*x)
}

// extentOf returns the box around an outline, whose points are first moved onto the page.
func (f frame) extentOf(outline []page.Point) extent {
	all := nowhere
	for _, q := range outline {
		x, y := f.level(page.Point{X: min(max(q.X, 0), float32(f.bounds.X1)), Y: min(max(q.Y, 0), float32(f.bounds.Y1))})
		all = all.union(extent{x, y, x, y})
	}
	return all
}

func (f frame) outlineOf(e extent) []page.Point {
	var outline []page.Point
	for _, corner := range [][2]float64{{e.x0, e.y0}, {e.x1, e.y0}, {e.x1, e.y1}, {e.x0, e.y1}} {
		x, y := f.unlevel(corner[0], corner[1])
		outline = append(outline, page.Point{X: float32(x), Y: float32(y)})
	}
	return outline
}

// reach returns how far an outline extends to the left and right at a height, as a flat extent.
func (f frame) reach(outline []page.Point, y float64) extent {
	all := nowhere
	for i, corner := range outline {
		x0, y0 := f.level(corner)
		x1, y1 := f.level(outline[(i+1)%len(outline)])
		if y0 != y1 && min(y0, y1) <= y && y <= max(y0, y1) {
			x := x0 + float64((x1-x0)*(y-y0))/(y1-y0)
			all = all.union(extent{x, y, x, y})
		}
	}
	return all
}

// extent is an upright box in a frame.
type extent struct{ x0, y0, x1, y1 float64 }

// nowhere adds nothing to a union.
var nowhere = extent{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}

func (e extent) union(o extent) extent {
	return extent{min(e.x0, o.x0), min(e.y0, o.y0), max(e.x1, o.x1), max(e.y1, o.y1)}
}

func (e extent) middle() float64 { return (e.y0 + e.y1) / 2 }

func (e extent) holdsCentreOf(o extent) bool {
	x, y := (o.x0+o.x1)/2, o.middle()
	return e.x0 < x && x < e.x1 && e.y0 < y && y < e.y1
}

// beside reports whether two boxes are in different columns. On a skewed page they may overlap a little.
func (e extent) beside(o extent) bool {
	return min(e.x1, o.x1)-max(e.x0, o.x0) < min(e.x1-e.x0, o.x1-o.x0)/10
}
