package datasets

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"runtime"
	"sync"

	"foxing/datasets/internal/shard"
	"foxing/datasets/store"
	"foxing/internal/option"
	"foxing/pipeline"
)

// defaultShardSize gives files of a few hundred megabytes at one page a unit, as Hugging Face advises.
const defaultShardSize = 10_000

// quickWindow keeps workers busy for some 10 ms, while the disk is slow or another program has a
// core. It is affordable where batches are a few PNGs, not bare pixels or whole scans.
const quickWindow = 8

// Check reports settings that cannot work.
func (o *Output) Check() error {
	switch {
	case (o.Folder == "") == (o.Stream == nil):
		return option.Errorf("say where the dataset goes: {set either Folder or Stream|--out DIR, or pipe it into a program}")
	case o.Format != "" && !o.Format.Known():
		return option.Errorf("{Format|--format} is %q; it must be parquet, arrow, webdataset or files", o.Format)
	case o.Stream != nil && o.Format != "" && o.Format != store.Arrow:
		return option.Errorf("a stream is always Arrow: {Format|--format} %s needs {a Folder|--out DIR}", o.Format)
	case o.SmallPNG && (o.Stream != nil || o.Format == store.Arrow):
		return option.Errorf("Arrow holds bare pixels: {SmallPNG|--small-png} needs {a Folder|--out DIR} in another format")
	case o.Channels != 0 && o.Channels != 1 && o.Channels != 3:
		return option.Errorf("{Channels|--channels} is %d; it must be 1 or 3", o.Channels)
	case o.ShardSize < 0:
		return option.Errorf("{ShardSize|--shard-size} is %d; it must be at least 1", o.ShardSize)
	case o.Overwrite && o.Part.Count > 1:
		return option.Errorf("with {Overwrite|--overwrite} each part would delete the others' shards: empty the folder first instead")
	}
	return nil
}

// Run makes a dataset. In a folder it keeps the shards that an earlier run of the same dataset
// finished. A stream gets its end marker only if all went well.
func Run[Unit, Row any](ctx context.Context, dataset Dataset[Unit, Row], output Output) (Summary, error) {
	if err := output.Check(); err != nil {
		return Summary{}, err
	}
	r, err := newRun(dataset, output)
	if err != nil {
		return Summary{}, err
	}
	defer r.sink.release()
	err = r.work(ctx, r.tasks(ctx), r.sink.take)
	for _, closer := range r.closers {
		err = cmp.Or(err, closer.Close())
	}
	if err == nil && r.count == 0 {
		err = fmt.Errorf("%s has no rows", cmp.Or(cmp.Or(dataset.Sources...), "the input"))
	}
	if err == nil {
		err = r.sink.finish(r.count, dataset.Description)
	}
	r.sink.progress.Close()
	summary := r.sink.summary()
	switch {
	case r.sink.readerLeft:
		summary.ReaderLeft = true
		return summary, nil
	case err == nil:
		r.sink.report(summary)
	}
	return summary, err
}

func (d *Dataset[Unit, Row]) manifest(output Output) *store.Manifest {
	format := cmp.Or(output.Format, store.Parquet)
	if output.Stream != nil {
		format = store.Arrow
	}
	tools := map[string]string{"foxing": Version}
	maps.Copy(tools, d.Tools)
	return &store.Manifest{
		FormatVersion: store.FormatVersion, Kind: d.Kind, Format: format, SmallPNG: output.SmallPNG,
		Width: d.Width, Height: d.Height, Channels: cmp.Or(output.Channels, 3),
		Seed: output.Seed, ShardSize: cmp.Or(output.ShardSize, d.ShardSize, defaultShardSize),
		Start: d.Start, Count: d.Count,
		Settings: d.Settings, Inputs: d.Inputs, Fonts: d.Fonts, ClassNames: d.ClassNames, Tools: tools,
	}
}

type run[Unit, Row any] struct {
	dataset  Dataset[Unit, Row]
	part     pipeline.Part
	manifest *store.Manifest
	schema   *shard.Schema
	sink     *sink
	pool     parcelPool
	options  pipeline.Options
	count    int64 // units read, in whatever part

	mutex   sync.Mutex
	closers []io.Closer
}

func newRun[Unit, Row any](dataset Dataset[Unit, Row], output Output) (*run[Unit, Row], error) {
	manifest := dataset.manifest(output)
	schema, err := shard.NewSchema[Row](manifest, dataset.Omit...)
	if err == nil {
		err = schema.Carry(dataset.Carried)
	}
	if err != nil {
		return nil, err
	}
	sink, err := newSink(output, schema, dataset.Sources)
	if err != nil {
		return nil, err
	}
	workers := cmp.Or(output.Workers, runtime.GOMAXPROCS(0))
	r := &run[Unit, Row]{
		dataset: dataset, part: output.Part, manifest: manifest, schema: schema, sink: sink,
		pool:    parcelPool{schema, make(chan *parcel, workers*backlog)},
		options: pipeline.Options{Workers: workers, Backlog: backlog},
	}
	if workers == 1 { // which never waits for a turn
		r.options.Backlog = 1
	}
	if dataset.Batch > 1 && manifest.Format != store.Arrow {
		r.options.Window = quickWindow
	}
	sink.progress = pipeline.NewProgress(output.Progress, cmp.Or(dataset.Noun, "inputs"), r.unitsInPart())
	return r, nil
}

// work has the workers do the tasks, and hands over their parcels in order.
func (r *run[Unit, Row]) work(ctx context.Context, tasks iter.Seq2[task[Unit], error], take func(*parcel) error) error {
	return pipeline.FlatMap(ctx, r.options, tasks, r.newWorker, func(p *parcel) error {
		defer r.pool.put(p)
		return take(p)
	})
}

// unitsInPart returns 0 if that is unknown.
func (r *run[Unit, Row]) unitsInPart() (units int64) {
	m := r.manifest
	if r.part.Count <= 1 {
		return m.Count
	}
	first, end := m.Shards()
	for shard := first; shard < end; shard++ {
		if r.part.Holds(shard) {
			units += min((shard+1)*m.ShardSize, m.Start+m.Count) - max(shard*m.ShardSize, m.Start)
		}
	}
	return units
}

func (r *run[Unit, Row]) newWorker() (pipeline.Worker[task[Unit], *parcel], error) {
	maker, err := r.dataset.NewMaker()
	if err != nil {
		return nil, err
	}
	if closer, ok := maker.(io.Closer); ok {
		r.mutex.Lock()
		r.closers = append(r.closers, closer)
		r.mutex.Unlock()
	}
	out := &Rows[Row]{encoder: shard.NewEncoder[Row](r.schema), fresh: r.pool.get}
	return func(ctx context.Context, t task[Unit], emit func(*parcel) error) error {
		out.emit = emit
		return r.do(ctx, t, maker, out)
	}, nil
}

func (r *run[Unit, Row]) do(ctx context.Context, t task[Unit], maker Maker[Unit, Row], out *Rows[Row]) error {
	out.shard, out.inputs = t.shard, t.inputs
	out.open().kept = t.kept
	for i, unit := range t.units {
		out.unit, out.probe = t.first+int64(i), nil
		if out.unit < t.probeEnd {
			inputs, err := r.dataset.inputsOf(ctx, out.unit, out.unit+1)
			if err != nil {
				return err
			}
			out.probe = &shard.Probe{Inputs: inputs}
		}
		if err := maker.Make(ctx, out.unit, unit, out); err != nil {
			return err
		}
		if err := out.endUnit(); err != nil {
			return err
		}
	}
	out.open().last = t.last
	return out.send()
}
