package degrade

import (
	"math"

	"foxing/internal/pixel"
	"foxing/page"
)

// watch keeps a copy of the page, unless it has one, for [job.judge] to compare with.
func (j *job) watch() {
	if len(j.before.Pix) == 0 && len(j.Words) > 0 {
		j.before.Reshape(j.Width, j.Height, 1)
		copy(j.before.Pix, j.grey().Pix)
	}
}

// judge adds to the damage of each word the share of it that has been destroyed since [job.watch].
// It compares pixels, so it must run before they move.
func (j *job) judge() {
	if len(j.before.Pix) == 0 {
		return
	}
	now := j.grey().Pix
	for i := range j.Words {
		word := &j.Words[i]
		box := word.Box.Intersect(j.Bounds())
		if box.Empty() {
			continue
		}
		// Slices about as wide as they are high hold one or two letters each.
		width, height := int(box.X1-box.X0), int(box.Y1-box.Y0)
		slices, inked, lost := (width+height-1)/height, 0.0, 0.0
		for k := range slices {
			from, to := k*width/slices, (k+1)*width/slices
			at := int(box.Y0)*j.Width + int(box.X0) + from
			if loss, showed := lossIn(pixel.Compare(j.before.Pix[at:], now[at:], j.Width, to-from, height)); showed {
				inked, lost = inked+1, lost+loss
			}
		}
		if lost > 0 {
			word.Damage += float32((1 - word.Damage) * float32(lost/inked))
		}
	}
	j.before.Pix = j.before.Pix[:0]
}

const (
	// Correlations with what was printed: down to the first, letters read as they did, and below the
	// second there is only a blot or a gap. bench/quality/severity.py checks the outcome against Tesseract.
	intact, destroyed = 0.75, 0.35
	// A pattern whose standard deviation is less than this, in levels, cannot be seen.
	minContrast = page.White / 50
)

// lossIn tells how much of a slice of a word is lost, from 0 to 1, and whether it showed anything before.
func lossIn(m pixel.Moments) (loss float64, showed bool) {
	n := float64(m.Count)
	varied := func(squares, a, b int) float64 { return product(n, float64(squares)) - product(float64(a), float64(b)) }
	was, is, shared := varied(m.AA, m.A, m.A), varied(m.BB, m.B, m.B), varied(m.AB, m.A, m.B)
	if faintest := minContrast * minContrast * n * n; min(was, is) < faintest {
		return 1, was >= faintest
	}
	if shared > 0 && shared*shared >= intact*intact*was*is { // as nearly all are
		return 0, true
	}
	return min(max((intact-shared/math.Sqrt(was*is))/(intact-destroyed), 0), 1), true
}
