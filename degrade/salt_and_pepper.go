package degrade

import (
	"math"

	"foxing/page"
)

// saltAndPepper turns single pixels white, then others black.
type saltAndPepper struct {
	Rate reals `yaml:"rate" within:"0,1"` // each pixel's chance of salt, and again of pepper
}

// Up to this rate specks leave every word legible, so nobody need pay for judging them.
const harmlessRate = 0.05

func newSaltAndPepper() effect { return &saltAndPepper{Rate: span(0, 0.01)} }

func (s *saltAndPepper) apply(j *job) bool {
	rate := j.share("rate", s.Rate)
	if rate > harmlessRate {
		j.watch()
	}
	if rate > 0 {
		sprinkle(j, rate, page.White)
		sprinkle(j, rate, 0)
	}
	return true
}

// sprinkle draws the gaps between specks, which are geometric, instead of a coin for each pixel.
func sprinkle(j *job, rate float64, level uint8) {
	pixels, scale := j.Width*j.Height, -1/math.Log1p(-rate)
	for at := 0; ; at++ {
		gap := j.random.ExpFloat64() * scale
		if !(gap < float64(pixels-at)) {
			return
		}
		at += int(gap)
		fill(j.Pix[at*j.Channels:][:j.Channels], level)
	}
}
