package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"foxing/trainer/checkpoint"
	"foxing/trainer/device"
	"foxing/trainer/model"
	"foxing/trainer/preset"
)

// RunOptions describe a training run. A zero or nil setting keeps the preset's.
type RunOptions struct {
	Model string // a preset's name or file; with Init, the checkpoint's own by default
	Init  string // the checkpoint to start from
	Out   string // the run folder, from which an earlier run is resumed

	Data    []string  // dataset folders, Parquet files, or "-" for Stdin
	Weights []float64 // each dataset's share of the samples
	Stdin   io.Reader

	Steps      int64
	Batch      int
	Accumulate int // micro-batches in a batch
	Rate       float64
	Warmup     *int64
	Dropout    *float64
	Patience   *int
	SaveEvery  int64
	LogEvery   int64
	Seed       uint64

	RepeatBatch   bool // train on the first batch for ever, with no input to wait for
	RecordBatches bool // list each step's rows and masks in batches.jsonl

	Device device.Options
	Log    io.Writer // progress and messages; may be nil
}

// origin is where a run's network comes from.
type origin struct {
	preset  *preset.Preset
	init    *checkpoint.Model // nil for new weights, and for a run that resumes
	network checkpoint.Network
	// initHead is that of the checkpoint that the run began from, which decides between plans.
	initHead model.Head
}

// origin finds the preset and the network. A run that resumes needs its --init no longer.
func (o RunOptions) origin(ctx context.Context) (origin, error) {
	var from origin
	var stored *checkpoint.Network
	switch {
	case checkpoint.HasState(o.Out):
		progress, network, err := checkpoint.ReadProgress(o.Out)
		if err != nil {
			return origin{}, err
		}
		stored, from.initHead = &network, model.Head{Kind: progress.Began}
	case o.Init != "":
		var err error
		if from.init, err = checkpoint.Load(ctx, o.Init); err != nil {
			return origin{}, err
		}
		stored, from.initHead = &from.init.Network, from.init.Head
	case o.Model == "":
		return origin{}, errors.New("give --model or --init")
	default:
		stored = &checkpoint.Network{}
	}
	var err error
	if from.preset, err = preset.Load(cmp.Or(o.Model, stored.Preset, preset.Default)); err != nil {
		return origin{}, err
	}
	from.network = checkpoint.Network{Config: from.preset.Network, Preset: cmp.Or(from.preset.Name, stored.Preset, preset.Default)}
	if stored.Config.Width == 0 {
		return from, nil
	}
	wanted, config := from.preset.Network, stored.Config
	if o.Model != "" && wanted.Dimensions() != config.Dimensions() {
		holder := o.Out
		if from.init != nil {
			holder = o.Init
		}
		return origin{}, fmt.Errorf("%s holds a network of %s, but %s is %s", holder, config.Dimensions(), o.Model, wanted.Dimensions())
	}
	if from.init != nil && (o.Model != "" || stored.Preset == "") {
		config.ImageSide, config.MaskRatio, config.NormalisePatches = wanted.ImageSide, wanted.MaskRatio, wanted.NormalisePatches
	}
	from.network.Config, from.network.Head = config, stored.Head
	return from, nil
}

// adjust applies the user's settings to a preset's plan.
func (o RunOptions) adjust(plan preset.Plan) (preset.Plan, error) {
	if o.Steps != 0 && o.Steps < plan.Steps {
		plan.Warmup = plan.Warmup * o.Steps / plan.Steps
	}
	plan.Steps, plan.Batch = cmp.Or(o.Steps, plan.Steps), cmp.Or(o.Batch, plan.Batch)
	plan.Rate, plan.SaveEvery = cmp.Or(o.Rate, plan.Rate), cmp.Or(o.SaveEvery, plan.SaveEvery)
	plan.Warmup, plan.Dropout = *cmp.Or(o.Warmup, &plan.Warmup), *cmp.Or(o.Dropout, &plan.Dropout)
	plan.Patience = *cmp.Or(o.Patience, &plan.Patience)
	return plan, plan.Check()
}

// cpuWeightSamples bounds weights × samples in one pass on a CPU, whose activations come to about
// 8 bytes for each: under 2 GB. A GPU says when it is full, but a host just kills the process.
const cpuWeightSamples = 200_000_000

// microBatch returns how many samples go through the network at once.
func microBatch(batch, accumulate int, layout *model.Layout, d *device.Device) (int, error) {
	if accumulate < 0 || batch%(max(accumulate, 1)*d.Replicas) != 0 {
		return 0, fmt.Errorf("a batch of %d cannot be cut evenly into %d micro-batches on %d devices; change --batch or --accumulate",
			batch, max(accumulate, 1), d.Replicas)
	}
	if accumulate > 0 || d.GPU {
		return batch / max(accumulate, 1), nil
	}
	each := max(1, min(batch/d.Replicas, cpuWeightSamples/layout.Size))
	for batch%(each*d.Replicas) != 0 {
		each--
	}
	return each * d.Replicas, nil
}
