package trainer

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"foxing/datasets/store"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/learn"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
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

// hold adds a stream's rows to those for validation. Scores on the rows before do not compare with
// those to come.
func (r *run) hold(rows []checkpoint.HeldRow) {
	p := &r.progress
	rows = slices.DeleteFunc(rows, func(row checkpoint.HeldRow) bool { // those at a stream's end come again if it is resumed
		return slices.ContainsFunc(p.Held, func(held checkpoint.HeldRow) bool { return held.Index == row.Index })
	})
	if len(rows) == 0 {
		return
	}
	r.unscored = true
	index := func(row checkpoint.HeldRow) int64 { return row.Index }
	p.Held, p.Best, p.Stale = feed.Fairest(r.feed, append(p.Held, rows...), index), nil, 0
}

// checkpoint saves the run, after validating it if there is time for that.
func (r *run) checkpoint(ctx context.Context, validate bool) error {
	var scores metric.Scores
	if samples := r.validation(); validate && len(samples) > 0 {
		r.validator.Weights = r.learner.Weights()
		whole, err := r.validate(ctx, r.validator, samples)
		switch {
		case err == nil:
			scores, r.record.Unvalidated, r.unscored = whole, 0, false
		case ctx.Err() != nil: // the scores of some of the rows mean nothing
			r.record.Unvalidated = r.progress.Step
		default:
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
	if err := r.save(); err != nil || r.network.Config.Family != model.Lettering {
		return err
	}
	return drawReading(ctx, r.options.Out, append(r.validation(), r.shown...))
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
	if r.words != nil {
		r.network.Words = r.words.Text()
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
	return errors.Join(r.record.write(out), r.log.Plot())
}
