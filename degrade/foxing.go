package degrade

// foxing dots the paper with rusty spots, each a dark core in a halo, mostly in groups.
type foxing struct {
	Density  reals `yaml:"density" within:"0,500"` // spots to a patch
	Size     reals `yaml:"size" within:"0.02,5"`   // radius in ems; small ones are commoner
	Darkness reals `yaml:"darkness" within:"0,1"`
}

func newFoxing() effect {
	return &foxing{Density: span(10.0, 50), Size: span(0.14, 0.9), Darkness: span(0.2, 0.5)}
}

func (f *foxing) apply(j *job) bool {
	count, em, group := j.scattered(f.Density), j.em(), j.anywhere()
	for range count {
		if j.random.IntN(4) == 0 {
			group = j.anywhere()
		}
		at, radius, opacity := group.plus(j.jolt(2*em)), j.skewed(f.Size)*em, j.draw(0.4, 1)
		j.dab(at, nib{radius, 1.8 * radius, 0.7 * opacity})
		j.dab(at.plus(j.jolt(radius/4)), nib{radius * j.draw(0.2, 0.5), 0.8 * radius, opacity})
	}
	darkness := j.share("darkness", f.Darkness)
	j.field.Reset(j.Width, 50)
	j.grain(0.18, 45)
	j.useMarks(func(x, y int, mask []uint8) {
		j.thin(x, y, mask)
		j.stain(x, y, mask, rust, darkness)
	})
	return count > 0
}
