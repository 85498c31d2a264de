package page

import "math"

// Letter is the smallest part of a word with ink of its own: a character with its marks, a
// ligature or a conjunct.
type Letter struct {
	// Ink is where the letter was typeset. Warps leave it alone: the ink of a word's letters
	// fills the word's Quad, and that tells where each of them is now.
	Ink    Box
	Bevels Bevels
	End    int32 // the byte of the source text that follows the letter
	// Drift is how far from that place the letter lies, where a warp has bent the word.
	Drift Point
}

// Bevels tell how bare the corners of a box of ink are: a turned A or y reaches far less than its
// box does. Each corner, clockwise from the top left, has the least steps from it to any ink, with
// those across counted twice, and then with those down counted twice.
type Bevels [4][2]uint8

// BevelsOf returns the bevels that parts of solid ink, such as the rows of a glyph, leave in a box.
func BevelsOf(box Box, parts ...Box) Bevels {
	farthest := steps{math.MaxUint8, math.MaxUint8}
	topLeft, topRight, bottomRight, bottomLeft := farthest, farthest, farthest, farthest
	for _, part := range parts {
		left, top, right, bottom := part.X0-box.X0, part.Y0-box.Y0, box.X1-part.X1, box.Y1-part.Y1
		topLeft, topRight = topLeft.nearer(left, top), topRight.nearer(right, top)
		bottomLeft, bottomRight = bottomLeft.nearer(left, bottom), bottomRight.nearer(right, bottom)
	}
	return Bevels{topLeft.bytes(), topRight.bytes(), bottomRight.bytes(), bottomLeft.bytes()}
}

// steps is a bevel that is being measured.
type steps struct{ steep, flat int32 }

func (s steps) nearer(across, down int32) steps {
	return steps{min(s.steep, 2*across+down), min(s.flat, across+2*down)}
}

func (s steps) bytes() [2]uint8 { return [2]uint8{uint8(s.steep), uint8(s.flat)} }

// Add joins more ink to the letter, such as an accent.
func (l *Letter) Add(ink Box, bevels Bevels) {
	if l.Ink.Empty() {
		l.Ink, l.Bevels = ink, bevels
	} else {
		l.join(ink, bevels)
	}
}

func (l *Letter) join(ink Box, bevels Bevels) {
	if ink.Empty() {
		return
	}
	both := l.Ink.Union(ink)
	own, added := BevelsOf(both, l.Ink), BevelsOf(both, ink)
	for i := range bevels {
		for k, bare := range bevels[i] {
			l.Bevels[i][k] = uint8(min(int(own[i][k])+int(l.Bevels[i][k]), int(added[i][k])+int(bare), math.MaxUint8))
		}
	}
	l.Ink = both
}

// spared returns how much the bevels take off either end of a box's shadow on an axis, on which a
// pixel across and a pixel down have the given lengths.
func (b *Bevels) spared(across, down float32) (low, high float32) {
	// The corner at the low end, found without branches, since the signs of a slight turn cannot be foreseen.
	left, up := math.Float32bits(across)>>31, math.Float32bits(down)>>31
	corner := (up<<1 | (left ^ up)) & 3
	across, down = abs(across), abs(down)
	first, second := lesser(across/2, down), lesser(across, down/2)
	depth := func(steps [2]uint8) float32 { return greater(first*float32(steps[0]), second*float32(steps[1])) }
	return depth(b[corner]), depth(b[corner^2])
}

// lesser and greater are for lengths of 0 or more, whose bits are in the order of their values.
// Go's min and max take several times as long, for the sake of NaN.
func lesser(a, b float32) float32 {
	return math.Float32frombits(min(math.Float32bits(a), math.Float32bits(b)))
}
func greater(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a), math.Float32bits(b)))
}
