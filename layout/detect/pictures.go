package detect

import (
	"slices"
	"sort"
)

// A picture starts where large blobs that are no letters fill an area. It grows from there over all
// ink that is not text beyond doubt, and so takes in its loose strokes.

// Lengths in squares, each of which is one type size wide.
const (
	coreSide   = 4 // thicker than a rule, a tear or the side of a frame
	fringe     = 4 // how far its loose strokes may lie from its heavy ones
	pictureGap = 3 // the widest white that a picture grows across
)

// cores returns the boxes around the connected areas of heavy ink that are thick enough.
func (d *Detector) cores(t *terrain) (boxes []box) {
	for i, square := range t.squares {
		window := box{i % t.columns, i / t.columns, i%t.columns + coreSide, i/t.columns + coreSide}
		if square&heavy != 0 && t.count(window, heavy) == window.area() && t.count(window, phrased) == 0 {
			t.mark(window, core)
		}
	}
	var runs []run
	for i, square := range t.squares {
		if square&core != 0 {
			runs = append(runs, run{int32(i / t.columns), int32(i % t.columns), int32(i%t.columns + 1)})
		}
	}
	for _, b := range new(Detector).connect(joined(runs)) {
		boxes = append(boxes, b.box)
	}
	return boxes
}

// joined makes one run of those that touch.
func joined(runs []run) []run {
	whole := runs[:0]
	for _, r := range runs {
		if n := len(whole) - 1; n >= 0 && whole[n].y == r.y && whole[n].x1 == r.x0 {
			whole[n].x1 = r.x1
		} else {
			whole = append(whole, r)
		}
	}
	return whole
}

// isClear reports whether an area has no more text than a picture's lettering.
func (t *terrain) isClear(area box) bool {
	const letteredParts = 60
	inside := area.grown(-1, -1) // the squares at its rim are shared with its neighbours
	return letteredParts*t.count(inside, phrased) <= area.area() && 4*t.count(inside, worded) <= area.area()
}

// clearParts halves an area until its parts hold no text, and returns the boxes of their cores.
func (t *terrain) clearParts(area box) []box {
	count, area := t.find(area, core)
	if count < coreSide*coreSide {
		return nil
	}
	if t.isClear(area) {
		return []box{area}
	}
	first, second := area, area
	if area.width() > area.height() {
		first.x1, second.x0 = area.centreX(), area.centreX()
	} else {
		first.y1, second.y0 = area.centreY(), area.centreY()
	}
	return append(t.clearParts(first), t.clearParts(second)...)
}

// spread moves each side of a picture outwards over loose ink, until it meets text, white or the limit.
func (t *terrain) spread(b, limit box, over, stop texture, widestGap int) box {
	for moved := true; moved; {
		moved = false
		for side := range 4 {
			for gap := 1; gap <= widestGap; gap++ {
				strip := [...]box{
					{b.x0 - gap, b.y0, b.x0 - gap + 1, b.y1}, {b.x0, b.y0 - gap, b.x1, b.y0 - gap + 1},
					{b.x1 + gap - 1, b.y0, b.x1 + gap, b.y1}, {b.x0, b.y1 + gap - 1, b.x1, b.y1 + gap},
				}[side]
				if !limit.holds(strip) || t.count(strip, stop) > 0 {
					break
				}
				if t.count(strip, over) > 2 { // more than a scratch
					b, moved = b.union(strip), true
					break
				}
			}
		}
	}
	return b
}

// findPictures lists the pictures. What reaches the page's edge is its border, and is only marked.
func (d *Detector) findPictures(s *sheet, t *terrain) {
	var pictures []box
	for _, whole := range d.cores(t) {
		for _, part := range t.clearParts(whole) {
			if s.isBorder(t.inPixels(part)) {
				t.markCores(part)
			} else if !slices.ContainsFunc(pictures, func(p box) bool { return p.union(part) == p }) {
				room := t.squaresOf(s.roomAround(t.inPixels(part)))
				part = t.spread(part, room, bulky, phrased, 2*pictureGap)
				pictures = t.withPicture(pictures, t.spread(part, part.grown(fringe, fringe).within(room), loose, phrased, pictureGap-1))
			}
		}
	}
	for _, p := range pictures {
		switch b := t.inPixels(p); {
		case d.isPanel(s, b):
			t.mark(p, pictured)
		case t.isBlot(p) || d.isLined(s, b):
		case p.height() <= 2*coreSide && p.width() >= ruleShape*p.height():
			s.addBar(b.grown(0, -t.side/2))
		case p.width() <= 2*coreSide && p.height() >= ruleShape*p.width():
			s.down = append(s.down, b.grown(-t.side/2, 0))
		default:
			s.pictures = append(s.pictures, b)
		}
	}
}

// isBorder reports whether heavy ink reaches the page's edge, or is a long strip near it, as the shadow of a book is.
func (s *sheet) isBorder(b box) bool {
	const marginParts = 20 // of the page
	strip := max(b.width(), b.height()) >= ruleShape*min(b.width(), b.height())
	return s.nearEdge(b, edgePixels) || strip && s.nearEdge(b, min(s.width, s.height)/marginParts)
}

// isLined reports whether the ink in an area comes and goes as lines of type do, whose letters have run together.
func (d *Detector) isLined(s *sheet, area box) bool {
	const closestLines = 1.5 // type sizes
	profile, all := make([]int, area.height()), 0
	for _, r := range d.runsBeside(area) {
		ink := r.box().within(area).area()
		profile[int(r.y)-area.y0], all = profile[int(r.y)-area.y0]+ink, all+ink
	}
	lined, lastValley, dense := 0, 0, false
	for y, ink := range profile {
		switch ink *= len(profile); {
		case 8*ink > 9*all:
			dense = true
		case dense && 8*ink < 7*all:
			if pitch := y - lastValley; s.px(closestLines) <= pitch && pitch <= s.px(widestPitch) {
				lined += pitch
			}
			lastValley, dense = y, false
		}
	}
	return 2*lined > len(profile) && lined > s.px(2*widestPitch)
}

// runsBeside returns the runs in the rows of an area.
func (d *Detector) runsBeside(area box) []run {
	from := func(y int) int { return sort.Search(len(d.runs), func(i int) bool { return int(d.runs[i].y) >= y }) }
	return d.runs[from(area.y0):from(area.y1)]
}

// isBlot reports whether a would-be picture is small and has text hard by on every side.
func (t *terrain) isBlot(p box) bool {
	const reach = 2
	for _, side := range []box{{p.x0 - reach, p.y0, p.x0, p.y1}, {p.x1, p.y0, p.x1 + reach, p.y1}, {p.x0, p.y0 - reach, p.x1, p.y0}, {p.x0, p.y1, p.x1, p.y1 + reach}} {
		if 4*t.count(side, loose) < side.area() {
			return false
		}
	}
	return 2*t.count(p, core) < p.area() && min(p.width(), p.height()) < 4*coreSide
}

// markCores takes the cores in an area for a border.
func (t *terrain) markCores(area box) {
	for y := area.y0; y < area.y1; y++ {
		for x := area.x0; x < area.x1; x++ {
			if t.squares[y*t.columns+x]&(core|worded) == core {
				t.squares[y*t.columns+x] |= pictured
			}
		}
	}
}

// withPicture adds a picture to a list, and joins it to those near it if no text lies between them.
func (t *terrain) withPicture(pictures []box, b box) []box {
	joins := func(o box) bool { return b.grown(pictureGap, pictureGap).touches(o) && t.isClear(b.union(o)) }
	for i := slices.IndexFunc(pictures, joins); i >= 0; i = slices.IndexFunc(pictures, joins) {
		b = b.union(pictures[i])
		pictures = slices.Delete(pictures, i, i+1)
	}
	return append(pictures, b)
}

// roomAround returns how far a picture may spread: to the frame around it, or else nearly to the page's edge.
func (s *sheet) roomAround(b box) box {
	room := box{0, 0, s.width, s.height}.grown(-s.px(edgeZone), -s.px(edgeZone))
	for _, f := range s.frames {
		if f.inner.holds(b) {
			room = room.within(f.inner)
		}
	}
	return room
}

// outsidePictures drops the blobs and rules that are parts of pictures, or crumbs of thick rules, and returns the other blobs.
func (s *sheet) outsidePictures(blobs []blob, rows []row, t *terrain) []blob {
	inPicture := func(b box) bool { return slices.ContainsFunc(s.pictures, func(p box) bool { return p.union(b) == p }) }
	s.across, s.down = slices.DeleteFunc(s.across, inPicture), slices.DeleteFunc(s.down, inPicture)
	for _, picture := range s.pictures {
		t.mark(t.squaresOf(picture), rim)
		t.mark(t.squaresOf(picture).grown(-2, -2), pictured)
	}
	for _, r := range rows { // a line that only reaches into a picture's box is text all along
		if squares := t.squaresOf(r.box); r.isPhrase() && 4*t.count(squares, rim) < 3*squares.area() {
			t.unmark(squares, pictured)
		}
	}
	for _, rule := range slices.Concat(s.across, s.down) {
		if min(rule.width(), rule.height()) >= s.px(1) {
			t.mark(t.squaresOf(rule), rim)
		}
	}
	return slices.DeleteFunc(blobs, func(b blob) bool {
		return b.taken() || t.at(b.box)&pictured != 0 || t.at(b.box)&(rim|phrased) == rim && !b.inRow
	})
}
