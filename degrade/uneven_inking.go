package degrade

import (
	"foxing/internal/pixel"
)

// unevenInking gives some parts of the forme, and some letters, more ink than others. Before
// ink_spread, that makes them bolder and thinner.
type unevenInking struct {
	Patches reals `yaml:"patches" within:"0,1"` // standard deviations, as shares of the ink
	Letters reals `yaml:"letters" within:"0,1"`
	Size    reals `yaml:"size" within:"0.5,100"` // of a patch, in ems
}

func newUnevenInking() effect {
	return &unevenInking{Patches: span(0.05, 0.2), Letters: span(0.05, 0.18), Size: span(2.0, 7)}
}

func (u *unevenInking) apply(j *job) bool {
	paper, ink := j.levels()
	j.field.Reset(j.Width, pixel.EvenPressure)
	j.clouds(j.uniform("size", u.Size), pixel.EvenPressure*j.amount("patches", u.Patches))
	j.field.AddClouds(j.random.Uint64(), 0.4*j.em(), 0.7*j.em(), pixel.EvenPressure*j.amount("letters", u.Letters))
	for c, plane := range j.planes() {
		for y, band := range j.bands(plane) {
			pixel.Press{Paper: paper[c], Ink: ink[c], Gain: 1}.Print(band, band, j.fieldOver(y, band))
		}
	}
	return true
}
