package detect

import "slices"

// stacks returns the rows that run down the page, of blobs that nearly touch. The figures of a column stand further apart.
func (s *sheet) stacks(blobs []blob) (stacks []row) {
	var loose []blob
	var numbers []int32
	for i, b := range blobs {
		if !b.hemmed && !b.taken() && b.width() >= s.px(smallLetter) && !s.isSparse(b) {
			b.box = b.transposed()
			loose, numbers = append(loose, b), append(numbers, int32(i))
		}
	}
	for _, r := range s.rowsOfBlobs(loose, func(b blob) bool { return b.width() < widestShape*b.height() }) {
		if len(r.members) > fewestInAWord && 3*r.tight >= 2*r.links() && 2*max(r.feet, r.tops) >= r.links() {
			r.box = r.transposed()
			for n, i := range r.members {
				r.members[n] = numbers[i]
			}
			stacks = append(stacks, r)
		}
	}
	return stacks
}

// sidewaysRows returns the stacks that are text on its side, and the upright rows less those that
// only cross its lines. Stacks of ornaments become rules.
func (s *sheet) sidewaysRows(blobs []blob, rows []row) (sideways, upright []row) {
	stacked := map[int32]bool{}
	for _, r := range s.stacks(blobs) {
		if r.isOrnament() {
			s.down = append(s.down, takeRow(blobs, r))
		} else if 2*r.narrow > len(r.members) {
			sideways = append(sideways, r)
			for _, i := range r.members {
				stacked[i] = true
			}
		}
	}
	return sideways, slices.DeleteFunc(rows, func(r row) bool {
		if 2*r.tight > r.links() {
			return false
		}
		crossed := 0
		for _, i := range r.members {
			if stacked[i] {
				crossed++
			}
		}
		for _, i := range r.members {
			blobs[i].inRow = 3*crossed < len(r.members)
		}
		return 3*crossed >= len(r.members)
	})
}

// sidewaysAreas returns the boxes around rows that run up or down the page, with no upright text among them.
func (t *terrain) sidewaysAreas(rows []row, blobs []blob) (areas []box) {
	type area struct {
		box
		letters, size, ink int
	}
	inkIn := func(area box) (ink int) {
		for _, b := range blobs {
			if area.holds(b.box) {
				ink += b.ink
			}
		}
		return ink
	}
	var found []area
	for _, r := range rows {
		if r.meanHeight() < t.side*4/5 {
			continue
		}
		a := area{r.box, len(r.members), r.meanHeight(), r.ink}
		joins := func(o area) bool {
			reach := 3 * max(a.size, o.size) // past a short word, or a short line
			return a.grown(reach, reach).touches(o.box) && t.isClear(t.squaresOf(a.union(o.box)))
		}
		for i := slices.IndexFunc(found, joins); i >= 0; i = slices.IndexFunc(found, joins) {
			a = area{a.union(found[i].box), a.letters + found[i].letters, max(a.size, found[i].size), a.ink + found[i].ink}
			found = slices.Delete(found, i, i+1)
		}
		found = append(found, a)
	}
	for _, a := range found {
		squares := t.squaresOf(a.box)
		// Hatching and over-inked type form stacks too, but amid much that is in none.
		if (a.letters >= fewestInAPhrase || a.size >= 3*t.side) && t.isClear(squares) && 2*a.ink > inkIn(a.box) && 2*a.ink < a.area() &&
			8*t.count(squares.grown(1, 1), heavy) < squares.area() {
			areas = append(areas, a.box)
		}
	}
	return areas
}

// widened returns an area of sideways text with the short words beside it, or with all that its frame holds.
func (s *sheet) widened(area box, t *terrain) box {
	room := s.roomAround(area)
	if slices.ContainsFunc(s.frames, func(f frame) bool { return f.inner == room }) && room.area() < 8*area.area() && t.isClear(t.squaresOf(room)) {
		return room
	}
	room = room.within(area.grown(area.width(), area.height()/2))
	return t.inPixels(t.spread(t.squaresOf(area), t.squaresOf(room), loose, phrased|heavy, pictureGap)).within(room)
}

// addSideways makes an inset of letters that lie on their side. Unless they show otherwise, they run up the page.
func (s *sheet) addSideways(area box, letters []blob) {
	if len(letters) == 0 {
		return
	}
	n := s.newInset(area, letters, 1)
	n.setSize()
	if ascenders, descenders := n.sheet.extenders(n.sheet.lines(n.sheet.letters)); 2*descenders > 3*ascenders+2 {
		n = s.newInset(area, letters, 3)
		n.setSize()
	}
	s.insets = append(s.insets, n)
}
