package degrade

// creases are short, crooked ridges at any angle, where the sheet was crumpled.
type creases struct {
	Count    ints  `yaml:"count" within:"1,50"`
	Length   reals `yaml:"length" within:"0.02,2"` // as a share of the shorter side
	Darkness reals `yaml:"darkness" within:"0,1"`
	Wear     reals `yaml:"wear" within:"0,3"` // the width that has lost ink, in ems
}

func newCreases() effect {
	return &creases{Count: span(1, 3), Length: span(0.2, 0.8), Darkness: span(0.15, 0.4), Wear: span(0.06, 0.2)}
}

func (c *creases) apply(j *job) bool {
	em, grain := j.em(), j.draw(0, 1) // a sheet crumples mostly one way
	for range j.count("count", c.Count) {
		var path [7]vector
		turns, step := j.normal(grain, 0.05), j.uniform("length", c.Length)*float64(min(j.Width, j.Height))/float64(len(path)-1)
		path[0] = j.somewhere().minus(heading(turns).times(step * float64(len(path)/2)))
		for i := 1; i < len(path); i++ {
			path[i] = path[i-1].plus(heading(j.normal(turns, 0.02)).times(step))
		}
		darkness := j.share("darkness", c.Darkness)
		j.ridge(path[:], j.amount("wear", c.Wear)*em, darkness)
		// The shadow beside it is widest at the middle.
		for i := 1; i < len(path); i++ {
			width := 0.1 * em * float64(min(i, len(path)-i))
			aside := heading(turns).across().times(width)
			j.stroke(path[i-1].plus(aside), path[i].plus(aside), nib{width, 2 * width, 1})
		}
		j.useMarks(func(x, y int, mask []uint8) { j.stain(x, y, mask, soot, darkness/3) })
	}
	return true
}
