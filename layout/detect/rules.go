package detect

import (
	"cmp"
	"math/bits"
	"slices"
)

// Lengths in type sizes.
const (
	ruleStretch = 2.5 // a straight run this long is more than any stroke of body type
	ruleLength  = 6.0 // the shortest rule
	// ruleSlimness is the least ratio of length to thickness. The stems of display type stay under it.
	ruleSlimness = 20
	thickestRule = 1.5 // what is thicker is a border, or part of a picture
	bentParts    = 30  // a rule on a curled page strays by less than one such part of its length
	doubled      = 0.3 // the most white between the two strokes of a double rule
	ruleBreak    = 2.0 // the widest gap at which a rule has merely failed to print
)

// wiry returns the runs of the blobs that may be or hold rules, and finds the frames among those. A
// blob that fills much of its box is a letter or a picture, however straight its strokes are.
func (d *Detector) wiry(s *sheet) (wiry []run) {
	blobs := d.connect(d.runs)
	runsOf, isWiry := make([][]run, len(blobs)), make([]bool, len(blobs))
	for i, b := range blobs {
		long, short := max(b.width(), b.height()), min(b.width(), b.height())
		isWiry[i] = long >= s.px(ruleLength) && (long >= ruleShape*short || 6*b.ink < b.area())
		if b.width() >= s.px(frameWidth) && b.height() >= s.px(frameHeight) {
			runsOf[i] = make([]run, 0, b.runs)
		}
	}
	for i, r := range d.runs {
		if n := d.labels[i]; runsOf[n] != nil {
			runsOf[n] = append(runsOf[n], r)
		}
	}
	inner := make([]*box, len(blobs))
	for i, b := range blobs {
		if f, ok := s.frameOf(b, runsOf[i]); ok && !s.nearEdge(b.box, edgePixels) {
			s.frames, inner[i], isWiry[i] = append(s.frames, f), &f.inner, true
		}
	}
	kept := d.runs[:0]
	for i, r := range d.runs {
		if room := inner[d.labels[i]]; room != nil { // only what hangs on a frame stays
			b := r.box().within(*room)
			if r.x0, r.x1 = int32(b.x0), int32(b.x1); b.area() == 0 {
				continue
			}
		}
		kept = append(kept, r)
		if isWiry[d.labels[i]] {
			wiry = append(wiry, r)
		}
	}
	d.runs = kept
	return wiry
}

// liftRules finds the rules and frames, and takes their ink off the page, which frees the letters that touch them.
func (d *Detector) liftRules(s *sheet) {
	wiry := d.wiry(s)
	words := s.width/64 + 1
	d.erased = append(d.erased[:0], make([]uint64, words*s.height)...)
	erase := func(b box) {
		for y := max(b.y0, 0); y < min(b.y1, s.height); y++ {
			bitRow(d.erased[y*words:]).set(max(b.x0, 0), min(b.x1, s.width))
		}
	}
	stretch := int32(s.px(ruleStretch))
	var long []run
	for _, r := range wiry {
		if r.x1-r.x0 >= stretch {
			long = append(long, r)
		}
	}
	s.across = d.rulesIn(long, s, erase)
	for _, rule := range d.rulesIn(uprightRuns(s.width, s.height, stretch, drawn(wiry)), s, func(b box) { erase(b.transposed()) }) {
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
		straight := b.height() <= s.px(thickestRule)+b.width()/bentParts
		return b.width() >= s.px(ruleLength) && b.width()*b.width() >= ruleSlimness*b.ink && b.width() >= ruleShape*b.height() &&
			straight && b.ink <= b.width()*s.px(thickestRule)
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

// uprightRuns returns the vertical runs of at least that length, with x and y exchanged. They start
// and end where a row differs from the one above.
func uprightRuns(width, height int, length int32, draw func(y int32, row bitRow)) (upright []run) {
	tops := make([]int32, width)
	above, row := make(bitRow, width/64+1), make(bitRow, width/64+1)
	for y := range int32(height + 1) {
		clear(row)
		if int(y) < height {
			draw(y, row)
		}
		for i, word := range row {
			for starts := word &^ above[i]; starts != 0; starts &= starts - 1 {
				tops[64*i+bits.TrailingZeros64(starts)] = y
			}
			for ends := above[i] &^ word; ends != 0; ends &= ends - 1 {
				if x := 64*i + bits.TrailingZeros64(ends); y-tops[x] >= length {
					upright = append(upright, run{int32(x), tops[x], y})
				}
			}
		}
		above, row = row, above
	}
	slices.SortFunc(upright, func(a, b run) int { return int(cmp.Or(a.y-b.y, a.x0-b.x0)) })
	return upright
}

// drawn returns a function that draws runs, when it is asked for one row after another.
func drawn(runs []run) func(int32, bitRow) {
	return func(y int32, row bitRow) {
		for ; len(runs) > 0 && runs[0].y == y; runs = runs[1:] {
			row.set(int(runs[0].x0), int(runs[0].x1))
		}
	}
}

// bitRow is a row of pixels, 64 to a word.
type bitRow []uint64

// set sets the pixels from x0 up to x1.
func (r bitRow) set(x0, x1 int) {
	for x := uint(x0); int(x) < x1; x = (x/64 + 1) * 64 {
		ones := ^uint64(0) >> (64 - min(uint(x1)-x, 64))
		r[x/64] |= ones << (x % 64)
	}
}

// count returns how many pixels are set from x0 up to x1.
func (r bitRow) count(x0, x1 int) (n int) {
	for x := uint(x0); int(x) < x1; x = (x/64 + 1) * 64 {
		ones := ^uint64(0) >> (64 - min(uint(x1)-x, 64))
		n += bits.OnesCount64(r[x/64] & (ones << (x % 64)))
	}
	return n
}

// joinRules joins horizontal rules that continue or double each other, unless a vertical rule runs between them.
func (s *sheet) joinRules() {
	slices.SortStableFunc(s.across, func(a, b box) int { return cmp.Compare(a.x0, b.x0) })
	var mended []box
	for _, rule := range s.across {
		i := slices.IndexFunc(mended, func(left box) bool {
			if left.overlapY(rule) < -s.px(doubled) || left.overlapX(rule) < -s.px(ruleBreak) {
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
