package degrade

// penMarks are a reader's underlinings, rings, crosses and scribbled notes.
type penMarks struct {
	Count    ints  `yaml:"count" within:"1,200"`
	Width    reals `yaml:"width" within:"0.01,1"` // of the line, in ems
	Darkness reals `yaml:"darkness" within:"0,1"`
}

func newPenMarks() effect {
	return &penMarks{Count: span(1, 3), Width: span(0.06, 0.13), Darkness: span(0.5, 0.95)}
}

func (m *penMarks) apply(j *job) bool {
	em := j.em()
	pen := nib{j.uniform("width", m.Width) * em / 2, 1, 1}
	for range j.count("count", m.Count) {
		at, axis := j.anywhere(), heading(j.normal(0, 0.004)).times(em)
		if len(j.Words) > 0 { // readers mark words
			corner := j.Words[j.random.IntN(len(j.Words))].Quad[3]
			at = vector{float64(corner.X), float64(corner.Y)}
		}
		note(j, "x", at.x)
		note(j, "y", at.y)
		// Paths are in ems from there.
		write := func(pieces int, path func(t float64) vector) {
			j.curve(pieces, pen, func(t float64) vector { return at.plus(path(t).along(axis)) })
		}
		length, bow, phase := j.draw(2, 9), j.normal(0, 0.5), j.draw(0, 1)
		switch j.random.IntN(5) {
		case 0, 1: // an underlining
			write(16, func(t float64) vector {
				return vector{length * t, lerp(0.12, 0.17, heading(phase+t+t).y) + product(bow*t, 1-t)}
			})
		case 2: // a ring that does not quite close
			write(32, func(t float64) vector {
				p := heading(lerp(phase, phase+1.12, t)).times(lerp(1, 1.2, t))
				return vector{length / 4 * (p.x + 0.8), product(0.75, p.y) - 0.35}
			})
		case 3: // a cross
			for _, side := range []float64{-1, 1} {
				write(6, func(t float64) vector { return vector{product(side, t-0.5) + product(bow/2*t, t), lerp(-1, 0.3, t)} })
			}
		default: // the loops of a hurried hand
			loops, height := 2*int(length), 0.0
			write(10*loops, func(t float64) vector {
				height = lerp(height, j.skewed(span(0.1, 1.3)), 0.25)
				p := heading(-t * float64(loops))
				return vector{product(length, t) + product(0.2, p.x) - product(0.4*height, p.y), height * (p.y - 0.6)}
			})
		}
	}
	ink, darkness := inks[j.random.IntN(len(inks))], j.share("darkness", m.Darkness)
	j.field.Reset(j.Width, 25)
	j.noise(0.6, 45)
	j.useMarks(func(x, y int, mask []uint8) {
		j.thin(x, y, mask)
		j.stain(x, y, mask, ink, darkness)
	})
	return true
}
