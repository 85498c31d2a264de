package trainer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"foxing/trainer/checkpoint"
	"foxing/trainer/device"
	"foxing/trainer/feed"
	"foxing/trainer/learn"
	"foxing/trainer/metric"
	"foxing/trainer/model"
	"foxing/trainer/objective"
	"foxing/trainer/preset"
	"foxing/trainer/report"
)

// course is what sets one kind of training apart from the others.
type course struct {
	head      model.Head
	plan      preset.Plan
	objective objective.Objective
	// validate scores the weights that the runner holds. Where it gives a "score", higher is better,
	// and the best checkpoint is kept rather than the newest.
	validate func(ctx context.Context, r *runner, samples []feed.Sample) (metric.Scores, error)
}

// run is a training run in progress.
type run struct {
	course
	options   RunOptions
	network   checkpoint.Network
	device    *device.Device
	feed      *feed.Feed
	learner   *learn.Learner
	validator *runner
	micro     int // samples in a micro-batch
	progress  checkpoint.Progress
	record    record
	unscored  bool // validation rows have come since the last validation
	savedStep int64
	savedAt   time.Time
	log       *report.Log
}

// train is the whole of a run. The plan callback sees the opened datasets and says what to learn.
func train(ctx context.Context, options RunOptions, plan func(*origin, *feed.Feed, objective.Shapes) (course, error)) error {
	unlock, err := claim(options.Out)
	if err != nil {
		return err
	}
	defer unlock()
	r := &run{options: options}
	if r.record, err = readRecord(options.Out); err != nil {
		return err
	}
	if r.device, err = device.Open(options.Device); err != nil {
		return err
	}
	defer r.device.Close()
	reading, stopReading := context.WithCancel(ctx)
	defer stopReading()
	r.feed, err = feed.Open(reading, feed.Options{
		Data: options.Data, Weights: options.Weights, Stdin: options.Stdin, Seed: options.Seed,
	})
	if err != nil {
		return err
	}
	from, err := options.origin(ctx, r.feed.Manifests[0])
	if err == nil {
		r.course, err = plan(&from, r.feed, objective.ShapesFor(r.device))
	}
	if err == nil {
		err = r.start(ctx, from)
	}
	if from.close(); err != nil {
		return err
	}
	err = r.loop(ctx, stopReading)
	return errors.Join(err, r.log.Close())
}

// start puts new, given or resumed weights on the device, and opens the log.
func (r *run) start(ctx context.Context, from origin) (err error) {
	r.network = from.network
	r.network.Head = r.head
	layout, out := r.objective.Layout(), r.options.Out
	if r.micro, err = microBatch(r.plan, r.options.Accumulate, layout, r.device); err != nil {
		return err
	}
	if err := r.record.own(out, r.fileNames()); err != nil {
		return err
	}
	state := checkpoint.State{Progress: checkpoint.Progress{Seed: r.options.Seed, Began: from.began}}
	var fresh []model.Part
	switch {
	case checkpoint.HasState(out):
		state, err = r.resume(ctx, from.network.Head)
	case from.init != nil:
		state.Optimiser.Weights = make([]float32, layout.Size)
		fresh, err = from.init.Weights(state.Optimiser.Weights, layout, r.head, r.options.Seed)
		r.record.Init = identifyInit(r.options.Init, state.Optimiser.Weights)
	default:
		r.record.Init = nil
		state.Optimiser.Weights = layout.Initial(r.options.Seed)
	}
	if err != nil {
		return err
	}
	history := feed.History{Position: state.Position, Held: len(state.Held), Inherited: from.learnt}
	if err := r.feed.Start(ctx, r.plan.ValidationRows, history); errors.Is(err, feed.ErrOtherData) {
		return fmt.Errorf("%s: %w; to go on with this, pass %[1]s as --init and use another --out", out, err)
	} else if err != nil {
		return err
	}
	if r.feed.Changed {
		state.Best, state.Stale = nil, 0
	}
	r.record.Plan = r.plan
	if err := r.record.write(out); err != nil {
		return err
	}
	r.progress, r.savedStep, r.savedAt = state.Progress, state.Step, time.Now()
	if r.learner, err = learn.New(r.device, r.objective, r.plan.Settings, r.options.Seed, state.Optimiser); err != nil {
		return err
	}
	r.validator = newRunner(r.device, r.objective, r.micro)
	r.log, err = report.OpenLog(out, report.LogOptions{
		Screen: r.options.Log, Step: state.Step, Steps: r.plan.Steps, Every: r.options.LogEvery, Batches: r.options.RecordBatches,
	})
	if err != nil {
		return err
	}
	for _, part := range fresh {
		r.log.Say(fmt.Sprintf("%s lacks this model's %s, so that starts afresh", r.options.Init, part))
	}
	for _, note := range r.feed.Notes {
		r.log.Say(note)
	}
	r.log.Say(fmt.Sprintf("training %.1f million weights for %s, on %s, in batches of %d, from step %d to %d",
		float64(layout.Count(model.Decayed, model.Undecayed))/1e6, r.head, r.device, r.plan.Batch, state.Step, r.plan.Steps))
	return nil
}
