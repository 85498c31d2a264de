package detect

import "slices"

// Lengths in type sizes.
const (
	speck              = 0.4               // a blob no taller than this is a dot, a dash or dirt
	smallLetter        = 0.6               // one less tall is a mark or a fragment
	pictureSide        = 7.0               // a blob this tall and wide is a picture, a frame or display type
	tallerThanCapitals = 1.5 * pictureSide // a lone blob that is less tall may be a drop capital
	// A rule that was too bent to be lifted is known by the thickness of its stroke. Vertical ones print heavier.
	thinAcross, thinDown = 0.3, 0.4
	longerThanStems      = 3.0  // no letter of body type is so tall
	largerThanLetters    = 4.0  // what is so large and touches the page's edge is its border
	smallestInside       = 0.8  // the least height of the text that a frame holds
	stemWidth            = 0.25 // what is no wider is a single stroke
	boldStemWidth        = 0.6  // and so is this, if it is tall too
)

// Ratios.
const (
	ruleShape       = 8  // a rule's box is at least so many times longer than wide
	longerThanWords = 30 // no word is so many times as long as it is tall
	hollowParts     = 40 // a frame has less than one such part of its ink in its middle
	sparseParts     = 16 // a picture inks more than one such part of its box
	linesToAPage    = 6  // even of the largest type, a page has room for so many lines
	// The widest gap between neighbours, in heights of the taller.
	withinWords, acrossWords = 1, 2
	// rowReach, in heights of a letter, takes in the middle of a neighbour across a word space.
	rowReach = 3
)

// edgePixels is how far a border may lie from the edge, after rounding.
const edgePixels = 2

// sortBlobs divides the blobs into letters, more rules and pictures, and drops borders and dirt.
func (d *Detector) sortBlobs(s *sheet) {
	blobs := d.connect(d.runs)
	hollow := d.hollow(blobs, s.px(2*pictureSide))
	var large []blob
	letters := blobs[:0]
	for i, b := range blobs {
		w, h := b.width(), b.height()
		switch {
		case w >= s.px(ruleLength) && w >= ruleShape*h && b.ink < w*s.px(thinAcross) && h < s.px(1):
			s.across = append(s.across, b.box)
		case h >= s.px(longerThanStems) && h >= ruleShape*w && b.ink < h*s.px(thinDown):
			s.down = append(s.down, b.box)
		case h <= s.px(speck):
			if max(w, h) >= s.px(shortestDash) { // it may be part of a letter or a rule
				letters = append(letters, b)
			}
		case max(w, h) > s.px(largerThanLetters) && s.tilt.nearEdge(b.box, edgePixels) || hollow[i]: // a border or a frame
		case h >= s.px(pictureSide) || w > longerThanWords*h:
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
		hollow[i] = hollowParts*ink < blobs[i].ink
	}
	return hollow
}

// alike reports whether two blobs could be neighbouring letters of one line.
func alike(a, b box, gap int) bool {
	low, high := min(a.height(), b.height()), max(a.height(), b.height())
	return 5*low >= 2*high && // as an x is to a long s
		3*a.overlapY(b) >= 2*low && // the lower lies mostly beside the higher
		-a.overlapX(b) < gap*high &&
		2*a.overlapX(b) < min(a.width(), b.width()) // kerned at most, and not one above the other
}

// sortLarge tells display type, which stands in a row of its like, from pictures and frames.
func (s *sheet) sortLarge(large []blob) {
	ix := s.index(slices.Concat(s.letters, large))
	var display []blob
	for _, b := range large {
		neighbours, inside := 0, 0
		ix.each(b.grown(rowReach*b.height(), 0), func(_ int, o blob) {
			letterShaped := o.width() < 3*o.height()
			if letterShaped && alike(b.box, o.box, acrossWords) {
				neighbours++
			} else if b.holds(o.box) && s.px(smallestInside) <= o.height() && o.height() < s.px(longerThanStems) {
				inside += o.ink
			}
		})
		holdsNoText, holdsText := inside < b.ink/4, inside > b.ink/3
		fewLettersWide := b.width() < 5*b.height()
		upright := b.height() >= 4*b.width() // like a fold or the shadow of the binding
		switch {
		case neighbours > 1 && holdsNoText && fewLettersWide && b.height() < s.height/linesToAPage:
			display = append(display, b)
		case holdsText || sparseParts*b.ink < b.area(): // a frame, a stamp or a crease
		case min(b.width(), b.height()) >= s.px(pictureSide) && b.height() > s.px(tallerThanCapitals):
			s.addPicture(b.box)
		case !upright && b.width() < longerThanWords*b.height():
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
	tall := b.height() > 3*b.width()
	return b.width() <= s.px(stemWidth) || tall && b.width() < s.px(boldStemWidth)
}

// whole reports whether a blob is a letter beyond doubt, and no fragment or mark.
func (s *sheet) whole(b blob) bool { return !s.slim(b) && b.height() >= s.px(smallLetter) }
