package detect

import (
	"math"
	"slices"
)

// smallestType is the least height in pixels at which a letter can be told from a speck.
const smallestType = 4

const (
	// A letter, or a word whose letters touch, is less than so many times as wide as it is tall, and as tall as it is wide.
	widestShape, tallestShape = 8, 6
	// smallLetters is the quantile of the heights that is a small letter's: over a third have ascenders or descenders.
	smallLetters = 0.4
)

// typeSize returns the height of a typical small letter, or 0 if nothing looks like one. Only blobs
// with a like neighbour count, which leaves out dirt. Weighing them by width discounts what dirt
// remains, and taking less than the median discounts capitals and headlines.
func typeSize(blobs []blob, width, height int) float64 {
	candidates, dots := make([]blob, 0, len(blobs)), 0
	for _, b := range blobs {
		letterShaped := b.height() >= smallestType && b.width() < widestShape*b.height() && b.height() < tallestShape*b.width()
		if letterShaped && b.height() < max(width, height)/linesToAPage && b.x0 > 0 && b.y0 > 0 && b.x1 < width && b.y1 < height {
			candidates = append(candidates, b)
			if isDot(b) {
				dots++
			}
		}
	}
	if 2*dots > len(candidates) { // the dots of a halftone outnumber the letters
		candidates = slices.DeleteFunc(candidates, isDot)
	}
	const (
		sample     = 4000 // blobs, which fix the size to the pixel
		side       = 32   // of the index's squares in pixels, since the type size is not yet known
		sixteenths = 16   // keeps the width of a thin stroke from being rounded away
	)
	ix := newIndex(candidates, width, height, side)
	heights := make([]weighted, 0, min(len(candidates), sample))
	for i := 0; i < len(candidates); i += len(candidates)/sample + 1 {
		b, paired := candidates[i], false
		ix.each(b.grown(2*b.height(), 2*b.height()), func(j int, o blob) { // either way, as the page may lie sideways
			paired = paired || j != i && (alike(b.box, o.box, withinWords) || alike(b.transposed(), o.transposed(), withinWords))
		})
		if paired {
			heights = append(heights, weighted{b.height(), b.ink * sixteenths / b.height()})
		}
	}
	return float64(byWeight(heights, smallLetters))
}

// isDot reports whether a blob is small, round and solid.
func isDot(b blob) bool {
	const (
		solid   = 0.72 // a disc fills 0.79 of its box
		largest = 8    // pixels; the dots of a coarse screen at 600 dpi touch before that
	)
	round := 2*b.width() < 3*b.height() && 2*b.height() < 3*b.width()
	return round && b.height() <= largest && float64(b.ink) > solid*float64(b.area())
}

// isNoise reports whether many would-be letters form lines no better at their best slope than at a far one.
func isNoise(letters []blob, size float64, t tilt) bool {
	const (
		many = 1000 // fewer can line up by chance
		gain = 1.2  // speckle reaches 1.1, and the worst print 1.4
	)
	if len(letters) < many {
		return false
	}
	sharpness := lineSharpness(letters, size, t.width, t.height)
	return sharpness(t.across) < gain*sharpness(t.across-math.Copysign(maxSkew, t.across))
}
