package degrade

import (
	"math"

	"foxing/internal/pixel"
)

// bleedThrough mixes in the page's own mirror image, as if it were printed on the back.
type bleedThrough struct {
	Opacity   float64 `yaml:"opacity" within:"0,1"` // the front's mean share of the mix
	Deviation float64 `yaml:"deviation" within:"0,1"`
	Shift     ints    `yaml:"shift" within:"0,10000"` // of the back, right and down
}

func newBleedThrough() effect {
	return &bleedThrough{Opacity: 0.86, Deviation: 0.05, Shift: span(0, 9)}
}

func (b *bleedThrough) apply(j *job) bool {
	right, down := min(j.between("right", b.Shift), j.Width), j.between("down", b.Shift)
	opacity := j.normal(b.Opacity, b.Deviation)
	opacity = note(j, "opacity", min(1, max(0, opacity-product(1-opacity, j.strength-1))))
	if opacity < 0.5 {
		j.watch()
	}
	weight := int(math.Round(opacity * pixel.Whole))

	// Going up the page, the row that shows through has not been changed yet.
	back, inset := whiteRow(j), right*j.Channels
	for y := j.Height - 1; y >= 0; y-- {
		if y >= down {
			pixel.Mirror(back[inset:], j.Row(y - down)[inset:], j.Channels)
		} else {
			back = whiteRow(j)
		}
		pixel.Blend(j.Row(y), back, weight)
	}
	return true
}
