package degrade

import (
	"foxing/internal/pixel"
	"foxing/page"
)

// paperTone dulls the paper and fades the ink. Yellowing is what gives a grey page colour; the
// stains that follow take their own colours only on such a page.
type paperTone struct {
	Darkness  reals `yaml:"darkness" within:"0,0.9"`  // the share of the light that paper loses
	Fading    reals `yaml:"fading" within:"0,0.9"`    // the share of the way from ink to paper
	Yellowing reals `yaml:"yellowing" within:"0,0.6"` // the further share of the blue that it loses
}

func newPaperTone() effect {
	return &paperTone{Darkness: span(0.05, 0.25), Fading: span(0.08, 0.25), Yellowing: span(0.1, 0.26)}
}

func (t *paperTone) apply(j *job) bool {
	// Shares of what is left, so that no severity takes all.
	left := func(name string, r reals) float64 {
		return 1 - note(j, name, j.compounded(j.draw(r.Low, r.High)))
	}
	light, depth, blue := left("darkness", t.Darkness), left("fading", t.Fading), left("yellowing", t.Yellowing)
	tint := dye{1, lerp(1, blue, j.draw(0.25, 0.42)), blue}
	if blue < 1 && j.colour && j.Channels == 1 {
		grey := j.redraw(3)
		for _, plane := range j.planes() {
			copy(plane.Pix, grey.Pix)
		}
	}
	for c, plane := range j.planes() {
		paper := light * tint.of(j, c)
		pixel.Ramp(plane.Pix, plane.Pix, page.White, level(page.White*paper), paper*depth)
	}
	return true
}
