package degrade

import (
	"foxing/internal/pixel"
	"foxing/page"
)

// filmGrain adds the clumped noise of silver, or of a sensor.
type filmGrain struct {
	Deviation reals `yaml:"deviation" within:"0,60"` // in levels
	Size      reals `yaml:"size" within:"0,1"`       // of a clump, in ems; never less than a pixel
}

func newFilmGrain() effect { return &filmGrain{Deviation: span(2.0, 9), Size: span(0.04, 0.1)} }

func (g *filmGrain) apply(j *job) bool {
	const middle = 128
	j.field.Reset(j.Width, middle)
	j.grain(j.uniform("size", g.Size), j.amount("deviation", g.Deviation))
	even := sized(&j.line, j.Width)
	page.Image{Pix: even}.Fill(middle)
	for y := range j.Height {
		grain := j.field.Row(y)
		for _, plane := range j.planes() {
			pixel.Offset(plane.Row(y), grain, even)
		}
	}
	return true
}
