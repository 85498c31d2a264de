package glyph

import (
	"math"
	"slices"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
)

// outline is a glyph's contours as polygons, in font units with y pointing down. Curves are
// flattened once, for every size.
//
// Here and in the rasteriser, products are converted to float32 to stop arm64 from fusing them
// with sums, which would round differently.
type outline struct {
	points    []point
	ends      []int // of each contour in points
	low, high point
	damaged   bool
}

type point struct{ x, y float32 }

const (
	// A polygon stays within this many ems of its curve: a twentieth of a pixel in body type.
	tolerance = 1.0 / 400
	// The widest real glyphs, Arabic phrases and cuneiform signs, span about ten ems.
	maxEms = 16
)

func (f *Font) outline(id uint16) *outline {
	m := f.shapes.load()
	if o := m.outlines.get(id); o != nil {
		return o
	}
	if o := f.borrowed(id); o != nil {
		return o
	}
	o := f.cutOutline(id)
	const headerBytes, pointBytes = 128, 8
	cache.shapes.spend(&f.shapes, m.outlines.put(id, o)+headerBytes+pointBytes*cap(o.points))
	return o
}

// ownOutline reads a glyph as the file has it.
func (f *Font) ownOutline(id uint16) *outline {
	s := f.takeShaper()
	room := scratches.Get().(*scratch)
	defer scratches.Put(room)
	var ok bool
	room.segments, ok = f.parsed.Outline(room.segments[:0], s.face, id)
	f.returnShaper(s)
	em := float32(f.parsed.Upem())
	o := flatten(room.points[:0], room.segments, em*tolerance)
	room.points, o.points = o.points, slices.Clone(o.points)
	o.damaged = !ok || max(-o.low.x, -o.low.y, o.high.x, o.high.y) > maxEms*em
	return o
}

// scratch is room to make an outline in, so that the one that is kept has none to spare.
type scratch struct {
	segments []font.Segment
	points   []point
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func flatten(room []point, segments []font.Segment, tolerance float32) *outline {
	o := &outline{points: room}
	for _, segment := range segments {
		var controls [4]point
		args := segment.ArgsSlice()
		for i, arg := range args {
			controls[i+1] = point{arg.X, -arg.Y}
		}
		if segment.Op == opentype.SegmentOpMoveTo || len(o.points) == 0 {
			o.ends = append(o.ends, 0)
			o.points = append(o.points, controls[len(args)])
		} else {
			controls[0] = o.points[len(o.points)-1]
			o.addCurve(controls, len(args), tolerance)
		}
		o.ends[len(o.ends)-1] = len(o.points)
	}
	o.low, o.high = bounds(o.points)
	return o
}

func bounds(points []point) (low, high point) {
	if len(points) > 0 {
		low, high = points[0], points[0]
	}
	for _, p := range points {
		low = point{min(low.x, p.x), min(low.y, p.y)}
		high = point{max(high.x, p.x), max(high.y, p.y)}
	}
	return low, high
}

// addCurve adds a Bézier curve in as many steps as Wang's formula asks for.
func (o *outline) addCurve(controls [4]point, degree int, tolerance float32) {
	var bend float32
	for i := range degree - 1 {
		a, b, c := controls[i], controls[i+1], controls[i+2]
		x, y := a.x-b.x-b.x+c.x, a.y-b.y-b.y+c.y
		bend = max(bend, float32(x*x)+float32(y*y))
	}
	const maxSteps = 32
	steps := math.Sqrt(float64(degree*(degree-1)) * math.Sqrt(float64(bend)) / float64(8*tolerance))
	n := int(min(math.Ceil(steps), maxSteps))
	for step := 1; step < n; step++ {
		t, p := float32(step)/float32(n), controls
		for level := degree; level > 0; level-- {
			for i := range level {
				p[i] = point{p[i].x + float32(t*(p[i+1].x-p[i].x)), p[i].y + float32(t*(p[i+1].y-p[i].y))}
			}
		}
		o.points = append(o.points, p[0])
	}
	o.points = append(o.points, controls[degree])
}
