package detect

import "image"

// box is an upright rectangle on the sheet. x1 and y1 are exclusive.
type box struct{ x0, y0, x1, y1 int }

func (b box) width() int   { return b.x1 - b.x0 }
func (b box) height() int  { return b.y1 - b.y0 }
func (b box) area() int    { return b.width() * b.height() }
func (b box) centreX() int { return (b.x0 + b.x1) / 2 }
func (b box) centreY() int { return (b.y0 + b.y1) / 2 }

// overlapX returns how far two boxes overlap from left to right. It is negative for a gap.
func (b box) overlapX(o box) int { return min(b.x1, o.x1) - max(b.x0, o.x0) }
func (b box) overlapY(o box) int { return min(b.y1, o.y1) - max(b.y0, o.y0) }

func (b box) touches(o box) bool { return b.overlapX(o) > 0 && b.overlapY(o) > 0 }

// holds reports whether the centre of o lies in b.
func (b box) holds(o box) bool {
	return b.x0 <= o.centreX() && o.centreX() < b.x1 && b.y0 <= o.centreY() && o.centreY() < b.y1
}

// union returns the box around both. The zero box adds nothing.
func (b box) union(o box) box {
	if b == (box{}) {
		return o
	}
	return box{min(b.x0, o.x0), min(b.y0, o.y0), max(b.x1, o.x1), max(b.y1, o.y1)}
}

// within returns the part of b that lies in o.
func (b box) within(o box) box {
	x0, y0 := min(max(b.x0, o.x0), o.x1), min(max(b.y0, o.y0), o.y1)
	return box{x0, y0, max(min(b.x1, o.x1), x0), max(min(b.y1, o.y1), y0)}
}

func (b box) corners() []image.Point {
	return []image.Point{{b.x0, b.y0}, {b.x1, b.y0}, {b.x1, b.y1}, {b.x0, b.y1}}
}

func (b box) bounds() box        { return b }
func (b box) grown(x, y int) box { return box{b.x0 - x, b.y0 - y, b.x1 + x, b.y1 + y} }
func (b box) transposed() box    { return box{b.y0, b.x0, b.y1, b.x1} }

func abs(n int) int { return max(n, -n) }

// around returns the box around all the blobs.
func around(blobs []blob) (all box) {
	for _, b := range blobs {
		all = all.union(b.box)
	}
	return all
}
