package degrade

import (
	"math"
)

// lowResolution scans the page with fewer pixels and enlarges the result again.
type lowResolution struct {
	Pixels reals `yaml:"pixels" within:"2,500"` // to an em; a page that has fewer is left alone
}

func newLowResolution() effect { return &lowResolution{Pixels: span(10.0, 15)} }

func (l *lowResolution) apply(j *job) bool {
	scale := note(j, "pixels", j.draw(l.Pixels.Low, l.Pixels.High)/math.Sqrt(j.strength)) / j.em()
	if scale >= 1 {
		return false
	}
	j.copied.Reshape(int(math.Ceil(j.size().x*scale)), int(math.Ceil(j.size().y*scale)), 1)
	small := j.copied
	for _, plane := range j.planes() {
		j.resizer.Resize(small, plane, plane.Bounds())
		j.resizer.Resize(plane, small, small.Bounds())
	}
	return true
}
