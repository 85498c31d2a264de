package degrade

// perspective shows the page as a camera does that is not square to it: turned, narrower towards
// one side, and foreshortened.
type perspective struct {
	Degrees reals `yaml:"degrees" within:"-10,10"`     // anticlockwise
	Taper   reals `yaml:"taper" within:"-0.15,0.15"`   // how much longer one side is than the opposite; drawn for each pair
	Squeeze reals `yaml:"squeeze" within:"-0.15,0.15"` // the share of the width that is lost, or below 0 of the height
}

func newPerspective() effect {
	return &perspective{Degrees: span(-1.0, 1), Taper: span(-0.04, 0.04), Squeeze: span(-0.04, 0.04)}
}

func (p *perspective) apply(j *job) bool {
	middle, turn := j.size().times(0.5), heading(j.amount("degrees", p.Degrees)/360)
	taper := vector{j.amount("taper_x", p.Taper) / j.size().x, j.amount("taper_y", p.Taper) / j.size().y}
	squeeze := j.amount("squeeze", p.Squeeze)
	// The camera stands back until the longer sides fit.
	back := 1 + product(0.5, vector{max(taper.x, -taper.x), max(taper.y, -taper.y)}.dot(j.size()))
	scale := vector{back / (1 - max(squeeze, 0)), back / (1 + min(squeeze, 0))}
	j.shiftBy(func(at vector) vector {
		at = at.minus(middle)
		seen := vector{at.x * scale.x, at.y * scale.y}.times(1 / (1 + taper.dot(at)))
		return seen.along(turn).minus(at)
	})
	return true
}
