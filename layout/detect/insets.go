package detect

import (
	"cmp"
	"slices"
)

// inset is a part of the page that is laid out by itself: what a frame holds, or text that lies on
// its side or is white on black. To the text around it, it is as a picture is.
type inset struct {
	box
	sheet    *sheet // with its own origin, and turned upright
	quarters int
	reversed bool
}

// inward returns where a box of the outer sheet lies on the inset's own.
func (n *inset) inward(b box) box {
	b = box{b.x0 - n.x0, b.y0 - n.y0, b.x1 - n.x0, b.y1 - n.y0}
	width, height := n.width(), n.height()
	b = b.within(box{0, 0, width, height})
	for range n.quarters {
		b, width, height = box{height - b.y1, b.x0, height - b.y0, b.x1}, height, width
	}
	return b
}

// outward undoes inward.
func (n *inset) outward(b box) box {
	width, height := n.sheet.width, n.sheet.height
	for range n.quarters {
		b, width, height = box{b.y0, width - b.x1, b.y1, width - b.x0}, height, width
	}
	return box{b.x0 + n.x0, b.y0 + n.y0, b.x1 + n.x0, b.y1 + n.y0}
}

// newInset makes one of the letters in an area, which are given so many quarter turns clockwise.
func (s *sheet) newInset(area box, letters []blob, quarters int) *inset {
	n := &inset{box: area, quarters: quarters}
	whole := n.inward(area)
	n.sheet = &sheet{width: whole.x1, height: whole.y1, size: s.size, isInset: true}
	for _, b := range letters {
		b.box = n.inward(b.box)
		if quarters != 0 {
			b.sag = 0
		}
		n.sheet.letters = append(n.sheet.letters, b)
	}
	for i, rules := range [][]box{s.across, s.down} {
		for _, rule := range rules {
			if !area.holds(rule) {
				continue
			}
			if i == quarters%2 {
				n.sheet.across = append(n.sheet.across, n.inward(rule))
			} else {
				n.sheet.down = append(n.sheet.down, n.inward(rule))
			}
		}
	}
	return n
}

// regions returns the inset's text in reading order, as it lies on the outer sheet.
func (n *inset) regions(rightToLeft bool) []*region {
	regions := n.sheet.paragraphs(n.sheet.blocks(), rightToLeft)
	markAdvert(regions)
	for _, r := range regions {
		r.box, r.quarters, r.reversed = n.outward(r.box).within(n.box), r.quarters+n.quarters, r.reversed || n.reversed
		for i, b := range r.letters {
			r.letters[i] = n.outward(b)
		}
	}
	return regions
}

// endsBetween reports whether one of two lines runs beside the inset, and the other above or below it.
func (n *inset) endsBetween(above, below line) bool {
	beside := func(l line) bool { return n.y0 <= l.middle && l.middle < n.y1 }
	return beside(above) != beside(below) && n.overlapX(above.union(below.box)) > n.width()/2
}

// takeOut removes the things that an area holds from a list, and returns them.
func takeOut[T interface{ bounds() box }](things *[]T, area box) (taken []T) {
	*things = slices.DeleteFunc(*things, func(thing T) bool {
		held := area.holds(thing.bounds())
		if held {
			taken = append(taken, thing)
		}
		return held
	})
	return taken
}

// encloseFrames makes insets of what the frames hold, the smallest first. A frame around much of the page sets nothing apart.
func (s *sheet) encloseFrames() {
	slices.SortStableFunc(s.frames, func(a, b frame) int { return cmp.Compare(a.area(), b.area()) })
	printed := around(s.letters)
	for _, f := range s.frames {
		across, down := f.sides()
		s.addBar(across...)
		s.down = append(s.down, down...)
		if 2*f.area() > printed.area() {
			continue
		}
		n := s.newInset(f.inner, takeOut(&s.letters, f.inner), 0)
		for _, inner := range takeOut(&s.insets, f.inner) {
			moved := *inner
			moved.box = n.inward(inner.box)
			n.sheet.insets = append(n.sheet.insets, &moved)
		}
		for _, picture := range s.pictures {
			if f.inner.holds(picture) {
				n.sheet.pictures = append(n.sheet.pictures, n.inward(picture))
			}
		}
		if len(n.sheet.letters)+len(n.sheet.insets) > 0 {
			s.insets = append(s.insets, n)
		}
	}
}

// setSize gives an inset the size of its own type, and drops what is then a speck.
func (n *inset) setSize() {
	var heights []weighted
	for _, b := range n.sheet.letters {
		heights = append(heights, weighted{b.height(), b.width()})
	}
	n.sheet.size = float64(max(byWeight(heights, smallLetters/2), smallestType))
	n.sheet.letters = slices.DeleteFunc(n.sheet.letters, func(b blob) bool { return b.height() <= n.sheet.px(speck) })
}
