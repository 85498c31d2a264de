package datasets

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"foxing/datasets/internal/receipt"
	"foxing/pipeline"
)

// task is a few consecutive units of one shard, or a shard that needs no work.
type task[Unit any] struct {
	shard, first int64
	units        []Unit
	inputs       string // see [Dataset.ShardInputs]
	probeEnd     int64  // the units below this number get a checksum
	kept         *receipt.Receipt
	last         bool // of its shard
}

var errStopped = errors.New("no more tasks are wanted")

// tasks reads all the units, and passes over those of other parts and of finished shards.
func (r *run[Unit, Row]) tasks(ctx context.Context) iter.Seq2[task[Unit], error] {
	return func(yield func(task[Unit], error) bool) {
		d := &dealer[Unit, Row]{run: r, yield: yield}
		if err := d.dealAll(ctx); err != nil && !errors.Is(err, errStopped) {
			yield(task[Unit]{}, err)
		}
	}
}

// dealer gathers units into tasks.
type dealer[Unit, Row any] struct {
	*run[Unit, Row]
	yield  func(task[Unit], error) bool
	next   task[Unit]
	wanted bool // the units of the current shard are to be made
}

func (d *dealer[Unit, Row]) dealAll(ctx context.Context) error {
	units := d.dataset.Units
	switch folder := d.sink.folder; {
	case folder == nil:
	case folder.Resumed || d.part.Count > 1:
		units = d.probedFirst(ctx)
	default: // this run makes the first units anyway, and has nothing to compare them with
		d.next.probeEnd = d.manifest.Start + d.dataset.probeUnits()
	}
	for unit, err := range units {
		if err != nil {
			return err
		}
		if err := d.deal(ctx, unit); err != nil {
			return err
		}
	}
	return d.flush()
}

func (d *dealer[Unit, Row]) deal(ctx context.Context, unit Unit) error {
	number, shardSize := d.manifest.Start+d.count, d.manifest.ShardSize
	if d.count == 0 || number%shardSize == 0 {
		if err := d.beginShard(ctx, number); err != nil {
			return err
		}
	}
	d.count++
	if d.wanted {
		if d.next.units == nil {
			d.next.first, d.next.units = number, make([]Unit, 0, d.dataset.batch())
		}
		d.next.units = append(d.next.units, unit)
	}
	d.next.last = (number+1)%shardSize == 0
	if d.next.last || len(d.next.units) == d.dataset.batch() {
		return d.flush()
	}
	return nil
}

func (d *dealer[Unit, Row]) beginShard(ctx context.Context, first int64) error {
	m := d.manifest
	d.next.shard = first / m.ShardSize
	d.wanted = d.part.Holds(d.next.shard)
	if !d.wanted || d.sink.folder == nil {
		return context.Cause(ctx)
	}
	end := (d.next.shard + 1) * m.ShardSize
	if m.Count > 0 {
		end = min(end, m.Start+m.Count)
	}
	inputs, err := d.dataset.inputsOf(ctx, first, end)
	if err != nil {
		return err
	}
	d.next.inputs = inputs
	d.next.kept, err = d.sink.folder.Finished(d.next.shard, d.next.inputs)
	d.wanted = d.next.kept == nil
	return cmp.Or(err, context.Cause(ctx))
}

func (d *dealer[Unit, Row]) flush() error {
	ready := d.next
	d.next.units, d.next.kept = nil, nil
	if ready.units == nil && ready.kept == nil {
		return nil
	}
	if !d.yield(ready, nil) {
		return errStopped
	}
	return nil
}

func (d *Dataset[Unit, Row]) batch() int { return max(d.Batch, 1) }

func (d *Dataset[Unit, Row]) inputsOf(ctx context.Context, first, end int64) (string, error) {
	if d.ShardInputs == nil {
		return "", nil
	}
	return d.ShardInputs(ctx, first, end)
}

// probeUnits is how many units show how a program draws: enough to meet an effect that one page in
// fifty has, and little beside the work of a shard.
func (d *Dataset[Unit, Row]) probeUnits() int64 {
	const fewest, toAShard = 4, 40
	return max(cmp.Or(d.ShardSize, defaultShardSize)/toAShard, fewest)
}

// probedFirst yields the units, but none before the first have been made and found as the folder has them.
func (r *run[Unit, Row]) probedFirst(ctx context.Context) iter.Seq2[Unit, error] {
	return func(yield func(Unit, error) bool) {
		var first []Unit
		var none Unit
		release := func() bool {
			if err := r.probe(ctx, first); err != nil {
				yield(none, err)
				return false
			}
			for _, unit := range first {
				if !yield(unit, nil) {
					return false
				}
			}
			return true
		}
		wanted := int(r.dataset.probeUnits())
		for unit, err := range r.dataset.Units {
			if err != nil || len(first) == wanted {
				if !yield(unit, err) {
					return
				}
				continue
			}
			first = append(first, unit)
			if len(first) == wanted && !release() {
				return
			}
		}
		if len(first) < wanted {
			release()
		}
	}
}

// probe makes the dataset's first units, only to compare their checksums with the folder's.
func (r *run[Unit, Row]) probe(ctx context.Context, units []Unit) error {
	var tasks []task[Unit]
	number := r.manifest.Start
	for some := range slices.Chunk(units, r.dataset.batch()) {
		end := number + int64(len(some))
		tasks = append(tasks, task[Unit]{first: number, units: some, probeEnd: end})
		number = end
	}
	err := r.work(ctx, pipeline.Each(tasks), func(p *parcel) error {
		r.sink.probes = append(r.sink.probes, p.probes...)
		return nil
	})
	if err != nil {
		return err
	}
	return r.sink.folder.Agree(r.sink.probes)
}
