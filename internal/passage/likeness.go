package passage

import "unicode/utf8"

// pattern finds the stretch of a text that the fewest edits turn into a query, by the bit vectors
// of Myers (1999). It holds the first 64 letters of the query.
type pattern struct {
	length int
	ascii  [utf8.RuneSelf]uint64 // for each letter, the places in the query that it matches
	others map[rune]uint64
}

func newPattern(query []rune) *pattern {
	p := &pattern{length: min(len(query), 64), others: map[rune]uint64{}}
	for i, r := range query[:p.length] {
		if r >= utf8.RuneSelf {
			p.others[r] |= 1 << i
			continue
		}
		p.ascii[r] |= 1 << i
		if r == 's' && query[i+1] != gap { // a long s, which no word ends in
			p.ascii['f'] |= 1 << i
		}
	}
	return p
}

// nearest returns the least number of edits, and the last rune of the first stretch that needs no more.
func (p *pattern) nearest(text []rune) (least, last int) {
	up, down, top := ^uint64(0), uint64(0), p.length-1
	edits, least := p.length, p.length
	for at, r := range text {
		var equal uint64
		if r < utf8.RuneSelf {
			equal = p.ascii[r]
		} else {
			equal = p.others[r]
		}
		vertical, horizontal := equal|down, ((equal&up)+up)^up|equal
		more, fewer := down|^(horizontal|up), up&horizontal
		edits += int(more>>top&1) - int(fewer>>top&1)
		up, down = fewer<<1|^(vertical|more<<1), more<<1&vertical
		if edits < least {
			least, last = edits, at
		}
	}
	return least, last
}

// likeness is 1 for no edits, and 0 for as many as any text needs by chance: half the letters.
func (p *pattern) likeness(edits int) float64 { return max(0, 1-2*float64(edits)/float64(p.length)) }
