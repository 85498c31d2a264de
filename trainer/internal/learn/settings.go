// Package learn holds a network's weights on the device and improves them with AdamW. An
// [Objective] says what to learn; batches go in, and losses come out.
package learn

import (
	"errors"
	"fmt"
	"math"
)

// Settings are the optimiser's hyper-parameters.
type Settings struct {
	Steps       int64   `json:"steps"         yaml:"steps"`
	Batch       int     `json:"batch"         yaml:"batch"`
	Optimiser   string  `json:"optimiser,omitempty" yaml:"optimiser"` // adamw, the default, or muon for the matrices
	Rate        float64 `json:"learning_rate" yaml:"learning_rate"`
	FinalRate   float64 `json:"final_rate"    yaml:"final_rate"`
	Schedule    string  `json:"schedule" yaml:"schedule"` // of the decay: cosine or linear
	Warmup      int64   `json:"warmup_steps"  yaml:"warmup_steps"`
	WeightDecay float64 `json:"weight_decay"  yaml:"weight_decay"`
	Beta1       float64 `json:"beta1"         yaml:"beta1"`
	Beta2       float64 `json:"beta2"         yaml:"beta2"`
	Clip        float64 `json:"clip"          yaml:"clip"` // largest norm of the whole gradient; 0 for no limit
}

// maxBatch is far above any published run, and stops a slip of the keyboard from filling memory.
const maxBatch = 1 << 16

// Check returns the first setting that cannot work.
func (s Settings) Check() error {
	switch {
	case s.Steps < 1:
		return fmt.Errorf("steps is %d; it must be at least 1", s.Steps)
	case s.Batch < 1 || s.Batch > maxBatch:
		return fmt.Errorf("batch is %d; it must be from 1 to %d", s.Batch, maxBatch)
	case !(s.Rate > 0):
		return fmt.Errorf("learning_rate is %g; it must be above 0", s.Rate)
	case s.Optimiser != "" && s.Optimiser != "adamw" && s.Optimiser != "muon":
		return fmt.Errorf("optimiser is %q; it must be adamw or muon", s.Optimiser)
	case s.Schedule != "cosine" && s.Schedule != "linear":
		return fmt.Errorf("schedule is %q; it must be cosine or linear", s.Schedule)
	case s.FinalRate < 0 || s.Warmup < 0 || s.WeightDecay < 0 || s.Clip < 0:
		return errors.New("final_rate, warmup_steps, weight_decay and clip cannot be negative")
	case s.Beta1 < 0 || s.Beta1 >= 1 || s.Beta2 < 0 || s.Beta2 >= 1:
		return errors.New("beta1 and beta2 must be at least 0 and below 1")
	}
	return nil
}

// rateAt returns the learning rate of a step, counted from 1: a straight rise over the warm-up,
// then a line or half a cosine down to the final rate.
func (s Settings) rateAt(step int64) float64 {
	if step <= s.Warmup {
		return s.Rate * float64(step) / float64(s.Warmup)
	}
	progress := float64(step-1-s.Warmup) / float64(s.Steps-s.Warmup)
	final := min(s.FinalRate, s.Rate)
	if s.Schedule == "linear" {
		return final + (s.Rate-final)*(1-progress)
	}
	return final + (s.Rate-final)*(1+math.Cos(math.Pi*progress))/2
}
