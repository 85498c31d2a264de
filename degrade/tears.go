package degrade

// tears run in from an edge and narrow to a crack. What lay behind the page shows in the gap, and
// the lips have lost their printed skin.
type tears struct {
	Count   ints  `yaml:"count" within:"1,20"`
	Length  reals `yaml:"length" within:"0.02,1"` // as a share of the shorter side
	Gap     reals `yaml:"gap" within:"0,10"`      // at the edge, in ems
	Backing ints  `yaml:"backing" within:"0,255"` // the level of what is behind
}

func newTears() effect {
	return &tears{Count: span(1, 1), Length: span(0.15, 0.55), Gap: span(0.3, 2.5), Backing: span(10, 255)}
}

func (t *tears) apply(j *job) bool {
	paper, _ := j.levels()
	em, backing := j.em(), greyOf(uint8(j.between("backing", t.Backing)))
	for range j.count("count", t.Count) {
		const pieces = 16
		at, side := j.anywhere(), j.random.IntN(4)
		path := [pieces + 1]vector{[]vector{{0, at.y}, {at.x, 0}, {j.size().x, at.y}, {at.x, j.size().y}}[side]}
		note(j, "x", path[0].x)
		note(j, "y", path[0].y)
		step, gap := j.uniform("length", t.Length)*float64(min(j.Width, j.Height))/pieces, j.amount("gap", t.Gap)*em
		turns := j.normal(float64(side)/4, 0.05)
		for i := range pieces {
			turns = j.normal(turns, 0.02)
			path[i+1] = path[i].plus(heading(j.normal(turns, 0.06)).times(step))
		}
		open := func(lip float64, use func(x, y int, mask []uint8)) {
			for i := range pieces {
				left := 1 - float64(i)/pieces
				radius := product(gap/2*left, left) + product(lip, em)
				j.stroke(path[i], path[i+1], nib{radius, 1 + min(radius, em/2), 1})
			}
			j.field.Reset(j.Width, 60)
			j.noise(0.3, 35)
			j.noise(0.08, 20)
			j.useRagged(use)
		}
		open(0.22, func(x, y int, mask []uint8) { j.cover(x, y, mask, paper, 0.95) })
		open(0.07, func(x, y int, mask []uint8) { j.stain(x, y, mask, sepia, 0.3) })
		open(0.01, func(x, y int, mask []uint8) { j.cover(x, y, mask, backing, 1) })
	}
	return true
}
