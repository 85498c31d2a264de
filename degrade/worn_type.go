package degrade

import (
	"foxing/internal/pixel"
)

// wornType breaks strokes where the metal was chipped or took no ink. Some letters suffer more.
type wornType struct {
	Wear reals `yaml:"wear" within:"0,2"`      // at 0.3 a few strokes break, and at 1 most
	Size reals `yaml:"size" within:"0.01,0.5"` // of a chip, in ems
}

func newWornType() effect { return &wornType{Wear: span(0.15, 0.55), Size: span(0.06, 0.13)} }

func (w *wornType) apply(j *job) bool {
	paper, _ := j.levels()
	// The field must fall below white to touch the ink, from a height that grows as the wear shrinks.
	// The numbers are levels, set by eye.
	const chips, letters, height = 190, 110, 330
	j.field.Reset(j.Width, height/max(j.amount("wear", w.Wear)+0.12, 0.2)-63)
	j.clouds(0.7, letters)
	j.grain(j.uniform("size", w.Size), chips)
	for y, band := range j.bands(j.grey()) {
		mask := sized(&j.mask, len(band))
		// Only ink wears, so that the texture of a scan's paper stays.
		pixel.Ramp(mask, band, paper[j.Channels/2], 0, -8)
		j.thin(0, y, mask)
		j.cover(0, y, mask, paper, 1)
	}
	return true
}
