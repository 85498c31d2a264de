package detect

import (
	"math"
	"slices"

	"foxing/internal/quantile"
)

// What tells text from everything else is that letters stand side by side on a baseline, and
// differ. Nothing here depends on the size of the type.

// A row is blobs that follow each other closely: a word or a phrase, if it is text.
type row struct {
	box
	members      []int32
	heights, ink int // the sums of its blobs'
	letters      int // a guess, in which a blob that is a whole word counts for several
	// Of its pairs of neighbours, those whose feet or whose tops are level, and those that nearly touch.
	feet, tops, tight int
	repeats           int // blobs that come again at an even step
	narrow            int // blobs that are no wider than a letter
}

const (
	fewestInAWord   = 4 // fewer letters line up by chance
	fewestInAPhrase = 8 // so many are asked of what could be grain, or a part of a picture
	// smallType, in type sizes, is the mean height below which a row is in another size than the page.
	smallType = 0.8
)

func (r *row) links() int      { return len(r.members) - 1 }
func (r *row) meanHeight() int { return r.heights / len(r.members) }

// isOrnament reports whether a row repeats one or two shapes with no word space, as a border does.
func (r *row) isOrnament() bool {
	const fewest = 12 // more than most words in capitals have
	return len(r.members) >= fewest && 4*r.repeats >= 3*(r.links()-1) && 8*r.tight >= 7*r.links()
}

// isText reports whether enough of a row's letters share a baseline.
func (r *row) isText(s *sheet) bool {
	switch height := r.meanHeight(); {
	case r.isOrnament():
		return false
	case height >= s.px(headline) && r.links() > fewestInAWord && 3*min(r.tight, r.narrow) >= 2*r.links():
		return true // half of Fraktur's letters hang below the line
	case height < s.px(smallType): // grain lies further apart, and the dots of a halftone are all alike
		return len(r.members) >= fewestInAPhrase && 3*min(r.feet, r.tight) >= 2*r.links() && 2*r.repeats < r.links()
	case height >= s.px(headline) && r.links() < fewestInAWord-1: // few blobs are so large, and chance is rare
		return (r.feet+r.tops > r.links() || r.feet > 1) && (3*r.narrow >= 2*len(r.members) || r.tight == r.links() && r.tops > 0)
	}
	return r.letters >= fewestInAWord && 2*r.feet >= r.links()
}

// isPhrase reports whether a row of text is too long and too level for any picture to hold by chance.
func (r *row) isPhrase() bool {
	return r.letters >= fewestInAPhrase-1 && 3*r.feet >= 2*r.links() && r.feet >= 2 || r.feet >= fewestInAPhrase ||
		r.narrow >= fewestInAPhrase && 3*r.tight >= 2*r.links()
}

// rowsOfBlobs links each blob that is wanted to its nearest like on the right, and returns the rows of two or more.
func (s *sheet) rowsOfBlobs(blobs []blob, wanted func(blob) bool) (rows []row) {
	starts, numbers := make([]blob, 0, len(blobs)), make([]int32, 0, len(blobs))
	var all box
	for i, b := range blobs {
		if b.height() >= smallestType && wanted(b) {
			starts, numbers = append(starts, blob{box: box{b.x0, b.y0, b.x0, b.y1}}), append(numbers, int32(i))
			all = all.union(b.box)
		}
	}
	ix := newIndex(starts, all.x1, all.y1, s.px(2))
	const none = -1
	next, before := slices.Repeat([]int32{none}, len(blobs)), slices.Repeat([]int32{none}, len(blobs))
	for _, i := range numbers {
		a, nearest := blobs[i].box, int32(none)
		reach := box{a.centreX(), a.y0, a.x1 + 3*a.height()/2, a.y1 + 1}
		ix.each(reach, func(n int, _ blob) {
			if j := numbers[n]; j != i && (nearest == none || blobs[j].x0 < blobs[nearest].x0) && alike(a, blobs[j].box, acrossWords) {
				nearest = j
			}
		})
		if nearest == none || blobs[nearest].x0 <= a.x0 {
			continue
		}
		if rival := before[nearest]; rival != none {
			if blobs[rival].x1 >= a.x1 {
				continue
			}
			next[rival] = none
		}
		next[i], before[nearest] = nearest, i
	}
	members := make([]int32, 0, len(numbers))
	for _, first := range numbers {
		if before[first] != none || next[first] == none {
			continue
		}
		start := len(members)
		for i := first; i != none; i = next[i] {
			members = append(members, i)
		}
		rows = append(rows, s.newRow(blobs, members[start:]))
	}
	return rows
}

func (s *sheet) newRow(blobs []blob, members []int32) row {
	r := row{members: members}
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	for n, i := range members {
		a := blobs[i]
		r.box, r.heights, r.ink = r.union(a.box), r.heights+a.height(), r.ink+a.ink
		count(&r.narrow, 10*a.width() <= 11*a.height())
		r.letters += s.lettersIn(a)
		if n+1 == len(members) {
			break
		}
		b := blobs[members[n+1]]
		low := min(a.height(), b.height())
		overshoot := max(low/7, 1)                       // of round letters
		past := blobs[members[min(n+2, len(members)-1)]] // a descender may stand between
		count(&r.feet, abs(a.y1-b.y1) <= overshoot || b.y1 > a.y1 && abs(a.y1-past.y1) <= overshoot)
		count(&r.tops, abs(a.y0-b.y0) <= overshoot)
		count(&r.tight, 5*(b.x0-a.x1) <= 2*low)
		count(&r.repeats, repeats(blobs, members[n:], 1) || repeats(blobs, members[n:], 2))
	}
	return r
}

// lettersIn guesses how many letters have run together in a blob, by the strokes that cross it.
func (s *sheet) lettersIn(b blob) int {
	if b.height() < s.px(smallType) {
		return 1
	}
	return max(min(b.width()*4/(3*b.height()), int(b.runs)/b.height()), 1)
}

// repeats reports whether the first of some blobs comes again after so many, and the step goes on.
func repeats(blobs []blob, members []int32, after int) bool {
	if len(members) <= 2*after {
		return false
	}
	a, b, c := blobs[members[0]], blobs[members[after]], blobs[members[2*after]]
	near := func(m, n, parts int) bool { return abs(m-n) <= max(m, n)/parts }
	return near(a.width(), b.width(), 8) && near(a.height(), b.height(), 8) && near(a.ink, b.ink, 6) && near(int(a.runs), int(b.runs), 5) &&

		near(b.centreX()-a.centreX(), c.centreX()-b.centreX(), 10)
}

// couldBeLetters reports whether a blob has the shape of a letter or a word. One that is very large
// must be neither solid nor hatched, since portraits stand in rows too.
func (s *sheet) couldBeLetters(b blob) bool {
	w, h := b.width(), b.height()
	if h >= s.px(longerThanStems) && 2*b.ink > int(b.runs)*h { // no stroke is half as thick as its letter is tall
		return false
	}
	if h < s.px(pictureSide) {
		return w < longerThanWords*h
	}
	const mostStrokes = 12 // that cross one row of a letter, even a worn one
	solid := min(w, h) > s.px(tallerThanCapitals) && 3*b.ink > 2*b.area()
	return h < max(s.width, s.height)/linesToAPage && w < 5*h && h < longerThanWords*w && !solid && !s.isSparse(b) && int(b.runs) < mostStrokes*max(w, h)
}

func (s *sheet) isSparse(b blob) bool { return sparseParts*b.ink < b.area() }

// markRows marks the blobs that are upright text, and returns their rows. Rows of ornaments become rules.
func (s *sheet) markRows(blobs []blob) (text []row) {
	for _, r := range s.rowsOfBlobs(blobs, s.couldBeLetters) {
		isText := r.isText(s)
		if isText {
			text = append(text, r)
			r.noteSag(blobs)
		} else if r.isOrnament() && r.meanHeight() > s.px(speck) {
			s.addBar(takeRow(blobs, r))
		}
		for n, i := range r.members {
			b := &blobs[i]
			b.inRow, b.small = isText, isText && r.meanHeight() < s.px(smallType)
			b.hemmed = 2*r.feet > r.links() && 2*r.tight > r.links() && !isText || isText && r.isPhrase() && 2*r.tight > r.links() && 0 < n && n < r.links()
		}
	}
	return text
}

// noteSag measures the slope of a long row, which on a curled page is not the page's.
func (r *row) noteSag(blobs []blob) {
	const steepest = 25 // one in so many
	third := len(r.members) / 3
	if third < fewestInAWord {
		return
	}
	foot := func(members []int32) (x, y int) {
		feet := make([]int, 0, 64)
		for _, i := range members {
			feet = append(feet, blobs[i].y1)
		}
		return blobs[members[len(members)/2]].centreX(), quantile.Of(feet, smallLetters)
	}
	x0, y0 := foot(r.members[:third])
	x1, y1 := foot(r.members[len(r.members)-third:])
	for _, i := range r.members {
		if steepest*abs(y1-y0) < x1-x0 {
			blobs[i].sag = int8(min(max((blobs[i].centreX()-r.centreX())*(y1-y0)/(x1-x0), math.MinInt8), math.MaxInt8))
		}
	}
}

func takeRow(blobs []blob, r row) box {
	for _, i := range r.members {
		blobs[i].take()
	}
	return r.box
}
