package detect

import (
	"cmp"
	"slices"
)

// Lengths in type sizes.
const (
	ruleStretch = 2.5 // a straight run this long is more than any stroke of body type
	ruleLength  = 6.0 // the shortest rule
	// ruleSlimness is the least ratio of length to thickness. The stems of display type stay under it.
	ruleSlimness = 20
)

// liftRules finds the rules and takes their ink off the page, which frees the letters that touch them.
func (d *Detector) liftRules(s *sheet) {
	words := s.width/64 + 1
	d.erased = append(d.erased[:0], make([]uint64, words*s.height)...)
	erase := func(b box) {
		for y := max(b.y0, 0); y < min(b.y1, s.height); y++ {
			for x := max(b.x0, 0); x < min(b.x1, s.width); x++ {
				d.erased[y*words+x/64] |= 1 << (x % 64)
			}
		}
	}
	stretch := int32(s.px(ruleStretch))
	var long []run
	for _, r := range d.runs {
		if r.x1-r.x0 >= stretch {
			long = append(long, r)
		}
	}
	s.across = d.rulesIn(long, s, erase)
	for _, rule := range d.rulesIn(uprightRuns(d.runs, s.width, stretch), s, func(b box) { erase(b.transposed()) }) {
		s.down = append(s.down, rule.transposed())
	}

	kept := d.spare[:0]
	for _, r := range d.runs {
		row := d.erased[int(r.y)*words:]
		if r.x1-r.x0 < 64 && row[r.x0/64]|row[(r.x1-1)/64] == 0 {
			kept = append(kept, r)
			continue
		}
		for x, start := r.x0, r.x0; x <= r.x1; x++ {
			if x == r.x1 || row[x/64]>>(x%64)&1 != 0 {
				if x > start {
					kept = append(kept, run{r.y, start, x})
				}
				start = x + 1
			}
		}
	}
	d.runs, d.spare = kept, d.runs
}

// rulesIn returns the long, slim blobs that the runs form, and erases them with their ragged edges.
func (d *Detector) rulesIn(long []run, s *sheet, erase func(box)) (rules []box) {
	blobs := d.connect(long)
	isRule := func(b blob) bool {
		return b.width() >= s.px(ruleLength) && b.width()*b.width() >= ruleSlimness*b.ink && b.width() >= 8*b.height()
	}
	for i, r := range long {
		if isRule(blobs[d.labels[i]]) {
			erase(box{int(r.x0), int(r.y) - 1, int(r.x1), int(r.y) + 2})
		}
	}
	for _, b := range blobs {
		if isRule(b) {
			rules = append(rules, b.box)
		}
	}
	return rules
}

// uprightRuns returns the vertical runs of at least that length, with x and y exchanged.
func uprightRuns(runs []run, width int, length int32) (upright []run) {
	open := make([]run, width)
	end := func(x int32) {
		if open[x].x1-open[x].x0 >= length {
			upright = append(upright, open[x])
		}
	}
	for _, r := range runs {
		for x := r.x0; x < r.x1; x++ {
			if open[x].x1 != r.y || r.y == 0 {
				end(x)
				open[x] = run{y: x, x0: r.y}
			}
			open[x].x1 = r.y + 1
		}
	}
	for x := range open {
		end(int32(x))
	}
	slices.SortStableFunc(upright, func(a, b run) int { return cmp.Compare(a.y, b.y) })
	return upright
}

// mendRules joins horizontal rules that continue or double each other, unless a vertical rule runs between them.
func (s *sheet) mendRules() {
	slices.SortStableFunc(s.across, func(a, b box) int { return cmp.Compare(a.x0, b.x0) })
	var mended []box
	for _, rule := range s.across {
		i := slices.IndexFunc(mended, func(left box) bool {
			if left.overlapY(rule) < -s.px(0.3) || left.overlapX(rule) < -s.px(2) {
				return false
			}
			gap := box{left.x1 - 1, rule.y0, rule.x0 + 1, rule.y1}
			return !slices.ContainsFunc(s.down, func(down box) bool { return down.grown(0, -s.px(1)).touches(gap) })
		})
		if i < 0 {
			mended = append(mended, rule)
		} else {
			mended[i] = mended[i].union(rule)
		}
	}
	s.across = mended
}
