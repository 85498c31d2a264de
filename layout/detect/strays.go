package detect

// Lengths in type sizes.
const (
	// The printed area reaches so far beyond its long lines: a hanging quote to the side, a page number or a catchword above and below.
	printedAside, printedAbove = 1.0, 8.0
	fullLetter                 = 0.9 // the least height of what can stand alone
	afterWord                  = 1.2 // how far from its word a stop or a quote may stand; twice that in the printed area
)

// The least lengths of chains, in heights of their letters. The less sure the place, the more is asked.
const (
	lineLength, lineBlobs             = 8, 4 // text wherever it is
	wordLength                        = 1.5  // in the printed area
	joinedWordLength                  = 3    // there, for one blob whose letters have run together
	marginWordLength, marginWordBlobs = 2, 3 // outside it
)

// chain is a row of like blobs, close together: a line of text or a part of one, if it is long enough.
type chain struct {
	box
	blobs, length int // length is the sum of the blobs' widths
	heights       int // the sum of their heights, each times its width
}

func (c *chain) add(b blob) {
	c.box = c.union(b.box)
	c.blobs++
	c.length += b.width()
	c.heights += b.width() * b.height()
}

func (c *chain) isLine() bool { return c.blobs >= lineBlobs && c.reaches(lineLength) }

// reaches reports whether the chain is that many times as long as its letters are tall.
func (c *chain) reaches(times float64) bool {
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
			c.add(b)
			ix.each(b.grown(rowReach*b.height(), b.height()/4), func(i int, o blob) {
				if chains[i] == nil && s.whole(o) && alike(b.box, o.box, acrossWords) {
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
	var lines box
	for _, c := range chains {
		if c != nil && c.isLine() {
			lines = lines.union(c.box)
		}
	}
	printed, hasLines := lines.grown(s.px(printedAside), s.px(printedAbove)), lines != box{}
	inWord := make([]bool, len(s.letters))
	for i, c := range chains {
		inWord[i] = c != nil && s.isWord(c, printed, hasLines)
	}
	kept := make([]blob, 0, len(s.letters))
	for i, b := range s.letters {
		if inWord[i] || s.isNearWord(b, printed, ix, inWord) || s.isPageNumber(b, printed) {
			kept = append(kept, b)
		}
	}
	s.letters = kept
}

// isWord reports whether a chain is text. On a page with no lines, such as a clipping, a word may reach the edge.
func (s *sheet) isWord(c *chain, printed box, hasLines bool) bool {
	tall := c.height() >= s.px(fullLetter)
	switch {
	case c.isLine():
		return true
	case printed.holds(c.box) && c.blobs > 1:
		return c.reaches(wordLength)
	case printed.holds(c.box):
		return tall && c.reaches(joinedWordLength)
	case !tall || c.blobs < marginWordBlobs || !c.reaches(marginWordLength):
		return false
	}
	return !hasLines || !s.nearEdge(c.box, s.px(edgeZone))
}

func (s *sheet) isNearWord(b blob, printed box, ix *index, inWord []bool) (near bool) {
	reach := max(s.px(afterWord), b.height()/2)
	if printed.holds(b.box) {
		reach *= 2
	}
	ix.each(b.grown(reach+s.px(1), 0), func(j int, o blob) {
		if inWord[j] && -b.overlapX(o.box) < reach {
			near = true
		}
	})
	return near
}

// isPageNumber reports whether a blob that stands alone has the size, the shape and the place of a figure.
func (s *sheet) isPageNumber(b blob, printed box) bool {
	narrow := b.width() < 2*b.height()
	solid := 5*b.ink > b.area() // unlike a hair or a scratch
	return s.whole(b) && b.height() >= s.px(fullLetter) && narrow && solid && printed.holds(b.box) && !s.nearEdge(b.box, s.px(edgeZone))
}
