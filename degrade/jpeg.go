package degrade

import (
	"math"

	"foxing/internal/chance"
	"foxing/internal/pixel"
)

// jpeg leaves the blocks and ringing of JPEG compression in the page's brightness.
type jpeg struct {
	Quality ints `yaml:"quality" within:"1,100"` // as in libjpeg
}

func newJPEG() effect { return &jpeg{Quality: span(25, 75)} }

func (q *jpeg) apply(j *job) bool {
	// Below 50, the steps of the quantiser are in inverse proportion to the quality.
	drawn := float64(chance.Between(j.random, q.Quality.Low, q.Quality.High))
	quality := note(j, "quality", int(min(max(math.Round(drawn/j.strength), 1), 100)))
	if j.Channels == 1 {
		j.quantiser.Apply(j.Pix, j.Width, quality)
		return true
	}
	n := j.Width * j.Height
	both := sized(&j.copied.Pix, 2*n)
	before, after := both[:n], both[n:]
	pixel.Luma(before, j.Pix)
	copy(after, before)
	j.quantiser.Apply(after, j.Width, quality)
	for _, plane := range j.planes() {
		pixel.Offset(plane.Pix, after, before)
	}
	return true
}
