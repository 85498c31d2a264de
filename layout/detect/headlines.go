package detect

import "slices"

// Lengths in heights of a headline's letters.
const (
	nextLetter   = 4 // how far the middle of the next may lie, past a word space
	fewLetters   = 5 // how far along the line its other word spaces are looked for
	displayReach = 4 // how far to each side the letters must be large
)

// footParts says that the feet of two letters in a line differ by less than a sixth of their height.
const footParts = 6

// mostlyLarge is the least height of the other letters of a headline, in type sizes. Its small letters are lower than its capitals.
const mostlyLarge = 0.8 * headline

// barHeadlines closes the spaces between display letters that share a baseline.
func (f *field) barHeadlines() {
	for _, b := range f.letters {
		if b.height() < f.px(headline) || f.slim(b) {
			continue
		}
		f.nearby.each(box{b.x1, b.y0, b.x1 + nextLetter*b.height(), b.y1}, func(_ int, o blob) {
			level := abs(o.y1-b.y1)*footParts < b.height()
			if o.height() < f.px(headline) || !level || !alike(b.box, o.box, acrossWords) {
				return
			}
			if (alike(b.box, o.box, withinWords) || f.spacedAlike(b.box, o.box)) && f.amongDisplay(b.union(o.box)) {
				f.paint(b.union(o.box), barred)
			}
		})
	}
}

// spacedAlike reports whether the next few letters on either side have a space about as wide as that
// between a and b, which is then a word space too.
func (f *field) spacedAlike(a, b box) bool {
	var row []blob
	f.nearby.each(a.union(b).grown(fewLetters*a.height(), 0), func(_ int, o blob) { row = append(row, o) })
	slices.SortStableFunc(row, byLeft)
	similar, space, reached := 0, b.x0-a.x1, 0
	for i, o := range row {
		gap := o.x0 - reached
		aboutAsWide := 4*gap >= 3*space && 3*gap <= 4*space
		if i > 0 && aboutAsWide {
			similar++
		}
		reached = max(reached, o.x1)
	}
	return similar > 1 // one is the space itself
}

// amongDisplay reports whether the letters on both sides of a place are mostly large. In body type
// only the odd one is, where it has run into the next line.
func (f *field) amongDisplay(place box) bool {
	for _, side := range []box{
		{place.centreX() - displayReach*place.height(), place.y0, place.centreX(), place.y1},
		{place.centreX(), place.y0, place.centreX() + displayReach*place.height(), place.y1},
	} {
		balance := 0
		f.nearby.each(side, func(_ int, o blob) {
			if o.height() >= f.px(mostlyLarge) {
				balance += o.width()
			} else {
				balance -= 2 * o.width() // so two thirds must be large
			}
		})
		if balance <= 0 {
			return false
		}
	}
	return true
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
