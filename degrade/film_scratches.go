package degrade

// filmScratches are the long, thin, broken lines that grit cuts into microfilm as it is wound.
type filmScratches struct {
	Count   ints    `yaml:"count" within:"1,200"`
	Width   reals   `yaml:"width" within:"0.01,1"` // in ems; thin ones are commoner
	Opacity reals   `yaml:"opacity" within:"0,1"`
	Light   float64 `yaml:"light" within:"0,1"` // how often they are white, not black
}

func newFilmScratches() effect {
	return &filmScratches{Count: span(1, 5), Width: span(0.04, 0.14), Opacity: span(0.35, 0.9), Light: 0.4}
}

func (f *filmScratches) apply(j *job) bool {
	em, turns, to := j.em(), j.normal(0, 0.002), greyOf(0)
	if j.happens("upright", 0.5) {
		turns += 0.25
	}
	if j.happens("light", f.Light) {
		to = greyOf(255)
	}
	for range j.count("count", f.Count) {
		at, reach := j.somewhere(), heading(j.normal(turns, 0.001)).times(j.size().length()*j.draw(0.15, 1))
		j.stroke(at.minus(reach), at.plus(reach), nib{j.skewed(f.Width) * em / 2, 1, j.draw(0.4, 1.2)})
	}
	opacity := j.share("opacity", f.Opacity)
	j.field.Reset(j.Width, 50)
	j.noise(0.3, 45)
	j.noise(4, 70)
	j.useMarks(func(x, y int, mask []uint8) {
		j.thin(x, y, mask)
		j.cover(x, y, mask, to, opacity)
	})
	return true
}
