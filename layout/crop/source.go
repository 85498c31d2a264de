package crop

import (
	"foxing/layout"
	"foxing/page"
)

// Halvings returns how many times a page can be halved before any region would have to be
// enlarged. The layout must be in the page's pixels, and have its size.
func Halvings(l *layout.Layout) (halvings int) {
	var largest float64
	for _, p := range plan(boundsOf(l), l) {
		largest = max(largest, p.scale)
	}
	for ; largest > 0 && 2*largest <= 1; largest *= 2 {
		halvings++
	}
	return halvings
}

func boundsOf(l *layout.Layout) page.Box { return page.Box{X1: int32(l.Width), Y1: int32(l.Height)} }

// source is the image of a page, whole or reduced.
type source struct {
	page.Image
	bounds    page.Box // of the whole page
	reduction int32
}

func newSource(im page.Image, l *layout.Layout) source {
	reduction := int32(1)
	for float32(im.Width)*float32(reduction)*1.5 < l.Width {
		reduction *= 2
	}
	if reduction == 1 {
		return source{im, im.Bounds(), 1}
	}
	return source{im, boundsOf(l), reduction}
}

// pixelsOf returns those nearest to a box that touches the page, and at least one.
func (s source) pixelsOf(box page.Box) page.Box {
	span := func(from, to int32, size int) (int32, int32) {
		from = min(max((from+s.reduction/2)/s.reduction, 0), int32(size)-1)
		return from, min(max((to+s.reduction/2)/s.reduction, from+1), int32(size))
	}
	box.X0, box.X1 = span(box.X0, box.X1, s.Width)
	box.Y0, box.Y1 = span(box.Y0, box.Y1, s.Height)
	return box
}

func (s source) onPage(pixels page.Box) page.Box {
	return page.Box{X0: pixels.X0 * s.reduction, Y0: pixels.Y0 * s.reduction, X1: pixels.X1 * s.reduction, Y1: pixels.Y1 * s.reduction}
}
