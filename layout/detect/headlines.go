package detect

import "slices"

// displayReach is how far to each side of a space, in heights of its letters, the type must be large.
const displayReach = 4

// footParts says that the feet of the words in a line differ by less than a sixth of their height.
const footParts = 6

// mostlyLarge is the least height of three quarters of a headline's letters, in type sizes. The capitals of body type are lower.
const mostlyLarge = 0.8 * headline

// largerType is that least height where the rest are as high as a headline's. Small letters of body type are lower.
const largerType = 1.25

// barHeadlines closes the spaces between display letters that share a baseline.
func (f *field) barHeadlines() {
	for _, b := range f.letters {
		if b.height() < f.px(largerType) {
			continue
		}
		if next := f.after(b.box); next.height() >= f.px(largerType) && next.x0-b.x1 > f.px(narrowestSpace)/2 {
			if low, high, ok := f.wordSpace(b.box, next); ok && (low >= f.px(mostlyLarge) || low >= f.px(largerType) && high >= f.px(headline)) {
				f.paint(b.union(next), barred)
			}
		}
	}
}

// after returns the next letter on a line, past any stop, or the zero box.
func (f *field) after(b box) (next box) {
	f.nearby.each(box{b.x1, b.y0, b.x1 + displayReach*b.height(), b.y1}, func(_ int, o blob) {
		if 2*o.height() > b.height() && (next == box{} || o.x0 < next.x0) {
			next = o.box
		}
	})
	return next
}

// wing is the type on one side of a space.
type wing struct {
	low, high, foot int // of most of its letters
	widestSpace     int
}

// wings measures the letters of at least that height, from a so far to the left and from b to the right.
func (f *field) wings(a, b box, reach, least int) (left, right wing) {
	both := a.union(b)
	return f.wing(box{a.x0 - reach, both.y0, a.x1, both.y1}, least), f.wing(box{b.x0, both.y0, b.x1 + reach, both.y1}, least)
}

func (f *field) wing(area box, least int) (w wing) {
	var letters []blob
	f.nearby.each(area, func(_ int, o blob) {
		if o.height() >= least {
			letters = append(letters, o)
		}
	})
	slices.SortStableFunc(letters, byLeft)
	var heights, feet []weighted
	reached := 0
	for i, o := range letters {
		if i > 0 {
			w.widestSpace = max(w.widestSpace, o.x0-reached)
		}
		height := o.height()
		if o.width() > 3*height/2 && height < f.px(longerThanStems) { // a whole word, with its ascenders
			height = 2 * height / 3
		}
		heights, feet, reached = append(heights, weighted{height, o.width()}), append(feet, weighted{o.y1, o.width()}), max(reached, o.x1)
	}
	w.low, w.high, w.foot = byWeight(heights, narrowGaps), byWeight(heights, 1-narrowGaps), byWeight(feet, smallLetters)
	return w
}

// wordSpace reports whether the gap between two letters is a space within one line: both sides agree
// in size and baseline, no rule parts them, and it is no wider than their spaces are or could be.
// It also returns the heights of the line's low and of its high letters.
func (f *field) wordSpace(a, b box) (low, high int, ok bool) {
	both, gap := a.union(b), b.x0-a.x1
	left, right := f.wings(a, b, displayReach*both.height(), max(f.px(speck), both.height()/3))
	low, high = min(left.low, right.low), max(left.high, right.high)
	oneLine := abs(left.foot-right.foot)*footParts < high && 2*max(left.low, right.low) < 3*min(left.high, right.high)
	narrow := gap < high || gap < acrossWords*high && 3*gap <= 4*max(left.widestSpace, right.widestSpace)
	return low, high, oneLine && narrow && !slices.ContainsFunc(f.down, func(rule box) bool {
		scratch := rule.height() < f.px(2*ruleLength) && gap < f.px(largerType) // a printed rule has room beside it
		return !scratch && a.centreX() < rule.centreX() && rule.centreX() < b.centreX() && rule.overlapY(both) > 0 && 2*rule.height() > 3*both.height()
	})
}

// barRunningHead closes off the page's first line if it is sparse and white space follows it.
func (f *field) barRunningHead() {
	isBlank := func(y int) bool { return !slices.Contains(f.row(y), written) }
	top := 0
	for top < f.rows && isBlank(top) {
		top++
	}
	const tallest = 4 // rows: one line with its ascenders, or two of small type
	widest, bottom := 0, top
	for ; bottom < f.rows && !isBlank(bottom); bottom++ {
		covered := 0
		for _, c := range f.row(bottom) {
			if c >= written {
				covered++
			}
		}
		widest = max(widest, covered*f.dx)
	}
	sparse := 5*widest < 2*f.printed.width() // a line of text covers twice as much
	if bottom-top <= tallest && sparse {
		f.paint(box{0, 0, f.width, bottom * f.dy}, barred)
	}
}
