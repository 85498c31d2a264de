package synth

import "unicode"

// Direction is the way in which text runs.
type Direction uint8

// The directions. FromText is that of the text's first letter.
const (
	FromText Direction = iota
	LeftToRight
	RightToLeft
)

// DirectionOf returns the direction of a paragraph by Unicode's rule: that of its first letter or
// direction mark outside any isolate. A part of the paragraph may begin in the other one.
func DirectionOf(paragraph string) Direction {
	const leftToRightMark, firstIsolate, endOfIsolate = '\u200e', '\u2066', '\u2069'
	depth := 0
	for _, r := range paragraph {
		switch {
		case r >= firstIsolate && r < endOfIsolate:
			depth++
		case r == endOfIsolate:
			depth = max(depth-1, 0)
		case depth > 0:
		case reverses(r):
			return RightToLeft
		case r == leftToRightMark || unicode.IsLetter(r):
			return LeftToRight
		}
	}
	return LeftToRight
}

// reversed reports whether a text that is given this direction runs from right to left.
func (d Direction) reversed(text string) bool {
	if d == FromText {
		d = DirectionOf(text)
	}
	return d == RightToLeft
}
