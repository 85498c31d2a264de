package detect

import (
	"slices"

	"foxing/internal/quantile"
)

// Lengths in type sizes.
const (
	frameWidth, frameHeight = 10.0, 4.0 // the least that holds a line
	thickestFrame           = 4.0
	frameSway               = 1.5 // how far an ornamented or tilted side may fall short of its box
)

// frame is a box that is drawn around something, in rules or ornaments.
type frame struct {
	box
	inner box
}

// side is how far a frame's ink reaches in from one side of its box, at each place along it.
type side struct{ first, last []int }

func newSide(length, far int) side {
	return side{slices.Repeat([]int{far}, length), make([]int, length)}
}

// note takes in ink that lies from first to last pixels inside.
func (d side) note(at, first, last, deepest int) {
	if first < deepest {
		d.first[at], d.last[at] = min(d.first[at], first), max(d.last[at], last)
	}
}

// thickness returns that of the side, and whether nearly all of it is drawn.
func (d side) thickness(sway int) (int, bool) {
	const drawn = 0.85
	return quantile.Of(d.last, drawn), quantile.Of(d.first, drawn) <= sway+len(d.first)/100
}

// frameOf returns the frame that a blob's runs draw, if they do.
func (s *sheet) frameOf(b blob, runs []run) (frame, bool) {
	if b.width() < s.px(frameWidth) || b.height() < s.px(frameHeight) || 2*b.ink > b.area() {
		return frame{}, false
	}
	deepest := min(s.px(thickestFrame), b.height()/3)
	left, right := newSide(b.height(), b.width()), newSide(b.height(), b.width())
	top, foot := newSide(b.width(), b.height()), newSide(b.width(), b.height())
	for _, r := range runs {
		y, x0, x1 := int(r.y)-b.y0, int(r.x0)-b.x0, int(r.x1)-b.x0
		left.note(y, x0, x1, deepest)
		right.note(y, b.width()-x1, b.width()-x0, deepest)
		for x := x0; x < x1 && min(y, b.height()-1-y) < deepest; x++ {
			top.note(x, y, y+1, deepest)
			foot.note(x, b.height()-1-y, b.height()-y, deepest)
		}
	}
	var depths [4]int
	for i, side := range []side{left, top, right, foot} {
		depth, drawn := side.thickness(s.px(frameSway))
		if !drawn || depth > deepest+s.px(1) {
			return frame{}, false
		}
		depths[i] = depth
	}
	f, within := frame{b.box, box{b.x0 + depths[0], b.y0 + depths[1], b.x1 - depths[2], b.y1 - depths[3]}}, 0
	for _, r := range runs {
		within += max(f.inner.overlapX(r.box()), 0) * max(f.inner.overlapY(r.box()), 0)
	}
	return f, sparseParts*within < f.inner.area()
}

// sides returns the four strips of a frame.
func (f frame) sides() (across, down []box) {
	return []box{{f.x0, f.y0, f.x1, f.inner.y0}, {f.x0, f.inner.y1, f.x1, f.y1}},
		[]box{{f.x0, f.y0, f.inner.x0, f.y1}, {f.inner.x1, f.y0, f.x1, f.y1}}
}
