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
	even := sized(&j.line, j.bandRows()*j.Width)
	page.Image{Pix: even}.Fill(middle)
	for y, band := range j.bands(j.grey()) {
		grain := j.fieldOver(y, band)
		for _, plane := range j.planes() {
			pixel.Offset(plane.Pix[y*j.Width:][:len(band)], grain, even)
		}
	}
	return true
}
