package degrade

// unevenLight dims the page away from the spot where the lamp falls, and in broad clouds.
type unevenLight struct {
	Darkness reals `yaml:"darkness" within:"0,1"` // at the dimmest corner
}

func newUnevenLight() effect { return &unevenLight{Darkness: span(0.08, 0.35)} }

func (u *unevenLight) apply(j *job) bool {
	lamp, size := j.somewhere(), j.size()
	far := vector{max(lamp.x, size.x-lamp.x), max(lamp.y, size.y-lamp.y)}
	j.field.Reset(j.Width, 20)
	j.field.AddClouds(j.random.Uint64(), size.x*j.draw(0.1, 0.4), size.y*j.draw(0.1, 0.4), 25)
	j.field.AddShape(size.x/6, size.y/6, 220, func(x, y float64) float64 {
		way := vector{x, y}.minus(lamp)
		return way.dot(way) / far.dot(far)
	})
	j.stainByField(soot, j.compounded(j.uniform("darkness", u.Darkness)))
	return true
}
