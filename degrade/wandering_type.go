package degrade

// wanderingType sets letters a little off their baselines and their spacing, as loose metal type
// sits. A smooth warp does it, so that joined scripts stay joined.
type wanderingType struct {
	Baseline reals `yaml:"baseline" within:"0,0.06"` // standard deviations, in ems
	Spacing  reals `yaml:"spacing" within:"0,0.06"`
}

func newWanderingType() effect {
	return &wanderingType{Baseline: span(0.01, 0.03), Spacing: span(0.01, 0.035)}
}

func (w *wanderingType) apply(j *job) bool {
	letter := vector{0.55, 1.1}
	j.shiftByNoise(vector{y: j.amount("baseline", w.Baseline)}, letter)
	spacing := j.amount("spacing", w.Spacing)
	j.shiftByNoise(vector{x: spacing}, letter)
	// Whole words are set tighter and looser too.
	j.shiftByNoise(vector{x: 2 * spacing}, vector{2, 3})
	return true
}
