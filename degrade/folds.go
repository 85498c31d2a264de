package degrade

// folds run straight across the page or down it. One side lies in shade, the ink has rubbed off
// the ridge, and dirt has gathered there.
type folds struct {
	Count    ints  `yaml:"count" within:"1,20"`
	Darkness reals `yaml:"darkness" within:"0,1"`
	Wear     reals `yaml:"wear" within:"0,3"` // the width that has lost ink, in ems
}

func newFolds() effect {
	return &folds{Count: span(1, 1), Darkness: span(0.15, 0.45), Wear: span(0.1, 0.4)}
}

func (f *folds) apply(j *job) bool {
	em := j.em()
	for range j.count("count", f.Count) {
		at, turns := j.somewhere(), j.normal(0, 0.002)
		if j.happens("upright", 0.35) {
			turns += 0.25
		}
		way, darkness := heading(turns+float64(j.random.IntN(2))/2), j.share("darkness", f.Darkness)
		reach := way.times(j.size().length())
		j.ridge([]vector{at.minus(reach), at.plus(reach)}, j.amount("wear", f.Wear)*em, darkness)

		shade := j.draw(1, 4) * em
		j.field.Reset(j.Width, 0)
		j.field.AddShape(em/2, em/2, 255, func(x, y float64) float64 {
			if distance := (vector{x, y}).minus(at).dot(way.across()) / shade; distance > 0 && distance < 1 {
				return (1 - distance) * (1 - distance)
			}
			return 0
		})
		j.stainByField(soot, darkness/3)
	}
	return true
}

// ridge rubs the ink off a path, to a width in pixels, and leaves a broken dark line along it.
func (j *job) ridge(path []vector, wear, darkness float64) {
	paper, _ := j.levels()
	trace := func(n nib, use func(x, y int, mask []uint8)) {
		for i := 1; i < len(path); i++ {
			j.stroke(path[i-1], path[i], n)
		}
		j.field.Reset(j.Width, 50)
		j.noise(0.12, 60)
		j.noise(1.5, 70)
		j.useMarks(func(x, y int, mask []uint8) {
			j.thin(x, y, mask)
			use(x, y, mask)
		})
	}
	trace(nib{wear / 2, 1 + wear/2, 1}, func(x, y int, mask []uint8) { j.cover(x, y, mask, paper, 1) })
	trace(nib{0.04 * j.em(), 0.14 * j.em(), 1}, func(x, y int, mask []uint8) { j.stain(x, y, mask, soot, darkness) })
}
