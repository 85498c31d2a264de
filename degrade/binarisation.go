package degrade

import (
	"foxing/internal/pixel"
)

// binarisation forces the page to black and white at one threshold. Faint strokes break, and dark
// stains turn solid.
type binarisation struct {
	Threshold reals `yaml:"threshold" within:"0,1"` // from the ink's level to the paper's
	// Softness is the share of that range that stays grey, as when a bilevel scan is made smaller
	// or high-contrast film is used. At 0 only two levels are left.
	Softness reals `yaml:"softness" within:"0,1"`
}

func newBinarisation() effect {
	return &binarisation{Threshold: span(0.45, 0.68), Softness: span(0.0, 0)}
}

func (b *binarisation) apply(j *job) bool {
	if j.Channels == 3 {
		coloured := j.redraw(1)
		pixel.Luma(j.Pix, coloured.Pix)
		j.levelsHold = false
	}
	papers, inks := j.levels()
	paper, ink := papers[0], inks[0]
	// A threshold too near the paper or the ink would leave a page of one colour.
	share := note(j, "threshold", min(max(lerp(0.5, j.draw(b.Threshold.Low, b.Threshold.High), j.strength), 0.15), 0.85))
	threshold := level(lerp(float64(ink), float64(paper), share))
	// The grey band must end short of the paper, or that would not come out white.
	band := min(j.uniform("softness", b.Softness), 1.7*(1-share)) * float64(paper-ink)
	if band >= 2 {
		pixel.Ramp(j.Pix, j.Pix, threshold, 128, 255/band)
		return true
	}
	pixel.Ramp(j.Pix, j.Pix, threshold, 0, 16)
	pixel.Ramp(j.Pix, j.Pix, 0, 0, 16)
	return true
}
