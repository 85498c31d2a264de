package detect

import (
	"cmp"
	"slices"
)

// box is an upright rectangle on the sheet. x1 and y1 are exclusive.
type box struct{ x0, y0, x1, y1 int }

func (b box) width() int   { return b.x1 - b.x0 }
func (b box) height() int  { return b.y1 - b.y0 }
func (b box) area() int    { return b.width() * b.height() }
func (b box) centreX() int { return (b.x0 + b.x1) / 2 }
func (b box) centreY() int { return (b.y0 + b.y1) / 2 }

// overlapX returns how far two boxes overlap from left to right. It is negative for a gap.
func (b box) overlapX(o box) int { return min(b.x1, o.x1) - max(b.x0, o.x0) }
func (b box) overlapY(o box) int { return min(b.y1, o.y1) - max(b.y0, o.y0) }

func (b box) touches(o box) bool { return b.overlapX(o) > 0 && b.overlapY(o) > 0 }

// holds reports whether the centre of o lies in b.
func (b box) holds(o box) bool {
	return b.x0 <= o.centreX() && o.centreX() < b.x1 && b.y0 <= o.centreY() && o.centreY() < b.y1
}

// union returns the box around both. The zero box adds nothing.
func (b box) union(o box) box {
	if b == (box{}) {
		return o
	}
	return box{min(b.x0, o.x0), min(b.y0, o.y0), max(b.x1, o.x1), max(b.y1, o.y1)}
}

func (b box) grown(x, y int) box { return box{b.x0 - x, b.y0 - y, b.x1 + x, b.y1 + y} }
func (b box) transposed() box    { return box{b.y0, b.x0, b.y1, b.x1} }

func around(blobs []blob) (all box) {
	for _, b := range blobs {
		all = all.union(b.box)
	}
	return all
}

// weighted is a value that counts for more or less in a quantile.
type weighted struct{ value, weight int }

// quantile returns the value below which that share of the weight lies, or 0 if there are none.
func quantile(values []weighted, share float64) int {
	slices.SortFunc(values, func(a, b weighted) int { return cmp.Compare(a.value, b.value) })
	total, sum := 0, 0
	for _, v := range values {
		total += v.weight
	}
	for _, v := range values {
		if sum += v.weight; float64(sum) >= share*float64(total) {
			return v.value
		}
	}
	return 0
}

// median returns the middle value, or 0 if there are none. It sorts them.
func median(values []int) int {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// index finds the blobs near a place without looking at them all.
type index struct {
	blobs         []blob
	side, columns int
	first, next   []int32 // lists by the square that holds the centre, numbered from 1
}

func (s *sheet) index(blobs []blob) *index { return newIndex(blobs, s.width, s.height, s.px(3)) }

func newIndex(blobs []blob, width, height, side int) *index {
	ix := &index{blobs: blobs, side: side, columns: width/side + 1, next: make([]int32, len(blobs))}
	ix.first = make([]int32, ix.columns*(height/side+1))
	for i, b := range blobs {
		square := b.centreY()/side*ix.columns + b.centreX()/side
		ix.next[i], ix.first[square] = ix.first[square], int32(i+1)
	}
	return ix
}

// each calls visit for the blobs whose centre lies in the area.
func (ix *index) each(area box, visit func(i int, b blob)) {
	rows := len(ix.first) / ix.columns
	for y := max(area.y0/ix.side, 0); y <= min(area.y1/ix.side, rows-1); y++ {
		for x := max(area.x0/ix.side, 0); x <= min(area.x1/ix.side, ix.columns-1); x++ {
			for i := ix.first[y*ix.columns+x]; i != 0; i = ix.next[i-1] {
				if area.holds(ix.blobs[i-1].box) {
					visit(int(i-1), ix.blobs[i-1])
				}
			}
		}
	}
}
