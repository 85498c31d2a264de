package feed

import (
	"context"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"

	"foxing/datasets/store"
	"foxing/internal/option"
)

// Stdin is the name of the dataset that comes as an Arrow stream.
const Stdin = "-"

// Options say what to draw from.
type Options struct {
	Data []string // folders, Parquet files or [Stdin]
	// Weights gives each dataset's share of the samples. Without them folders are mixed by size,
	// and evenly if there is a stream too.
	Weights []float64
	Stdin   io.Reader
	Seed    uint64
}

type source interface {
	place() *Place
	// upgrade goes on from a place of release 0.1.0, and reports whether that costs it its validation.
	upgrade() bool
	// validates reports whether there are validation rows, or may yet be, and advice how to get some.
	validates() bool
	advice() string
	// next returns a training row, and hands any validation rows that it meets to hold.
	next(hold func(Sample)) (Sample, error)
}

// Feed mixes datasets into one sequence of training samples.
type Feed struct {
	Data       []Data
	Validation []Sample // from folders; a stream's come with the batches
	Notes      []string // for the user
	Changed    bool     // the validation rows are not those that the resumed run was scored on

	sources []source
	weights []float64 // adding up to 1
	former  Position  // in datasets that the run no longer reads
	draws   int64
	sides   sides
}

// Open opens the datasets. Reading from a stream stops when ctx ends.
func Open(ctx context.Context, options Options) (*Feed, error) {
	if len(options.Data) == 0 {
		return nil, option.Errorf("there is nothing to train on: give {Data|--data}, or pipe a stream in")
	}
	if len(options.Weights) > 0 && len(options.Weights) != len(options.Data) {
		return nil, fmt.Errorf("there are %d weights for %d datasets", len(options.Weights), len(options.Data))
	}
	f := &Feed{sides: sides{keySet{}, keySet{}}}
	for i, path := range options.Data {
		if slices.Contains(options.Data[:i], path) {
			return nil, option.Errorf("%s is given twice; {Weights|--weight} sets a dataset's share", path)
		}
		rows, err := f.open(ctx, path, options)
		if err != nil {
			return nil, err
		}
		f.Data[i].Rows = rows
		weight := float64(rows)
		if len(options.Weights) > 0 {
			weight = options.Weights[i]
		} else if slices.Contains(options.Data, Stdin) {
			weight = 1
		}
		if !(weight > 0) || math.IsInf(weight, 0) {
			return nil, fmt.Errorf("the weight of %s is %g; it must be above 0", path, weight)
		}
		f.weights = append(f.weights, weight)
	}
	total := 0.0
	for _, weight := range f.weights {
		total += weight
	}
	for i := range f.weights {
		f.weights[i] /= total
	}
	return f, nil
}

// open adds one source and returns its rows, if it knows them.
func (f *Feed) open(ctx context.Context, path string, options Options) (int64, error) {
	if path == Stdin {
		s, err := openStream(ctx, options, f.sides)
		if err != nil {
			return 0, err
		}
		f.sources, f.Data = append(f.sources, s), append(f.Data, Describe("stdin", s.rows.Manifest, s.rows.Has))
		return 0, nil
	}
	dataset, err := store.Open(path)
	if err != nil {
		return 0, err
	}
	if dataset.Unfinished {
		f.Notes = append(f.Notes, path+" lacks some of its shards; `synth verify` names them")
	}
	s, err := openFolder(path, dataset, options)
	if err != nil {
		return 0, err
	}
	f.sources, f.Data = append(f.sources, s), append(f.Data, Describe(path, dataset.Manifest, dataset.Has))
	return dataset.Rows(store.Train), nil
}

// Batch is the samples of one step.
type Batch struct {
	Samples    []Sample
	Validation []Sample // met in a stream while drawing them
	After      Position
	// End says why there are no samples and no more batches. It travels as a value, so that the
	// batches before it are still learnt from.
	End error
}

// Batches yields count batches, or fewer and then one that is an end.
func (f *Feed) Batches(size int, count int64) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		for range count {
			if batch := f.batch(size); !yield(batch, nil) || batch.End != nil {
				return
			}
		}
	}
}

func (f *Feed) batch(size int) Batch {
	var batch Batch
	hold := func(sample Sample) { batch.Validation = append(batch.Validation, sample) }
	for range size {
		sample, err := f.sourceOf(f.draws).next(hold)
		if err != nil {
			return Batch{Validation: batch.Validation, End: err}
		}
		sample.Draw = f.draws
		f.draws++
		batch.Samples = append(batch.Samples, sample)
	}
	batch.After = f.position()
	return batch
}

// sourceOf picks by multiples of the golden ratio, which keep even a short run of draws close to
// the weights and need no state.
func (f *Feed) sourceOf(draw int64) source {
	const golden = 0x9e3779b97f4a7c15
	point := float64(uint64(draw)*golden>>11) / (1 << 53)
	for i, weight := range f.weights {
		point -= weight
		if point < 0 {
			return f.sources[i]
		}
	}
	return f.sources[len(f.sources)-1]
}
