// Package inference runs a network without learning: it loads a checkpoint onto a device, computes
// an objective on samples, and adds up the scores.
package inference

import (
	"context"
	"iter"
	"slices"

	"foxing/pipeline"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
)

// PackersEach is how many batches are made ready at once for each replica. Each spends most of a
// step waiting for its turn to copy.
const PackersEach = 4

// Runner computes an objective on any number of samples, without learning.
type Runner struct {
	Device    *device.Device
	Objective objective.Objective
	Batch     int
	program   *device.Program
	Weights   device.Array
}

// NewRunner returns a runner, whose weights the caller sets.
func NewRunner(d *device.Device, o objective.Objective, batch int) *Runner {
	program := d.Program("predictions", func(in []*model.Node) []*model.Node {
		return o.Compute(model.NewPass(o.Layout(), in[0], d.DType, nil), in[1:])
	})
	return &Runner{Device: d, Objective: o, Batch: batch, program: program}
}

// Upload decodes samples in place and puts them on the device as one batch.
func Upload(d *device.Device, o objective.Objective, samples []feed.Sample) ([]device.Array, error) {
	batch, err := objective.Prepare(o, samples)
	if err != nil {
		return nil, err
	}
	return d.Shard(batch...)
}

// Each calls use, in order, with every sample, now decoded, and its share of each of the objective's results.
func (r *Runner) Each(ctx context.Context, samples iter.Seq2[feed.Sample, error], use func(feed.Sample, [][]float32) error) error {
	type uploaded struct {
		samples []feed.Sample
		padded  int
		arrays  []device.Array
	}
	prepare := func(_ context.Context, samples []feed.Sample) (uploaded, error) {
		// A short last batch is filled with copies, where another shape would be slow to compile.
		padded := slices.Clone(samples)
		for len(padded) < r.Batch && !r.Device.CompilesQuickly() {
			padded = append(padded, samples[0])
		}
		arrays, err := Upload(r.Device, r.Objective, padded)
		return uploaded{padded[:len(samples)], len(padded), arrays}, err
	}
	worker := func() (func(context.Context, []feed.Sample) (uploaded, error), error) { return prepare, nil }
	return pipeline.Map(ctx, PackersEach*r.Device.Replicas, chunks(samples, r.Batch), worker, func(batch uploaded) error {
		results, err := r.compute(batch.arrays)
		for i := 0; i < len(batch.samples) && err == nil; i++ {
			shares := make([][]float32, len(results))
			for j, result := range results {
				size := len(result) / batch.padded
				shares[j] = result[i*size : (i+1)*size : (i+1)*size]
			}
			err = use(batch.samples[i], shares)
		}
		return err
	})
}

// compute runs the network on a batch, which it frees.
func (r *Runner) compute(batch []device.Array) ([][]float32, error) {
	defer device.Free(batch...)
	outputs, err := r.program.Run(append([]device.Array{r.Weights}, batch...)...)
	defer device.Free(outputs...)
	results := make([][]float32, len(outputs))
	for i := 0; i < len(outputs) && err == nil; i++ {
		results[i], err = device.Gather[float32](outputs[i])
	}
	return results, err
}

// chunks groups values by size; the last group may be short.
func chunks[T any](values iter.Seq2[T, error], size int) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		var chunk []T
		for value, err := range values {
			chunk = append(chunk, value)
			if err != nil || len(chunk) == size {
				if !yield(chunk, err) || err != nil {
					return
				}
				chunk = nil
			}
		}
		if len(chunk) > 0 {
			yield(chunk, nil)
		}
	}
}
