package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"foxing/internal/option"
	"foxing/internal/reading"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/learn"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/preset"
	"foxing/trainer/internal/report"
	"foxing/trainer/internal/wording"
)

// task is what sets one kind of training apart from the others.
type task struct {
	head      model.Head
	plan      preset.Plan
	objective objective.Objective
	words     reading.Vocabulary // if set, counts those of the rows trained on
	source    *wording.Source    // of a text model's words
	// validate scores the weights that the runner holds. Where it gives a "score", higher is better,
	// and the best checkpoint is kept rather than the newest.
	validate func(ctx context.Context, r *inference.Runner, samples []feed.Sample) (metric.Scores, error)
}

// A dataPreparer may put other datasets in the place of those given.
type dataPreparer func(context.Context, RunOptions) (RunOptions, error)

func asGiven(_ context.Context, o RunOptions) (RunOptions, error) { return o, nil }

// A taskMaker readies the network for the datasets, or refuses them, and says what to learn.
type taskMaker func(ctx context.Context, o RunOptions, from *origin, datasets []feed.Data, shapes objective.Shapes) (task, error)

// run is a training run in progress.
type run struct {
	task
	options   RunOptions
	network   checkpoint.Network
	device    *device.Device
	feed      *feed.Feed
	learner   *learn.Learner
	validator *inference.Runner
	micro     int // samples in a micro-batch
	progress  checkpoint.Progress
	record    record
	unscored  bool          // validation rows have come since the last validation
	shown     []feed.Sample // the last batch, for a picture where nothing is held out
	savedStep int64
	savedAt   time.Time
	log       *report.Log
}

// train is the whole of a run.
func train(ctx context.Context, options RunOptions, prepare dataPreparer, makeTask taskMaker) error {
	unlock, err := claim(options.Out)
	if err != nil {
		return err
	}
	defer unlock()
	options, err = prepare(ctx, options)
	if err != nil {
		return err
	}
	r := &run{options: options}
	r.record, err = readRecord(options.Out)
	if err != nil {
		return err
	}
	r.device, err = device.Open(device.Options{Kind: options.Device, Replicas: options.Devices, Precision: options.Precision})
	if err != nil {
		return err
	}
	defer r.device.Close()
	reading, stopReading := context.WithCancel(ctx)
	defer stopReading()
	r.feed, err = feed.Open(reading, feed.Options{Data: options.Data, Weights: options.Weights, Stdin: options.Stdin, Seed: options.Seed})
	if err != nil {
		return err
	}
	defer func() { r.source.Close() }()
	if err := r.setUp(ctx, makeTask); err != nil {
		return err
	}
	err = r.loop(ctx, stopReading)
	return errors.Join(err, r.log.Close())
}

// setUp decides on the network, the task, the weights and the place in the data, in that order.
func (r *run) setUp(ctx context.Context, makeTask taskMaker) (err error) {
	var from origin
	defer from.close()
	first := r.feed.Data[0]
	if err := from.find(ctx, r.options, first); err != nil {
		return err
	}
	r.task, err = makeTask(ctx, r.options, &from, r.feed.Data, objective.ShapesFor(r.device))
	if err != nil {
		return err
	}
	r.network = from.network
	r.network.Head = r.head
	if first.Strips() {
		r.network.Prefix = &first.Prefix
	}
	r.micro, err = microBatch(r.plan, r.options.Accumulate, r.objective, r.device)
	if err := cmp.Or(err, r.record.own(r.options.Out, r.fileNames())); err != nil {
		return err
	}
	state, notes, err := r.firstState(ctx, &from)
	if err != nil {
		return err
	}
	r.progress, r.savedStep, r.savedAt = state.Progress, state.Step, time.Now()
	if err := r.startFeed(ctx, &from); err != nil {
		return err
	}
	r.learner, err = learn.New(r.device, r.objective, r.plan.Settings, r.options.Seed, state.Optimiser)
	if err != nil {
		return err
	}
	r.validator = inference.NewRunner(r.device, r.objective, r.micro)
	if r.options.lessons.characters == "" { // the feed's notes would be about datasets that the user did not make
		notes = append(notes, r.feed.Notes...)
	}
	return r.openLog(notes)
}

// firstState returns the saved state, or new or given weights, and what the user should know of them.
func (r *run) firstState(ctx context.Context, from *origin) (state checkpoint.State, notes []string, err error) {
	if from.resumes {
		state, err = r.resume(ctx, from.network.Head)
		return state, nil, err
	}
	layout, seed := r.objective.Layout(), r.options.Seed
	state.Seed, state.Began, r.record.Init = seed, from.began, nil
	if from.init == nil {
		state.Optimiser.Weights = layout.Initial(seed)
		return state, nil, nil
	}
	state.Optimiser.Weights = make([]float32, layout.Size)
	fresh, err := from.init.Weights(state.Optimiser.Weights, layout, r.head, seed)
	r.record.Init = identifyInit(r.options.Init, state.Optimiser.Weights)
	for _, part := range fresh {
		notes = append(notes, fmt.Sprintf("%s lacks this model's %s, so that starts afresh", r.options.Init, part))
	}
	return state, notes, err
}

func (r *run) startFeed(ctx context.Context, from *origin) error {
	history := feed.History{Position: r.progress.Position, Held: len(r.progress.Held)}
	if from.init != nil {
		earlier, _ := checkpoint.ReadProgress(r.options.Init) // only the folder of a run says what it has seen
		history.Inherited = earlier.Position
	}
	err := r.feed.Start(ctx, r.plan.ValidationRows, history)
	if errors.Is(err, feed.ErrOtherData) {
		return option.Errorf("%s: %w; to go on with this, pass %[1]s as {Init|--init} and use another {Out|--out}", r.options.Out, err)
	}
	if r.feed.Changed {
		r.progress.Best, r.progress.Stale = nil, 0
	}
	return err
}

// openLog writes the run's first files.
func (r *run) openLog(notes []string) (err error) {
	o := r.options
	r.record.Plan = r.plan
	if r.source != nil {
		r.record.Reader = r.source.ID
	}
	if err := r.record.write(o.Out); err != nil {
		return err
	}
	r.log, err = report.OpenLog(o.Out, report.LogOptions{
		Screen: o.Log, Step: r.progress.Step, Steps: r.plan.Steps, Every: o.LogEvery, Batches: o.RecordBatches,
	})
	if err != nil {
		return err
	}
	for _, note := range notes {
		r.log.Say(note)
	}
	r.log.Say(fmt.Sprintf("training %.1f million weights for %s, on %s, in batches of %d, from step %d to %d",
		float64(r.objective.Layout().Count(model.Decayed, model.Undecayed))/1e6, r.head, r.device, r.plan.Batch, r.progress.Step, r.plan.Steps))
	return nil
}
