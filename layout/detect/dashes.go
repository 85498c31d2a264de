package detect

import (
	"cmp"
	"slices"
)

// Lengths in type sizes. A vertical rule may have only small gaps, or the stems of letters in
// successive lines would form one.
const (
	gapAcross, gapDown = 1.5, 0.7 // the widest within a broken rule
	shortestDown       = 4.0      // the least ink along a broken vertical rule
	shortestDash       = 0.3      // what is shorter is a dot
	sameFoot           = 0.12     // how far the feet of neighbouring stems may differ
	sway               = 0.2      // how far a dash may lie to the side of the one before
	stemAlong          = 0.5      // how far past a dash's ends the middle of a neighbouring letter may lie
	stemBeside         = 2.0      // and how far to its side
)

// gatherDashes finds the rules that have fallen apart, and takes their pieces from among the letters.
func (s *sheet) gatherDashes() {
	transpose := func() {
		s.width, s.height = s.height, s.width
		for i := range s.letters {
			s.letters[i].box = s.letters[i].transposed()
		}
		for i := range s.down {
			s.down[i] = s.down[i].transposed()
		}
	}
	s.across = s.withBrokenRules(s.across, s.px(gapAcross), s.px(ruleLength))
	transpose()
	s.down = s.withBrokenRules(s.down, s.px(gapDown), s.px(shortestDown))
	transpose()
}

// isDash reports whether a blob could be a piece of a horizontal rule, straight or wavy.
func (s *sheet) isDash(b blob) bool {
	w, h := b.width(), b.height()
	straight := w >= 2*h && h <= s.px(speck) && w >= s.px(shortestDash)
	wavy := w >= 4*h && h < s.px(1) && b.ink < w*s.px(speck) // its box is taller than its stroke is thick
	return straight || wavy
}

// dash is a piece of a horizontal rule: a blob, or else a stretch that is known to be a rule.
type dash struct {
	box
	blob *blob
	row  int
}

// dashRow is dashes that continue each other.
type dashRow struct {
	box
	last    box
	length  int // without the gaps
	stems   int // how much of that length is in stems of letters
	hasRule bool
}

// withBrokenRules returns the horizontal rules, lengthened by the dashes that continue them, and
// the rows of dashes that have the shortest length of ink and more ink than gap, unless they are mostly stems.
func (s *sheet) withBrokenRules(rules []box, widestGap, shortest int) (all []box) {
	var dashes []dash
	for _, rule := range rules {
		dashes = append(dashes, dash{box: rule})
	}
	for i, b := range s.letters {
		if s.isDash(b) {
			dashes = append(dashes, dash{box: b.box, blob: &s.letters[i]})
		}
	}
	rows := s.rowsOf(dashes, widestGap)
	ix := s.index(s.letters)
	for _, d := range dashes {
		if r := &rows[d.row]; r.length >= shortest && s.isStem(d.box, ix) {
			r.stems += d.width()
		}
	}
	isRule := func(r dashRow) bool {
		return r.hasRule || r.length >= shortest && 2*r.length >= r.width() && 2*r.stems < r.length
	}
	for _, r := range rows {
		if isRule(r) {
			all = append(all, r.box)
		}
	}
	for _, d := range dashes {
		if d.blob != nil && isRule(rows[d.row]) {
			d.blob.take()
		}
	}
	s.letters = slices.DeleteFunc(s.letters, blob.taken)
	return all
}

// isStem reports whether a dash ends level with something close beside it, as the stems of a word
// do on their baseline. The pieces of a rule end anywhere.
func (s *sheet) isStem(dash box, ix *index) (level bool) {
	ix.each(dash.grown(s.px(stemAlong), s.px(stemBeside)), func(_ int, o blob) {
		level = level || o.box != dash && abs(o.x1-dash.x1) <= s.px(sameFoot) && -dash.overlapY(o.box) <= s.px(tightSpace)
	})
	return level
}

// rowsOf puts each dash, from the left, in the longest row that it continues. Two rules stay apart,
// since the gap between them may be where another crosses. The first row is empty.
func (s *sheet) rowsOf(dashes []dash, widestGap int) []dashRow {
	slices.SortFunc(dashes, func(a, b dash) int { return cmp.Or(a.x0-b.x0, a.y0-b.y0) })
	rows := []dashRow{{}}
	latest := make([]int, s.height) // the row that last had a dash at each height
	for i := range dashes {
		d := &dashes[i]
		for _, n := range latest[max(d.y0-s.px(sway), 0):min(d.y1+s.px(sway), len(latest))] {
			r := &rows[n]
			continues := d.x0-r.x1 <= widestGap && r.last.overlapY(d.box) > -s.px(sway)
			if continues && r.length > rows[d.row].length && (d.blob != nil || !r.hasRule) {
				d.row = n
			}
		}
		if d.row == 0 {
			d.row, rows = len(rows), append(rows, dashRow{})
		}
		r := &rows[d.row]
		if d.x1 > r.x1 {
			r.length, r.last = r.length+d.x1-max(d.x0, r.x1), d.box
			for y := d.y0; y < d.y1; y++ {
				latest[y] = d.row
			}
		}
		r.box, r.hasRule = r.union(d.box), r.hasRule || d.blob == nil
	}
	return rows
}
