package trainer

import (
	"context"
	"math"
	"slices"
	"time"

	"foxing/datasets/store"
	"foxing/trainer/checkpoint"
	"foxing/trainer/feed"
	"foxing/trainer/learn"
	"foxing/trainer/metric"
)

// validation returns the rows to validate on, with the same masks every time.
func (r *run) validation() []feed.Sample {
	samples := slices.Clone(r.feed.Validation)
	for _, row := range r.progress.Held {
		samples = append(samples, feed.Sample{Labels: row.Labels, Stored: store.Image{Bytes: row.PNG}, Origin: "stdin", Index: row.Index})
	}
	for i := range samples {
		samples[i].Draw = -1 - int64(i)
	}
	return samples
}

// checkpoint saves the run, after validating it if there is time for that.
func (r *run) checkpoint(ctx context.Context, validate bool) error {
	var scores metric.Scores
	if samples := r.validation(); validate && len(samples) > 0 {
		var err error
		r.validator.weights = r.learner.Weights()
		if scores, err = r.validate(ctx, r.validator, samples); err != nil && ctx.Err() == nil {
			return err
		}
	}
	if !learn.Finite([]float32{float32(scores["loss"])}) {
		return learn.ErrNotFinite
	}
	r.rank(scores)
	if err := r.log.Flush(scores); err != nil {
		return err
	}
	return r.save()
}

// lossShare lets the loss decide between equal scores, as when a model has not yet found any answer.
const lossShare = 1e-6

// rank decides whether this step's weights are the ones to publish.
func (r *run) rank(scores metric.Scores) {
	score, ranked := scores["score"]
	if math.IsNaN(score) {
		score = -1 // the lowest correlation
	}
	score -= lossShare * scores["loss"]
	switch p := &r.progress; {
	case ranked && (p.Best == nil || score > *p.Best):
		p.Best, p.Stale, p.Published = &score, 0, p.Step
	case ranked:
		p.Stale++
	case p.Best == nil:
		p.Published = p.Step
	}
}

func (r *run) save() error {
	optimiser, err := r.learner.State()
	if err != nil {
		return err
	}
	if !learn.Finite(optimiser.Weights) {
		return learn.ErrNotFinite
	}
	out, layout := r.options.Out, r.objective.Layout()
	err = checkpoint.SaveState(out, r.network, layout, checkpoint.State{Progress: r.progress, Optimiser: optimiser})
	if err == nil && r.progress.Published == r.progress.Step {
		err = checkpoint.Save(out, r.network, layout, optimiser.Weights, r.progress.Step)
	}
	if err != nil {
		return err
	}
	r.savedStep, r.savedAt = r.progress.Step, time.Now()
	return r.log.Plot()
}
