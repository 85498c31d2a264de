package degrade

import "math"

// perspective shows the page as a camera does that is not square to it: turned, narrower towards
// one side, and foreshortened.
type perspective struct {
	Degrees reals `yaml:"degrees" within:"-5,5"`       // anticlockwise
	Taper   reals `yaml:"taper" within:"-0.08,0.08"`   // how much longer one side is than the opposite; drawn for each pair
	Squeeze reals `yaml:"squeeze" within:"-0.12,0.12"` // the share of the width that is lost, or below 0 of the height
}

func newPerspective() effect {
	return &perspective{Degrees: span(-1.0, 1), Taper: span(-0.04, 0.04), Squeeze: span(-0.04, 0.04)}
}

func (p *perspective) apply(j *job) bool {
	// A long strip, such as one line of text, turns less, or it would have to shrink out of sight.
	middle := j.size().times(0.5)
	lean := min(1, 2*min(middle.x/middle.y, middle.y/middle.x))
	turn := heading(j.amount("degrees", span(lean*p.Degrees.Low, lean*p.Degrees.High)) / 360)
	taper := vector{j.amount("taper_x", p.Taper) / j.size().x, j.amount("taper_y", p.Taper) / j.size().y}
	squeeze := j.amount("squeeze", p.Squeeze)
	// The camera stands back until the whole page fits, so that no text is lost.
	turned := math.Abs(turn.x) + product(math.Abs(turn.y), max(middle.x/middle.y, middle.y/middle.x))
	back := turned * (1 + vector{math.Abs(taper.x), math.Abs(taper.y)}.dot(middle))
	scale := vector{back / (1 - max(squeeze, 0)), back / (1 + min(squeeze, 0))}
	j.shiftBy(func(at vector) vector {
		at = at.minus(middle)
		seen := vector{at.x * scale.x, at.y * scale.y}.times(1 / (1 + taper.dot(at)))
		return seen.along(turn).minus(at)
	})
	return true
}
