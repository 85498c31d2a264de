package detect

import "slices"

// Lengths in type sizes.
const (
	speck       = 0.4 // a blob no taller than this is a dot, a dash or dirt
	smallLetter = 0.6 // one less tall is a mark or a fragment
	pictureSide = 7.0 // a blob this tall and wide is a picture, a frame or display type
)

// sortBlobs divides the blobs into letters, more rules and pictures, and drops borders and dirt.
func (d *Detector) sortBlobs(s *sheet) {
	blobs := d.connect(d.runs)
	hollow := d.hollow(blobs, s.px(2*pictureSide))
	var large []blob
	letters := blobs[:0]
	for i, b := range blobs {
		w, h := b.width(), b.height()
		switch {
		case w >= s.px(ruleLength) && w >= 8*h && b.ink < w*s.px(0.3) && h < s.px(1):
			s.across = append(s.across, b.box)
		case h >= s.px(3) && h >= 8*w && b.ink < h*s.px(0.4):
			s.down = append(s.down, b.box)
		case h <= s.px(speck):
			if max(w, h) >= s.px(shortestDash) { // it may be part of a letter or a rule
				letters = append(letters, b)
			}
		case max(w, h) > s.px(4) && s.tilt.nearEdge(b.box, 2) || hollow[i]: // a border or a frame
		case h >= s.px(pictureSide) || w > 30*h:
			large = append(large, b)
		default:
			letters = append(letters, b)
		}
	}
	s.letters = letters
	s.gatherDashes()
	s.sortLarge(large)
	s.joinRules()
	s.mendLetters()
	s.dropStrays()
}

// hollow returns the blobs, at least that tall and wide, with next to none of their ink in the middle.
func (d *Detector) hollow(blobs []blob, side int) map[int]bool {
	inner := map[int]int{}
	for i, r := range d.runs {
		if b := &blobs[d.labels[i]]; min(b.width(), b.height()) >= side {
			middle, row := b.grown(-b.width()/4, -b.height()/4), box{int(r.x0), int(r.y), int(r.x1), int(r.y) + 1}
			inner[int(d.labels[i])] += max(middle.overlapX(row), 0) * max(middle.overlapY(row), 0)
		}
	}
	hollow := map[int]bool{}
	for i, ink := range inner {
		hollow[i] = 40*ink < blobs[i].ink
	}
	return hollow
}

// alike reports whether two blobs could be neighbouring letters of one line.
func alike(a, b box, gap float64) bool {
	low, high := min(a.height(), b.height()), max(a.height(), b.height())
	return 5*low >= 2*high && 3*a.overlapY(b) >= 2*low && float64(-a.overlapX(b)) < gap*float64(high) && 2*a.overlapX(b) < min(a.width(), b.width())
}

// sortLarge tells display type, which stands in a row of its like, from pictures and frames.
func (s *sheet) sortLarge(large []blob) {
	ix := s.index(slices.Concat(s.letters, large))
	var display []blob
	for _, b := range large {
		neighbours, inside := 0, 0
		ix.each(b.grown(3*b.height(), 0), func(_ int, o blob) {
			if alike(b.box, o.box, 2) && o.width() < 3*o.height() {
				neighbours++
			} else if b.holds(o.box) && s.px(0.8) <= o.height() && o.height() < s.px(3) {
				inside += o.ink
			}
		})
		switch {
		case neighbours >= 2 && inside < b.ink/4 && b.height() < s.height/6 && b.width() < 5*b.height():
			display = append(display, b)
		case inside > b.ink/3 || 16*b.ink < b.area(): // a frame, a stamp or a crease
		case min(b.width(), b.height()) >= s.px(pictureSide) && b.height() > s.px(1.5*pictureSide):
			s.addPicture(b.box)
		case b.height() < 4*b.width() && b.width() < 30*b.height():
			display = append(display, b)
		}
	}
	inPicture := func(b box) bool { return slices.ContainsFunc(s.pictures, func(p box) bool { return p.holds(b) }) }
	s.letters = slices.DeleteFunc(append(s.letters, display...), func(b blob) bool { return inPicture(b.box) })
	s.across, s.down = slices.DeleteFunc(s.across, inPicture), slices.DeleteFunc(s.down, inPicture)
}

// addPicture merges a picture with those that it overlaps.
func (s *sheet) addPicture(picture box) {
	for i := slices.IndexFunc(s.pictures, picture.touches); i >= 0; i = slices.IndexFunc(s.pictures, picture.touches) {
		picture = picture.union(s.pictures[i])
		s.pictures = slices.Delete(s.pictures, i, i+1)
	}
	s.pictures = append(s.pictures, picture)
}

// slim reports whether a blob could as well be a piece of a broken rule as a letter.
func (s *sheet) slim(b blob) bool {
	return b.width() <= s.px(0.25) || b.height() > 3*b.width() && b.width() < s.px(0.6)
}

// whole reports whether a blob is a letter beyond doubt, and no fragment or mark.
func (s *sheet) whole(b blob) bool { return !s.slim(b) && b.height() >= s.px(smallLetter) }
