package degrade

import (
	"foxing/internal/pixel"
	"foxing/page"
)

// showThrough lets the print on the back of the leaf show: mirrored, soft and patchy.
type showThrough struct {
	Darkness reals `yaml:"darkness" within:"0,1"`
	Blur     reals `yaml:"blur" within:"0,0.5"` // standard deviation, in ems
}

func newShowThrough() effect { return &showThrough{Darkness: span(0.06, 0.3), Blur: span(0.04, 0.1)} }

func (s *showThrough) apply(j *job) bool {
	if j.verso == nil {
		return false
	}
	back := j.verso(j.Width, j.Height, j.em(), j.random.Uint64())
	if back.Width != j.Width || back.Height != j.Height || back.Channels != 1 {
		return false
	}
	darkness := j.share("darkness", s.Darkness)
	j.gaussian.Reset(j.uniform("blur", s.Blur) * j.em())
	// The two sides are never quite in register.
	down := note(j, "down", int(j.draw(0, j.em())))
	j.field.Reset(j.Width, 60)
	j.clouds(j.draw(0.6, 3), 60)
	for y, band := range j.bands(back) {
		size := min(len(band), (j.Height-down-y)*j.Width)
		if size <= 0 {
			break
		}
		soft, mask := sized(&j.line, size), sized(&j.mask, size)
		j.gaussian.Rows(soft, back.Pix, j.Width, y)
		for at := 0; at < size; at += j.Width {
			pixel.Mirror(mask[at:], soft[at:][:j.Width], 1)
		}
		pixel.Ramp(mask, mask, page.White, 0, -1.5) // makes up for the blur
		j.thin(0, y+down, mask)
		j.stain(0, y+down, mask, dye{0.9, 1, 1.15}, darkness)
	}
	return true
}
