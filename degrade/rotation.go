package degrade

import (
	"math"

	"foxing/internal/pixel"
	"foxing/page"
)

// rotation turns the page about its centre. The corners fill with bare paper, since a mirrored
// border would add ink that no label covers.
type rotation struct {
	Degrees reals `yaml:"degrees" within:"-180,180"` // anticlockwise
}

func newRotation() effect { return &rotation{Degrees: span(-5.0, 5)} }

func (r *rotation) apply(j *job) bool {
	j.judge()
	sin, cos := math.Sincos(j.amount("degrees", r.Degrees) * (math.Pi / 180))
	// Pixels and labels both use the rounded values, which are the same on every machine.
	s, c := int(math.Round(sin*pixel.Unit)), int(math.Round(cos*pixel.Unit))

	upright := j.redraw(j.Channels)
	w, h := j.Width-1, j.Height-1
	pixel.Warp(j.Pix, upright.Pix, j.Width, j.Height, j.Channels, pixel.Affine{
		XX: c, XY: -s, X: (w*pixel.Unit - c*w + s*h) / 2,
		YX: s, YY: c, Y: (h*pixel.Unit - s*w - c*h) / 2,
	})

	norm := float64(s*s+c*c) / pixel.Unit
	sin, cos = float64(s)/norm, float64(c)/norm
	midX, midY := product(float64(j.Width), 0.5), product(float64(j.Height), 0.5)
	j.MoveLabels(func(p page.Point) page.Point {
		x, y := float64(p.X)-midX, float64(p.Y)-midY
		return page.Point{
			X: float32(midX + product(cos, x) + product(sin, y)),
			Y: float32(midY - product(sin, x) + product(cos, y)),
		}
	})
	return true
}
