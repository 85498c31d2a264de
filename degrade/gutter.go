package degrade

// gutter curls one side of the page down into the binding: letters narrow, lines bend, and a
// shadow falls.
type gutter struct {
	Width    reals `yaml:"width" within:"0.05,0.5"` // as a share of the page's
	Darkness reals `yaml:"darkness" within:"0,1"`
	Curl     reals `yaml:"curl" within:"0,0.5"` // the slope of the top and bottom lines at the edge
}

func newGutter() effect {
	return &gutter{Width: span(0.12, 0.3), Darkness: span(0.2, 0.7), Curl: span(0.08, 0.3)}
}

func (g *gutter) apply(j *job) bool {
	edge, inwards := 0.0, 1.0
	if j.happens("right", 0.5) {
		edge, inwards = j.size().x, -1
	}
	// Steeper than this, letters would fold over.
	const maxCurl = 0.5
	width, curl := j.uniform("width", g.Width)*j.size().x, min(j.amount("curl", g.Curl), maxCurl)
	sunk := func(x float64) float64 {
		near := max(0, 1-(x-edge)*inwards/width)
		return near * near
	}
	// What lies deeper is farther from the lens, so it draws in towards the point below that.
	lens := product(j.draw(0.2, 0.8), j.size().y)
	j.shiftBy(func(at vector) vector {
		return vector{-inwards, (at.y - lens) / max(lens, j.size().y-lens, width)}.times(curl * width / 2 * sunk(at.x))
	})
	j.curved = true

	j.prepare(planes)
	j.field.Reset(j.Width, 0)
	j.field.AddShape(width/12, j.size().y, 255, func(x, _ float64) float64 { return sunk(x) * (1 + sunk(x)) / 2 })
	j.stainByField(soot, j.share("darkness", g.Darkness))
	j.levelsHold = false
	return true
}
