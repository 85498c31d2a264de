package detect

import (
	"slices"

	"foxing/page"
)

// A story that breaks off above a rule goes on in the next column. The place shows by a last line that
// is full, and where it resumes by a first line with no indent.

// mostBreaks is how many stories may pass between two columns. More such lines are a style, as of a list.
const mostBreaks = 3

// column is a block's regions in reading order.
type column struct {
	box
	regions []*region
}

func (c column) last() *region {
	if len(c.regions) == 0 {
		return nil
	}
	return c.regions[len(c.regions)-1]
}

// isRuledOff reports whether a rule that is more than a dash, or a picture, lies above a column's region.
func (s *sheet) isRuledOff(c column, i int) bool {
	if i == 0 {
		return true
	}
	above, r := c.regions[i-1], c.regions[i]
	between := box{r.x0, above.y1 - s.px(2), r.x1, r.y0 + s.px(2)}
	parts := func(b box) bool { return b.touches(between) && 3*b.overlapX(r.box) > 2*r.width() }
	ruled := slices.ContainsFunc(s.across, parts) && r.printed().y0-above.printed().y1 >= s.px(smallLetter) // a tear has no white around it
	return ruled || slices.ContainsFunc(s.pictures, parts)
}

// resumptions returns for each region at which a story breaks off the one at which it resumes. It
// pairs them only where two columns have as many of the one as of the other, or share a headline.
func (s *sheet) resumptions(columns []column, rightToLeft bool) map[*region]*region {
	resumes := map[*region]*region{}
	for n, c := range columns {
		for _, next := range columns[n+1:] {
			gap := next.x0 - c.x1
			if rightToLeft {
				gap = c.x0 - next.x1
			}
			if abs(gap) > s.px(setOff) || c.overlapY(next.box) <= 0 || abs(c.width()-next.width()) > s.px(setOff) {
				continue
			}
			var ends, starts []*region
			for i, r := range c.regions {
				beside := next.y0 < r.y1 && (r.y1 < next.y1+s.px(2*setOff) || r == c.last())
				if r.endsFull && beside && resumes[r] == nil && (i+1 == len(c.regions) || s.isRuledOff(c, i+1) || s.isSetOff(r, c.regions[i+1])) {
					ends = append(ends, r)
				}
			}
			for i, r := range next.regions {
				if r.startsFlush && s.isRuledOff(next, i) {
					starts = append(starts, r)
				}
			}
			pairs := 0
			if runsOn := slices.Contains(ends, c.last()); runsOn && len(ends) == len(starts) && len(ends) <= mostBreaks {
				pairs = len(ends)
			} else if len(ends) > 0 && len(starts) > 0 && starts[0] == next.regions[0] && s.shareHeadline(columns[:n], c, next) && s.endsFirstStory(c, ends[0]) {
				pairs = 1
			}
			for i := range pairs {
				if starts[i].y0 < ends[i].y1 {
					resumes[ends[i]] = starts[i]
				}
			}
		}
	}
	return resumes
}

// shareHeadline reports whether two columns start right under the heading that is read before them.
func (s *sheet) shareHeadline(before []column, a, b column) bool {
	if len(before) == 0 {
		return false
	}
	head := before[len(before)-1]
	isHeading := head.last() != nil && head.last().role == page.Heading
	return isHeading && s.stacked(head.box, a.box) && s.stacked(head.box, b.box) && abs(a.y0-b.y0) <= s.px(apart)
}

func (s *sheet) endsFirstStory(c column, r *region) bool {
	for i := 1; i <= slices.Index(c.regions, r); i++ {
		if s.isRuledOff(c, i) {
			return false
		}
	}
	return true
}

// joinStacked makes one column of blocks that go on below each other, as where a tear or a neighbour's headline has parted them.
func (s *sheet) joinStacked(columns []column) (joined []column) {
	for _, c := range columns {
		n := len(joined) - 1
		if n >= 0 && 4*c.overlapX(joined[n].box) > 3*max(c.width(), joined[n].width()) && abs(c.y0-joined[n].y1) <= s.px(setOff) {
			joined[n] = column{joined[n].union(c.box), append(joined[n].regions, c.regions...)}
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}

// isSetOff reports whether a heading follows a paragraph at a distance, as that of another story does.
func (s *sheet) isSetOff(above, below *region) bool {
	return below.role == page.Heading && below.printed().y0-above.printed().y1 >= s.px(shortBy)
}

// byStories returns the regions of the columns, with each story read to its end before the next.
func (s *sheet) byStories(columns []column, rightToLeft bool) (ordered []*region) {
	columns = s.joinStacked(columns)
	resumes := map[*region]*region{}
	if len(columns) <= mostOrdered {
		resumes = s.resumptions(columns, rightToLeft)
	}
	follows, done := map[*region]*region{}, map[*region]bool{}
	for _, c := range columns {
		for i := 1; i < len(c.regions); i++ {
			if !s.isRuledOff(c, i) {
				follows[c.regions[i-1]] = c.regions[i]
			}
		}
	}
	for _, c := range columns {
		for _, r := range c.regions {
			for r != nil && !done[r] {
				ordered, done[r] = append(ordered, r), true
				if resumes[r] != nil {
					r = resumes[r]
				} else {
					r = follows[r]
				}
			}
		}
	}
	return ordered
}
