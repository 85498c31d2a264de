package markup

import (
	"math"
	"slices"

	"foxing/internal/polygon"
	"foxing/layout"
	"foxing/page"
)

// nested returns a copy of a region as OCR-D and Kraken want it. Every outline is simple and has whole
// pixels of the image for corners. Words lie in their lines, and so do baselines; lines lie in their
// region. A word that juts out is trimmed, and a line or a region grows.
func (w *writer) nested(region layout.Region) layout.Region {
	region.Polygon, region.Lines = w.outline(region.Polygon), slices.Clone(region.Lines)
	fits := true
	for i := range region.Lines {
		line := &region.Lines[i]
		if len(line.Polygon) == 0 {
			line.Polygon = region.Polygon
		}
		w.nestWords(line)
		fits = fits && holds(region.Polygon, line.Polygon) && holds(region.Polygon, polygon.Crossing(region.Polygon, line.Polygon))
	}
	if !fits {
		for _, line := range region.Lines {
			region.Polygon = append(region.Polygon, line.Polygon...)
		}
		region.Polygon = polygon.Hull(region.Polygon)
	}
	return region
}

func (w *writer) nestWords(line *layout.Line) {
	line.Polygon, line.Baseline, line.Words = w.outline(line.Polygon), w.pixels(line.Baseline), slices.Clone(line.Words)
	var strays []page.Point
	if !holds(line.Polygon, line.Baseline) {
		strays = slices.Clone(line.Baseline)
	}
	for i := range line.Words {
		word := &line.Words[i]
		if !isArea(word.Polygon) {
			word.Polygon = rectangle(word.Min, word.Max)
		}
		word.Polygon = w.outline(word.Polygon)
		if holds(line.Polygon, word.Polygon) {
			continue
		}
		// A word that would lose half of itself shows that the line is drawn too small.
		trimmed := w.pixels(polygon.Clipped(line.Polygon, polygon.Hull(word.Polygon)))
		if polygon.IsSimple(trimmed) && 2*math.Abs(polygon.Area(trimmed)) > math.Abs(polygon.Area(word.Polygon)) && holds(line.Polygon, trimmed) {
			word.Polygon = trimmed
		} else {
			strays = append(strays, word.Polygon...)
		}
	}
	if strays != nil {
		line.Polygon = polygon.Hull(append(strays, line.Polygon...))
	}
}

// holds reports whether OCR-D takes a shape to lie in an outline. It allows 1.5 pixels, but first
// thins the outline, which can move a side by one unless there are only four.
func holds(outline, shape []page.Point) bool {
	slack := 0.45
	if len(outline) == 4 {
		slack = 1.4
	}
	return polygon.Holds(outline, shape, slack)
}

// outline returns the part of one that lies on the image, as a simple polygon of whole pixels.
func (w *writer) outline(points []page.Point) []page.Point {
	low, high := corners(points)
	last := w.lastPixel()
	if low.X < 0 || low.Y < 0 || high.X > last.X+1 || high.Y > last.Y+1 {
		if inside := polygon.Clipped(points, rectangle(page.Point{}, last)); len(inside) > 0 {
			points = inside
		}
	}
	points = w.pixels(points)
	if polygon.IsSimple(points) {
		return points
	}
	points = polygon.Hull(points)
	if len(points) > 2 {
		return points
	}
	if len(points) == 0 {
		points = []page.Point{{}}
	}
	var thick []page.Point // a hairline gets a pixel of width, towards the middle of the image
	for _, p := range points {
		corner := page.Point{X: min(p.X, max(last.X-1, 0)), Y: min(p.Y, max(last.Y-1, 0))}
		thick = append(thick, rectangle(corner, page.Point{X: corner.X + 1, Y: corner.Y + 1})...)
	}
	return polygon.Hull(thick)
}

// lastPixel bounds every point: Kraken refuses a line that has one beyond it.
func (w *writer) lastPixel() page.Point { return page.Point{X: w.size.X - 1, Y: w.size.Y - 1} }

// pixels returns the pixels of the image that are nearest to the points, none twice in a row.
func (w *writer) pixels(points []page.Point) []page.Point {
	within := func(value, last float32) float32 { return float32(math.Round(float64(max(min(value, last), 0)))) }
	rounded, last := make([]page.Point, len(points)), w.lastPixel()
	for i, p := range points {
		rounded[i] = page.Point{X: within(p.X, last.X), Y: within(p.Y, last.Y)}
	}
	rounded = slices.Compact(rounded)
	if n := len(rounded); n > 1 && rounded[0] == rounded[n-1] {
		return rounded[:n-1]
	}
	return rounded
}
