package degrade

// dirt scatters specks of ink and dust, and now and then a blot.
type dirt struct {
	Density reals `yaml:"density" within:"0,2000"` // specks to a patch
	Size    reals `yaml:"size" within:"0.01,3"`    // radius in ems; small ones are far commoner
}

func newDirt() effect { return &dirt{Density: span(2.0, 40), Size: span(0.025, 0.16)} }

func (d *dirt) apply(j *job) bool {
	count, em := j.scattered(d.Density), j.em()
	_, ink := j.levels()
	for range count {
		u := j.random.Float64()
		at, radius := j.anywhere(), j.skewed(span(d.Size.Low, lerp(d.Size.Low, d.Size.High, u)))*em
		for range 1 + j.random.IntN(3) {
			next := at.plus(j.jolt(radius))
			j.stroke(at, next, nib{radius * j.draw(0.6, 1), 1 + radius/4, j.draw(0.5, 1.5)})
			at = next
		}
	}
	j.useMarks(func(x, y int, mask []uint8) { j.cover(x, y, mask, ink, 1) })
	return count > 0
}
