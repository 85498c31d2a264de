package page

import "math"

// Point is a position on a page.
type Point struct{ X, Y float32 }

// Box is an upright rectangle of whole pixels. X1 and Y1 are exclusive.
type Box struct{ X0, Y0, X1, Y1 int32 }

// Empty reports whether the box holds no pixel.
func (b Box) Empty() bool { return b.X0 >= b.X1 || b.Y0 >= b.Y1 }

// Intersect returns the pixels that lie in both boxes.
func (b Box) Intersect(o Box) Box {
	return Box{max(b.X0, o.X0), max(b.Y0, o.Y0), min(b.X1, o.X1), min(b.Y1, o.Y1)}
}

// Union returns the smallest box that holds both. An empty box adds nothing.
func (b Box) Union(o Box) Box {
	switch {
	case b.Empty():
		return o
	case o.Empty():
		return b
	}
	return Box{min(b.X0, o.X0), min(b.Y0, o.Y0), max(b.X1, o.X1), max(b.Y1, o.Y1)}
}

// Quad returns the corners of the box.
func (b Box) Quad() Quad {
	x0, y0, x1, y1 := float32(b.X0), float32(b.Y0), float32(b.X1), float32(b.Y1)
	return Quad{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}}
}

// Quad is a rectangle after any warps: its corners clockwise from what was the top left.
type Quad [4]Point

// Bounds returns the smallest box that holds all the points.
func Bounds(points []Point) Box {
	if len(points) == 0 {
		return Box{}
	}
	low, high := points[0], points[0]
	for _, p := range points[1:] {
		low = Point{min(low.X, p.X), min(low.Y, p.Y)}
		high = Point{max(high.X, p.X), max(high.Y, p.Y)}
	}
	return Box{
		int32(math.Floor(float64(low.X))), int32(math.Floor(float64(low.Y))),
		int32(math.Ceil(float64(high.X))), int32(math.Ceil(float64(high.Y))),
	}
}
