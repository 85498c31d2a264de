package detect

// index finds the blobs near a place without looking at them all.
type index struct {
	blobs         []blob
	side, columns int
	first, next   []int32 // lists by the square that holds the centre, numbered from 1
}

func (s *sheet) index(blobs []blob) *index {
	const side = 3 // type sizes, so that a square holds a handful of letters
	return newIndex(blobs, s.width, s.height, s.px(side))
}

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
