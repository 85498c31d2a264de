package degrade

// wavyLines bends the lines of type, as paper that has cockled does.
type wavyLines struct {
	Height reals `yaml:"height" within:"0,0.3"` // standard deviation, in ems
	Length reals `yaml:"length" within:"3,100"` // from a crest to a trough, roughly, in ems
}

func newWavyLines() effect { return &wavyLines{Height: span(0.03, 0.12), Length: span(4.0, 10)} }

func (w *wavyLines) apply(j *job) bool {
	height, length := j.amount("height", w.Height), j.uniform("length", w.Length)
	j.shiftByNoise(vector{y: height}, vector{length, 1.5 * length})
	j.curved = true
	return true
}
