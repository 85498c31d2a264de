package page

import "math"

// Straighten cuts a line out of the page, with a narrow border, so that its baseline is level and
// straight. A line that no warp has moved keeps its very pixels. Beyond the page its edge repeats.
func (p *Page) Straighten(into *Image, line Line) Straightened {
	axes := axesOf(line.Baseline)
	low, high := Point{math.MaxFloat32, math.MaxFloat32}, Point{-math.MaxFloat32, -math.MaxFloat32}
	for _, corner := range line.Polygon {
		at := axes.measure(corner)
		at.Y -= axes.sag(at.X)
		low, high = Point{min(low.X, at.X), min(low.Y, at.Y)}, Point{max(high.X, at.X), max(high.Y, at.Y)}
	}
	const borderShare = 10 // of the line's height: room for blurred edges, and little for its neighbours
	box := enclose(low, high, 0)
	box = box.grown(1 + int32(p.spread) + (box.Y1-box.Y0)/borderShare)
	into.Reshape(int(box.X1-box.X0), int(box.Y1-box.Y0), p.Channels)
	cut, stride := Straightened{axes, Point{float32(box.X0), float32(box.Y0)}}, into.Width*p.Channels
	if corner := axes.origin.plus(cut.corner); len(line.Baseline) == 2 && axes.along == (Point{1, 0}) && corner.whole() {
		p.copyAt(*into, int(corner.X), int(corner.Y))
		return cut
	}
	for x := range into.Width {
		top := cut.OnPage(Point{float32(x) + 0.5, 0.5})
		for y := range into.Height {
			p.Sample(into.Pix[y*stride+x*p.Channels:][:p.Channels], top.plus(axes.down.times(float32(y))))
		}
	}
	return cut
}

func (p Point) whole() bool { return p == Point{float32(int(p.X)), float32(int(p.Y))} }

// copyAt fills an image with the pixels from a corner on. Beyond the edges those repeat.
func (im Image) copyAt(into Image, left, top int) {
	from, to := min(max(-left, 0), into.Width), min(max(im.Width-left, 0), into.Width)
	for y := range into.Height {
		row, source := into.Row(y), im.Row(min(max(top+y, 0), im.Height-1))
		for x := range from {
			copy(row[x*im.Channels:], source[:im.Channels])
		}
		if from < to {
			copy(row[from*im.Channels:to*im.Channels], source[(left+from)*im.Channels:])
		}
		for x := to; x < into.Width; x++ {
			copy(row[x*im.Channels:], source[len(source)-im.Channels:])
		}
	}
}

// Straightened ties the image of a line to the page that it was cut from.
type Straightened struct {
	axes   lineAxes
	corner Point
}

// OnPage returns the place on the page of a point of the line's image.
func (s *Straightened) OnPage(p Point) Point {
	across := s.corner.X + p.X
	return s.axes.origin.plus(s.axes.along.times(across)).plus(s.axes.down.times(s.axes.sag(across) + s.corner.Y + p.Y))
}

// Along returns how far from the left of the line's image a point of the page lies.
func (s *Straightened) Along(p Point) float32 { return s.axes.measure(p).X - s.corner.X }

// lineAxes run along the chord of a baseline, and down from it.
type lineAxes struct {
	baseline            []Point
	origin, along, down Point
}

func axesOf(baseline []Point) lineAxes {
	axes := lineAxes{baseline: baseline, origin: baseline[0], along: Point{1, 0}}
	if chord := baseline[len(baseline)-1].minus(axes.origin); chord != (Point{}) {
		length := float32(math.Sqrt(float64(chord.dot(chord))))
		axes.along = Point{chord.X / length, chord.Y / length}
	}
	axes.down = Point{-axes.along.Y, axes.along.X}
	return axes
}

func (a *lineAxes) measure(p Point) Point {
	return Point{p.minus(a.origin).dot(a.along), p.minus(a.origin).dot(a.down)}
}

// sag returns how far the baseline lies below its chord.
func (a *lineAxes) sag(across float32) float32 {
	var from Point
	for _, corner := range a.baseline[1:] {
		to := a.measure(corner)
		if across > from.X && across <= to.X {
			return along(from, to, across-from.X, to.X-from.X).Y
		}
		from = to
	}
	return 0
}

func (p Point) dot(o Point) float32 { return float32(p.X*o.X) + float32(p.Y*o.Y) }

// Sample interpolates between the four pixels around a point. Beyond the image its edge repeats.
func (im Image) Sample(into []uint8, at Point) {
	const one = 256
	x := min(max(int(float32(at.X*one)+0.5)-one/2, 0), (im.Width-1)*one)
	y := min(max(int(float32(at.Y*one)+0.5)-one/2, 0), (im.Height-1)*one)
	right, down := x%one, y%one
	first := (y/one*im.Width + x/one) * im.Channels
	next, below := min(right, 1)*im.Channels, min(down, 1)*im.Width*im.Channels
	for c := range into {
		pix := im.Pix[first+c:]
		upper := int(pix[0])*(one-right) + int(pix[next])*right
		lower := int(pix[below])*(one-right) + int(pix[below+next])*right
		into[c] = uint8((upper*(one-down) + lower*down + one*one/2) / (one * one))
	}
}
