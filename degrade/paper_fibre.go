package degrade

// paperFibre gives the paper a texture: the clouds of its pulp, a fine tooth, and single fibres.
type paperFibre struct {
	Clouds reals `yaml:"clouds" within:"0,0.2"` // standard deviations, as shares of the light
	Tooth  reals `yaml:"tooth" within:"0,0.2"`
	Fibres reals `yaml:"fibres" within:"0,1000"` // to a patch
}

func newPaperFibre() effect {
	return &paperFibre{Clouds: span(0.004, 0.016), Tooth: span(0.005, 0.018), Fibres: span(0.0, 25)}
}

func (f *paperFibre) apply(j *job) bool {
	// The mask is four times as strong as the stain, for finer steps, and two deviations dark on average.
	const levels, darkness = 4 * 255, 0.25
	clouds, tooth, em := levels*j.amount("clouds", f.Clouds), levels*j.amount("tooth", f.Tooth), j.em()
	j.field.Reset(j.Width, 2*vector{clouds, tooth}.length())
	j.clouds(j.draw(0.4, 1.2), clouds)
	j.field.AddGrain(j.random.Uint64(), j.draw(0.06, 0.16)*em, j.draw(0.06, 0.16)*em, tooth)
	j.stainByField(sepia, darkness)

	for range j.scattered(f.Fibres) {
		start, way, bow := j.anywhere(), heading(j.draw(0, 1)).times(j.skewed(span(0.2, 1.2))*em), j.normal(0, 0.4)
		j.curve(3, nib{0.015 * em, 1, j.draw(0.2, 1)}, func(t float64) vector {
			return start.plus(vector{t, bow * t * t}.along(way))
		})
	}
	j.useMarks(func(x, y int, mask []uint8) { j.stain(x, y, mask, sepia, 0.2) })
	return true
}
