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
	stemWidth            = 0.25 // what is no wider is a single stroke
	boldStemWidth        = 0.6  // and so is this, if it is tall too
)

// Ratios.
const (
	ruleShape       = 8  // a rule's box is at least so many times longer than wide
	longerThanWords = 30 // no word is so many times as long as it is tall
	sparseParts     = 16 // a picture inks more than one such part of its box
	linesToAPage    = 6  // even of the largest type, a page has room for so many lines
	// The widest gap between neighbours, in heights of the taller.
	withinWords, acrossWords = 1, 2
	// rowReach, in heights of a letter, takes in the middle of a neighbour across a word space.
	rowReach = 3
)

// edgePixels is how far a border may lie from the edge, after rounding.
const edgePixels = 2

// sortBlobs divides the blobs into letters, insets, more rules and pictures, and drops borders and dirt.
func (d *Detector) sortBlobs(s *sheet) {
	blobs := d.connect(d.runs)
	upright := s.markRows(blobs)
	d.piecedFrames(s, blobs)
	sideways, upright := s.sidewaysRows(blobs, upright)
	d.takeBars(s, blobs)
	t := d.terrain(s, blobs, upright)
	turned := t.sidewaysAreas(sideways, blobs)
	for i, area := range turned {
		turned[i] = s.widened(area, t)
		t.mark(t.squaresOf(turned[i]), worded|phrased)
	}
	d.findPictures(s, t)
	s.letters = s.outsidePictures(blobs, upright, t)
	for _, area := range turned {
		s.addSideways(area, slices.DeleteFunc(takeOut(&s.letters, area), func(b blob) bool { return !s.couldBeLetters(b) }))
	}
	s.letters = slices.DeleteFunc(s.letters, func(b blob) bool { return !s.staysALetter(b, t) })
	s.gatherDashes()
	s.joinRules()
	s.mendLetters()
	s.dropStrays()
	s.encloseFrames()
}

// takeBars takes the thick rules, and the black strips with white type in them.
func (d *Detector) takeBars(s *sheet, blobs []blob) {
	for i, b := range blobs {
		if s.isBar(b) {
			blobs[i].take()
			if !d.isPanel(s, b.box) {
				s.addBar(b.box)
			}
		}
	}
}

func (s *sheet) addBar(bars ...box) {
	s.across, s.bars = append(s.across, bars...), append(s.bars, bars...)
}

// isBar reports whether a blob is long and nearly solid.
func (s *sheet) isBar(b blob) bool {
	long, solid := b.width() >= ruleShape*b.height(), 2*b.width() >= ruleShape*b.height() && 5*b.ink > 4*b.area()
	return b.width() >= s.px(largerThanLetters) && b.height() > s.px(speck) && (long && 3*b.ink > 2*b.area() || solid) && !s.nearEdge(b.box, edgePixels)
}

// staysALetter reports whether a blob may be a letter or a piece of one. It lists those that are rules.
func (s *sheet) staysALetter(b blob, t *terrain) bool {
	w, h := b.width(), b.height()
	switch {
	case b.inRow && (b.small || w > s.px(stemWidth)):
		return true
	case w >= s.px(ruleLength) && w >= ruleShape*h && b.ink < w*s.px(thinAcross) && h < s.px(1), // straight
		w >= s.px(narrowestColumn) && b.ink < w*s.px(speck+0.1) && h <= s.px(thickestRule) && !b.inRow: // wavy
		s.across = append(s.across, b.box)
		return false
	case h >= s.px(longerThanStems) && h >= ruleShape*w && b.ink < h*s.px(thinDown):
		s.down = append(s.down, b.box)
		return false
	case h <= s.px(speck):
		return max(w, h) >= s.px(shortestDash)
	case max(w, h) > s.px(largerThanLetters) && s.nearEdge(b.box, edgePixels): // a border
		return false
	case s.isHeavy(b):
		return h < s.px(pictureSide) && s.couldBeLetters(b) && t.isClear(t.squaresOf(b.box))
	case h >= s.px(pictureSide):
		upright := h >= 4*w // like a fold or the shadow of the binding
		return s.couldBeLetters(b) && !upright && t.isClear(t.squaresOf(b.grown(-w/4, -h/4)))
	}
	return s.couldBeLetters(b)
}

// alike reports whether two blobs could be neighbouring letters of one line.
func alike(a, b box, gap int) bool {
	low, high := min(a.height(), b.height()), max(a.height(), b.height())
	return 5*low >= 2*high && // as an x is to a long s
		3*a.overlapY(b) >= 2*low && // the lower lies mostly beside the higher
		-a.overlapX(b) < gap*high &&
		2*a.overlapX(b) < min(a.width(), b.width()) // kerned at most, and not one above the other
}

// slim reports whether a blob could as well be a piece of a broken rule as a letter.
func (s *sheet) slim(b blob) bool {
	tall := b.height() > 3*b.width()
	return b.width() <= s.px(stemWidth) || tall && b.width() < s.px(boldStemWidth)
}

// whole reports whether a blob is a letter beyond doubt, and no fragment or mark.
func (s *sheet) whole(b blob) bool { return b.small || !s.slim(b) && b.height() >= s.px(smallLetter) }
