package detect

// chain is a row of like blobs, close together: a line of text or a part of one, if it is long enough.
type chain struct {
	box
	blobs, length int // length is the sum of the blobs' widths
	heights       int // the sum of their heights, each times its width
}

// reaches reports whether the chain is that many times as long as its letters are tall.
func (c chain) reaches(times float64) bool {
	return c.blobs > 0 && float64(c.length*c.length) >= times*float64(c.heights)
}

// chains returns the chain of each letter. Slim and small letters are in none.
func (s *sheet) chains(ix *index) []*chain {
	chains := make([]*chain, len(s.letters))
	var pending []int
	for first, b := range s.letters {
		if chains[first] != nil || !s.whole(b) {
			continue
		}
		c := new(chain)
		chains[first], pending = c, append(pending, first)
		for len(pending) > 0 {
			b := s.letters[pending[len(pending)-1]]
			pending = pending[:len(pending)-1]
			c.box, c.blobs, c.length, c.heights = c.union(b.box), c.blobs+1, c.length+b.width(), c.heights+b.width()*b.height()
			ix.each(b.grown(3*b.height(), b.height()/4), func(i int, o blob) {
				if chains[i] == nil && s.whole(o) && alike(b.box, o.box, 2) {
					chains[i], pending = c, append(pending, i)
				}
			})
		}
	}
	return chains
}

// dropStrays removes dirt. The long chains mark out the printed area. Inside it, a letter stays if
// it is near a word or has the shape of a page number; outside, only whole words do.
func (s *sheet) dropStrays() {
	ix := s.index(s.letters)
	chains := s.chains(ix)
	var printed box
	for _, c := range chains {
		if c != nil && c.blobs >= 4 && c.reaches(8) {
			printed = printed.union(c.box)
		}
	}
	clipping := printed == box{} // a few words, which may well reach the edge
	printed = printed.grown(s.px(1), s.px(8))
	inWord := make([]bool, len(s.letters))
	for i, c := range chains {
		switch {
		case c == nil:
		case c.blobs >= 4 && c.reaches(8):
			inWord[i] = true
		case printed.holds(c.box):
			inWord[i] = c.reaches(1.5) && (c.blobs > 1 || c.reaches(3) && c.height() >= s.px(0.9))
		default:
			inWord[i] = c.blobs >= 3 && c.reaches(2) && c.height() >= s.px(0.9) && (clipping || !s.tilt.nearEdge(c.box, s.px(2)))
		}
	}
	kept := make([]blob, 0, len(s.letters))
	for i, b := range s.letters {
		keep := inWord[i]
		if !keep {
			reach := max(s.px(1.2), b.height()/2)
			if printed.holds(b.box) {
				reach *= 2
			}
			ix.each(b.grown(reach+s.px(1), 0), func(j int, o blob) { keep = keep || inWord[j] && -b.overlapX(o.box) < reach })
		}
		lone := !keep && chains[i] != nil && b.height() >= s.px(0.9) && b.width() < 2*b.height() && 5*b.ink > b.area() &&
			printed.holds(b.box) && !s.tilt.nearEdge(b.box, s.px(2))
		if keep || lone {
			kept = append(kept, b)
		}
	}
	s.letters = kept
}
