package degrade

import (
	"foxing/internal/pixel"
)

// defocus blurs the page, fully or only where it lifted out of the plane of focus.
type defocus struct {
	Blur   reals   `yaml:"blur" within:"0,0.5"` // standard deviation, in ems
	Patchy float64 `yaml:"patchy" within:"0,1"` // how often part of the page stays sharp
}

func newDefocus() effect { return &defocus{Blur: span(0.025, 0.055), Patchy: 0.3} }

func (d *defocus) apply(j *job) bool {
	deviation := j.width("blur", d.Blur) * j.em()
	if !j.happens("patchy", d.Patchy) {
		j.soften(deviation, func(_, _ int, band, soft []uint8) { copy(band, soft) })
		return true
	}
	j.field.Reset(j.Width, 170)
	j.field.AddClouds(j.random.Uint64(), j.size().x/2, j.size().y/2, 130)
	j.soften(deviation, func(_, y int, band, soft []uint8) {
		// band + mask × (soft − band), from two products.
		mask, part := j.fieldOver(y, band), sized(&j.mask, len(band))
		copy(part, soft)
		pixel.Mix(part, mask, 0, 1)
		pixel.Mix(band, mask, 0, 1)
		pixel.Offset(band, soft, part)
	})
	return true
}
