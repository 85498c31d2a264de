package detect

import (
	"slices"

	"foxing/page"
)

// Lengths in type sizes.
const (
	cellGap    = 3.5 // between the cells of a table; wider than the spaces of a loose line
	captionGap = 2.5 // the most white between a picture and its caption
)

// shortPassage is the most lines that a heading or a caption has.
const shortPassage = 5

// roleOf says what some lines are, in a column whose full lines run from left to right.
func (s *sheet) roleOf(lines []line, left, right int) page.RegionType {
	var all box
	var large, centred, gapped int
	for _, l := range lines {
		all = all.union(l.box)
		before, after := l.x0-left, right-l.x1
		switch {
		case 4*l.size >= 5*s.letterHeight && l.size >= s.px(mostlyLarge):
			large++
		case min(before, after) >= s.px(shortBy) && abs(before-after) <= s.px(shortBy):
			centred++
		case s.hasCells(l):
			gapped++
		}
	}
	under := func(picture box) bool {
		return abs(all.y0-picture.y1) <= s.px(captionGap) && picture.grown(s.px(ragged), 0).overlapX(all) == all.width()
	}
	switch short := len(lines) <= shortPassage; {
	case short && large < len(lines) && slices.ContainsFunc(s.pictures, under):
		return page.Caption
	case short && large+centred == len(lines):
		return page.Heading
	case gapped >= 3 && 2*gapped > len(lines):
		return page.Table
	}
	return page.Paragraph
}

func (s *sheet) hasCells(l line) bool {
	slices.SortStableFunc(l.letters, byLeft)
	reached := l.x0
	for _, b := range l.letters {
		if b.x0-reached > s.px(cellGap) {
			return true
		}
		reached = max(reached, b.x1)
	}
	return false
}

// markAdvert takes what an inset holds for an advertisement, unless it is only a table or a boxed headline.
func markAdvert(regions []*region) {
	isProse := func(r *region) bool { return r.role == page.Paragraph && r.height() > r.width()/4 }
	if len(regions) > 2 || slices.ContainsFunc(regions, isProse) {
		for _, r := range regions {
			if r.role != page.Table {
				r.role = page.Advert
			}
		}
	}
}
