package detect

// texture is what lies on a square.
type texture uint8

const (
	loose    texture = 1 << iota // ink that is not known to be text
	bulky                        // that of a blob which is taller and wider than a line
	heavy                        // that of a blob which is too large to be
	worded                       // a row of text
	phrased                      // one that is beyond doubt
	core                         // heavy, with heavy ink all round
	pictured                     // a picture or a border
	rim                          // the edge of one, or of a thick rule, where there may be text too
)

// terrain is the sheet in squares, with what lies on each.
type terrain struct {
	side, columns, rows int
	squares             []texture
}

// squaresOf returns the squares that a box of pixels touches.
func (t *terrain) squaresOf(b box) box {
	return t.clip(box{b.x0 / t.side, b.y0 / t.side, (b.x1-1)/t.side + 1, (b.y1-1)/t.side + 1})
}

func (t *terrain) inPixels(b box) box {
	return box{b.x0 * t.side, b.y0 * t.side, b.x1 * t.side, b.y1 * t.side}
}

// at returns what lies at the centre of a box of pixels.
func (t *terrain) at(b box) texture {
	return t.squares[b.centreY()/t.side*t.columns+b.centreX()/t.side]
}

func (t *terrain) clip(b box) box { return b.within(box{0, 0, t.columns, t.rows}) }

func (t *terrain) mark(b box, with texture) {
	for y := b.y0; y < b.y1; y++ {
		for x := b.x0; x < b.x1; x++ {
			t.squares[y*t.columns+x] |= with
		}
	}
}

func (t *terrain) unmark(b box, with texture) {
	for y := b.y0; y < b.y1; y++ {
		for x := b.x0; x < b.x1; x++ {
			t.squares[y*t.columns+x] &^= with
		}
	}
}

// find counts the squares of an area that have a texture, and returns the box around them.
func (t *terrain) find(area box, wanted texture) (count int, all box) {
	area = t.clip(area)
	for y := area.y0; y < area.y1; y++ {
		for x := area.x0; x < area.x1; x++ {
			if t.squares[y*t.columns+x]&wanted != 0 {
				count, all = count+1, all.union(box{x, y, x + 1, y + 1})
			}
		}
	}
	return count, all
}

func (t *terrain) count(area box, wanted texture) int {
	count, _ := t.find(area, wanted)
	return count
}

// isHeavy reports whether a blob outside any row is too large, too solid or too intricate to be a letter or a word.
func (s *sheet) isHeavy(b blob) bool {
	const strokesOfALetter = 4 // the most that cross one row
	w, h := b.width(), b.height()
	switch {
	case b.inRow || min(w, h) < s.px(longerThanStems):
		return false
	case h > s.px(tallerThanCapitals) || !s.couldBeLetters(b):
		return true
	}
	return int(b.runs) > strokesOfALetter*h && int(b.runs) > (strokesOfALetter-1)*w/2+h && (2*w < 5*h || 4*b.ink < b.area())
}

// terrain takes the runs and labels that the blobs were made from. A short row amid heavy ink is
// hatching, and loses its marks.
func (d *Detector) terrain(s *sheet, blobs []blob, rows []row) *terrain {
	t := &terrain{side: s.px(1)}
	t.columns, t.rows = s.width/t.side+1, s.height/t.side+1
	t.squares = make([]texture, t.columns*t.rows)
	textures := make([]texture, len(blobs))
	for i, b := range blobs {
		if s.isHeavy(b) {
			textures[i] = loose | bulky | heavy
		} else if !b.inRow && !b.taken() && min(b.width(), b.height()) >= s.px(longerThanStems) {
			textures[i] = loose | bulky
		} else if !b.inRow && !b.taken() && crumbsToASquare*b.ink > t.side*t.side {
			t.mark(t.squaresOf(b.box), loose)
		}
	}
	for i, r := range d.runs {
		if with := textures[d.labels[i]]; with != 0 {
			t.mark(t.squaresOf(r.box()), with)
		}
	}
	for _, r := range rows {
		if blobs[r.members[r.links()/2]].taken() {
			continue
		}
		around := t.clip(t.squaresOf(r.box).grown(1, 1))
		if 2*t.count(around, heavy) >= around.area() && r.feet < 2*fewestInAPhrase {
			t.mark(t.squaresOf(r.box), loose)
			for _, i := range r.members {
				blobs[i].inRow, blobs[i].small = false, false
			}
			continue
		}
		with := worded | loose
		standsClear := r.feet >= 2 && r.meanHeight() >= s.px(fullLetter) && 8*t.count(around, bulky) < around.area()
		if standsClear || r.isPhrase() && (4*t.count(around, bulky) < around.area() || r.feet >= 2*fewestInAPhrase) {
			with |= phrased
		}
		t.mark(t.squaresOf(r.grown(0, -r.meanHeight()/4)), with)
	}
	return t
}
