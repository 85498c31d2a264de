package detect

import "slices"

// Lengths in type sizes.
const (
	crack          = 0.4  // the widest gap within a broken letter; a word space is wider
	tightSpace     = 0.7  // a fragment with ink this near on both sides is within a line
	slack          = 0.25 // how far the parts of one letter may be out of line
	tallestStem    = 2.0  // that of an ascender; a taller one on the baseline is a piece of a rule
	neighbourReach = 2.0  // how far from a fragment the middle of the next letter may lie
)

// crumbsToASquare is how many of the smallest crumbs fill a square of the type size. Grain is smaller.
const crumbsToASquare = 25

// isCrumb reports whether a speck could be part of a letter.
func (s *sheet) isCrumb(b blob) bool {
	return crumbsToASquare*float64(b.ink) > s.size*s.size && b.width() <= s.px(smallLetter)
}

// mendLetters joins each fragment to the nearest letter or fragment, and drops the specks.
// Binarisation breaks thin type into stems. Alone they would pass for dirt or bits of a rule, and
// their words would be so full of holes that gutters ran through them. A fragment at the end of a
// word stays, since it may indeed be dirt in a gutter.
func (s *sheet) mendLetters() {
	s.letters = slices.DeleteFunc(s.letters, func(b blob) bool { return b.height() <= s.px(speck) && !b.small && !s.isCrumb(b) })
	inLine := func(fragment, o box) bool {
		onBaseline := abs(fragment.y1-o.y1) <= s.px(slack) && fragment.height() <= s.px(tallestStem)
		return onBaseline || fragment.y0 >= o.y0-s.px(slack) && fragment.y1 <= o.y1+s.px(slack)
	}
	ix := s.index(s.letters)
	for i, b := range s.letters {
		if s.whole(b) {
			continue
		}
		nearest, least := -1, s.px(crack)+1
		var hasLeft, hasRight bool
		ix.each(b.grown(s.px(neighbourReach), s.px(tightSpace)), func(j int, o blob) {
			gap := -b.overlapX(o.box)
			if j == i || o.taken() || gap > s.px(tightSpace) || b.overlapY(o.box) <= 0 {
				return
			}
			hasLeft, hasRight = hasLeft || o.x0 < b.x0, hasRight || o.x1 > b.x1
			if gap < least && inLine(b.box, o.box) {
				nearest, least = j, gap
			}
		})
		if nearest >= 0 && hasLeft && hasRight {
			o := &s.letters[nearest]
			o.box, o.ink = o.union(b.box), o.ink+b.ink
			s.letters[i].take()
		}
	}
	s.letters = slices.DeleteFunc(s.letters, func(b blob) bool { return b.taken() || b.height() <= s.px(speck) && !b.small })
}
