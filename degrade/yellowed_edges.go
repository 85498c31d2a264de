package degrade

// yellowedEdges browns the paper where air and light reached it, some edges more than others.
type yellowedEdges struct {
	Darkness reals `yaml:"darkness" within:"0,1"`
	Width    reals `yaml:"width" within:"0.01,0.5"` // as a share of the shorter side
}

func newYellowedEdges() effect {
	return &yellowedEdges{Darkness: span(0.1, 0.3), Width: span(0.08, 0.3)}
}

func (e *yellowedEdges) apply(j *job) bool {
	width, size := j.uniform("width", e.Width)*float64(min(j.Width, j.Height)), j.size()
	exposed := [4]float64{j.draw(0, 1), j.draw(0, 1), j.draw(0, 1), j.draw(0, 1)}
	exposed[j.random.IntN(len(exposed))] = 1
	j.field.Reset(j.Width, -10)
	j.field.AddShape(width/4, width/4, 265, func(x, y float64) (sum float64) {
		for side, distance := range [...]float64{x, y, size.x - x, size.y - y} {
			near := max(0, 1-distance/width)
			sum += product(exposed[side], near*near)
		}
		return sum
	})
	j.noise(1.2, 12)
	j.stainByField(sepia, j.share("darkness", e.Darkness))
	return true
}
