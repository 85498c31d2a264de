package degrade

import (
	"foxing/internal/pixel"
)

// tideLines are what water leaves when it dries: a pale stain with a dark, wandering rim.
type tideLines struct {
	Count    ints  `yaml:"count" within:"1,20"`   // rims, one inside another
	Size     reals `yaml:"size" within:"0.02,2"`  // radius, as a share of the shorter side
	Darkness reals `yaml:"darkness" within:"0,1"` // of the rim
}

func newTideLines() effect {
	return &tideLines{Count: span(1, 2), Size: span(0.2, 0.6), Darkness: span(0.12, 0.35)}
}

func (t *tideLines) apply(j *job) bool {
	centre, em, mask := j.somewhere(), j.em(), sized(&j.mask, j.Width)
	radius := product(j.uniform("size", t.Size), float64(min(j.Width, j.Height)))
	for range j.count("count", t.Count) {
		// The field is the depth inside the stain.
		const perEm, reach = 120, 7
		j.field.Reset(j.Width, 0)
		j.field.AddShape(2*em, 2*em, perEm*reach, func(x, y float64) float64 {
			return (radius - vector{x, y}.minus(centre).length()) / (reach * em)
		})
		j.noise(3, perEm)
		j.noise(0.5, perEm/6)
		darkness := j.share("darkness", t.Darkness)
		for y := range j.Height {
			depth := j.field.Row(y)
			pixel.Ramp(mask, depth, 0, 0, 14)
			for range 3 { // a steep fall from the rim, to a quarter of it
				pixel.Mix(mask, depth, 0, 0.37)
			}
			j.stain(0, y, mask, sepia, darkness)
		}
		radius, centre = radius*j.draw(0.6, 0.85), centre.plus(j.jolt(em))
	}
	return true
}
