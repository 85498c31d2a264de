package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"foxing/internal/option"
	"foxing/internal/png"
	"foxing/pipeline"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/learn"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/report"
)

// saveAtLeastEvery bounds what a crash can cost on a slow device.
const saveAtLeastEvery = 15 * time.Minute

var errNoProgress = errors.New("the validation score has stopped improving")

// ready is a batch that waits on the device.
type ready struct {
	feed.Batch
	parts [][]device.Array
	held  []checkpoint.HeldRow // its validation rows, small enough to go into every checkpoint
}

// loop takes steps until the plan, the data or the context ends, and saves.
func (r *run) loop(ctx context.Context, stopReading func()) error {
	if r.progress.Step > 0 && r.record.Unvalidated == r.progress.Step {
		if err := cmp.Or(r.checkpoint(ctx, true), context.Cause(ctx)); err != nil {
			return err
		}
	}
	left := r.plan.Steps - r.progress.Step
	if left <= 0 || r.outOfPatience() {
		r.log.Say(fmt.Sprintf("%s is finished, at step %d", r.options.Out, r.progress.Step))
		return nil
	}
	batches, uses := left, int64(1)
	if r.options.RepeatBatch {
		batches, uses = 1, left
	}
	packer := func() (func(context.Context, feed.Batch) (ready, error), error) { return r.prepare, nil }
	idle := time.Now()
	err := pipeline.Map(ctx, inference.PackersEach*r.device.Replicas, r.feed.Batches(r.plan.Batch, batches), packer, func(batch ready) error {
		defer device.Free(slices.Concat(batch.parts...)...)
		err := batch.End
		r.hold(batch.held)
		for use := int64(0); use < uses && err == nil; use++ {
			err = r.step(ctx, batch, idle)
			idle = time.Now()
		}
		if err != nil {
			stopReading()
		}
		return err
	})
	return r.finish(ctx, err)
}

// prepare decodes, packs and uploads a batch. A bad row ends the run in its turn, as the end of
// the data does.
func (r *run) prepare(_ context.Context, batch feed.Batch) (ready, error) {
	out := ready{Batch: batch}
	for samples := range slices.Chunk(batch.Samples, r.micro) {
		var part []device.Array
		if at := slices.IndexFunc(samples, r.lacksLabel); at >= 0 {
			out.End = fmt.Errorf("%s has no label", samples[at])
		} else {
			part, out.End = inference.Upload(r.device, r.objective, samples)
		}
		if out.End != nil {
			return out, nil
		}
		out.parts = append(out.parts, part)
	}
	var encoder png.Encoder
	for _, sample := range batch.Validation {
		out.held = append(out.held, checkpoint.HeldRow{Index: sample.Index, Labels: sample.Labels, PNG: encoder.Encode(nil, sample.Image)})
	}
	return out, nil
}

func (r *run) lacksLabel(sample feed.Sample) bool {
	return sample.Label == nil && (r.head.Kind == model.Classes || r.head.Kind == model.Score)
}

// step learns from a batch that the loop has waited for since idle.
func (r *run) step(ctx context.Context, batch ready, idle time.Time) error {
	began := time.Now()
	result, err := r.learner.Step(batch.parts)
	if err != nil {
		return err
	}
	r.shown = batch.Samples
	for i := 0; i < len(batch.Samples) && r.words != nil; i++ {
		r.words.Add(batch.Samples[i].Lettering.Words)
	}
	r.progress.Step, r.progress.Position = r.progress.Step+1, batch.After
	err = r.log.Step(report.Step{Result: result, Samples: r.plan.Batch, Wait: began.Sub(idle), Work: time.Since(began)})
	if err == nil && r.options.RecordBatches {
		err = r.log.Batch(r.describe(batch.Samples))
	}
	due := r.progress.Step%r.plan.SaveEvery == 0 || r.progress.Step == r.plan.Steps
	if err == nil && (due || time.Since(r.savedAt) > saveAtLeastEvery) {
		err = r.checkpoint(ctx, due)
	}
	switch {
	case err != nil:
		return err
	case r.outOfPatience():
		return errNoProgress
	}
	return context.Cause(ctx)
}

func (r *run) outOfPatience() bool { return r.plan.Patience > 0 && r.progress.Stale >= r.plan.Patience }

func (r *run) describe(samples []feed.Sample) []report.Row {
	rows := make([]report.Row, len(samples))
	for i, sample := range samples {
		rows[i] = report.Row{Origin: sample.Origin, Index: sample.Index}
		if letters, ok := r.objective.(*objective.Letters); ok {
			rows[i].Lesson = letters.Describe(sample)
		}
		if masked, ok := r.objective.(*objective.Masked); ok {
			for patch, hidden := range masked.Mask(sample) {
				if hidden {
					rows[i].Masked = append(rows[i].Masked, patch)
				}
			}
		}
	}
	return rows
}

// finish saves what has been learnt, unless the weights are suspect, and says why the run stopped.
func (r *run) finish(ctx context.Context, cause error) error {
	out, step := r.options.Out, r.progress.Step
	ended := errors.Is(cause, feed.ErrEnded) && ctx.Err() == nil
	if (step > r.savedStep || ended && step > 0 && r.unscored) && !errors.Is(cause, learn.ErrNotFinite) {
		if err := r.checkpoint(ctx, ended); errors.Is(err, learn.ErrNotFinite) {
			cause = err
		} else if err != nil {
			return err
		}
	}
	switch {
	case errors.Is(cause, learn.ErrNotFinite):
		kept := "nothing was saved"
		if r.savedStep > 0 {
			kept = fmt.Sprintf("%s keeps the checkpoint of step %d", out, r.savedStep)
		}
		return option.Errorf("after step %d %w; %s. Try a lower {Rate|--learning-rate}", step, cause, kept)
	case step == 0 && ended:
		return fmt.Errorf("the stream ended before it had filled one batch of %d", r.plan.Batch)
	case step == 0:
		return cause
	case ended:
		r.log.Say(fmt.Sprintf("the stream ended at step %d of %d. A stream is read once: for several epochs, "+
			"write a dataset folder with --out DIR and train with --data DIR", step, r.plan.Steps))
		cause = nil
	case errors.Is(cause, errNoProgress):
		r.log.Say(fmt.Sprintf("stopping early: %d validations have not beaten step %d", r.progress.Stale, r.progress.Published))
		cause = nil
	case ctx.Err() != nil:
		cause = context.Cause(ctx) // the signal may have reached the stream's writer first
	}
	message := fmt.Sprintf("saved step %d in %s", step, out)
	if r.progress.Published != step {
		message += fmt.Sprintf("; its model is that of step %d, which scored best", r.progress.Published)
	}
	r.log.Say(message)
	if len(r.validation()) == 0 {
		advice := r.feed.Advice()
		if r.options.lessons.characters != "" {
			advice = lessonsAdvice
		}
		r.log.Say("there is no validation score: " + advice)
	}
	return cause
}
