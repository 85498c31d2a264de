package degrade

import (
	"math"

	"foxing/internal/pixel"
)

// inkSpread lets the ink creep into the paper: corners round off, counters fill, hairlines thicken
// or vanish, and edges turn ragged.
type inkSpread struct {
	Reach     reals `yaml:"reach" within:"0,0.2"`   // of the creeping, in ems
	Weight    reals `yaml:"weight" within:"-1,1.5"` // doublings of the ink; below 0 strokes get thinner
	Roughness reals `yaml:"roughness" within:"0,1"` // standard deviation of the paper's thirst
	Contrast  reals `yaml:"contrast" within:"1,10"` // of the new edge, at a size of 17 pixels
}

func newInkSpread() effect {
	return &inkSpread{Reach: span(0.02, 0.04), Weight: span(0.1, 0.9), Roughness: span(0.05, 0.2), Contrast: span(1.5, 2.4)}
}

func (s *inkSpread) apply(j *job) bool {
	paper, ink := j.levels()
	// Reach and weight multiply, so each takes the root of the strength.
	root := math.Sqrt(j.strength)
	reach := j.width("reach", s.Reach) * j.em()
	weight := portable(math.Exp2(note(j, "weight", j.draw(s.Weight.Low, s.Weight.High)*root)))
	gain := lerp(1, max(1, j.uniform("contrast", s.Contrast)*math.Sqrt(j.em()/usualEm)), min(root, 1))

	const fibre = 0.07 // ems
	pressure := product(pixel.EvenPressure, weight)
	j.field.Reset(j.Width, pressure)
	j.grain(fibre, pressure*j.amount("roughness", s.Roughness))
	var presses [3]pixel.Press
	for c := range presses { // half ink stays half ink
		presses[c] = pixel.Press{Paper: paper[c], Ink: ink[c], Gain: gain, Cut: level(float64(paper[c]-ink[c]) * (1 - 1/gain) / 2)}
	}
	j.soften(reach, func(c, y int, band, soft []uint8) { presses[c].Print(band, soft, j.fieldOver(y, band)) })

	// A straight edge moves out to where its blurred form, times the weight, is half ink.
	if weight > 1 {
		j.Spread(int(math.Round(reach * math.Sqrt2 * portable(math.Erfinv(1-1/weight)))))
	}
	return true
}
