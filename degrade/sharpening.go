package degrade

import (
	"foxing/internal/pixel"
)

// sharpening is a scanner's unsharp mask: it hardens strokes and leaves a pale halo round them.
type sharpening struct {
	Amount reals `yaml:"amount" within:"0,5"`
	Radius reals `yaml:"radius" within:"0.01,1"` // standard deviation, in ems
}

func newSharpening() effect { return &sharpening{Amount: span(0.4, 1.4), Radius: span(0.05, 0.1)} }

func (s *sharpening) apply(j *job) bool {
	const middle = 128
	amount, even := j.amount("amount", s.Amount), sized(&j.line, j.bandRows()*j.Width)
	fill(even, middle)
	j.soften(j.uniform("radius", s.Radius)*j.em(), func(_, _ int, band, soft []uint8) {
		detail := sized(&j.mask, len(band))
		copy(detail, even)
		pixel.Offset(detail, band, soft)
		pixel.Ramp(detail, detail, middle, middle, amount)
		pixel.Offset(band, detail, even)
	})
	return true
}
