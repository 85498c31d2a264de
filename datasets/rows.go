package datasets

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"syscall"

	"foxing/datasets/internal/receipt"
	"foxing/datasets/internal/shard"
	"foxing/internal/files"
	"foxing/page"
)

const (
	// RowsPerBatch is how many rows travel together from a worker to the output, and make one record
	// batch of a stream. Eight pages stay in the processor's cache, and share the cost of the trip.
	RowsPerBatch = 8
	// batchBytes sends a batch early where images are large.
	batchBytes = 4 << 20
	// backlog lets a worker finish a scanned page of 256 crops while it waits for its turn.
	backlog = 32
)

// parcel is what a worker sends to the output: rows, and what else there is to tell of their units.
type parcel struct {
	shard   int64
	kept    *receipt.Receipt // the whole shard was there already
	last    bool             // of its shard, unless the input ends within that
	batch   *shard.Batch
	units   int64 // finished since the last parcel
	rejects []receipt.Reject
	tallies []tally
	inputs  string        // see [Dataset.ShardInputs]
	probes  []shard.Probe // of those of its units that are among the first
}

type tally struct {
	name  string
	count int64
}

// Rows receives what a [Maker] makes of a unit.
type Rows[Row any] struct {
	encoder *shard.Encoder[Row]
	fresh   func() *parcel
	emit    func(*parcel) error
	parcel  *parcel
	shard   int64
	inputs  string
	unit    int64

	probe   *shard.Probe // of the unit, if it is among the first
	failure error        // see [Rows.Reject]
}

// Add copies a row and its image, so the caller may reuse both at once. The index must be unique in
// the dataset and follow from the unit's number and the row's place in it. The Maker must return
// any error, which is how it learns that the run has stopped.
func (r *Rows[Row]) Add(index int64, split string, im page.Image, row *Row) error {
	if batch := r.open().batch; batch.Len() == RowsPerBatch || batch.ImageBytes() >= batchBytes {
		if err := r.send(); err != nil {
			return err
		}
	}
	batch := r.open().batch
	if err := r.encoder.Add(batch, index, split, im, row); err != nil {
		return err
	}
	if r.probe != nil {
		r.probe.Rows = batch.Checksum(r.probe.Rows)
	}
	return nil
}

// Reject sets aside the unit, or a piece of it, and lets the run go on. Source names the file and
// the place in it. A failure of the disk, the network or the machine says nothing of the unit, so
// that ends the run instead.
func (r *Rows[Row]) Reject(source string, reason error) {
	if cause, ok := errors.AsType[syscall.Errno](reason); ok && slices.Contains(systemFailures, cause) || files.Outage(reason) != nil {
		r.failure = fmt.Errorf("%s: %w", source, reason)
		return
	}
	p := r.open()
	p.rejects = append(p.rejects, receipt.Reject{Unit: r.unit, Source: source, Reason: reason.Error()})
}

var systemFailures = []syscall.Errno{
	syscall.EIO, syscall.ESTALE, syscall.ETIMEDOUT, syscall.ENOTCONN, syscall.EHOSTDOWN, syscall.ENODEV,
	syscall.EMFILE, syscall.ENFILE, syscall.ENOMEM, syscall.EAGAIN, syscall.ENOSPC, syscall.EDQUOT,
}

// Tally adds to a count that the summary and the card report, such as "rows truncated".
func (r *Rows[Row]) Tally(name string, count int64) {
	if count != 0 {
		p := r.open()
		p.tallies = append(p.tallies, tally{name, count})
	}
}

func (r *Rows[Row]) open() *parcel {
	if r.parcel == nil {
		r.parcel = r.fresh()
		r.parcel.shard, r.parcel.inputs = r.shard, r.inputs
	}
	return r.parcel
}

func (r *Rows[Row]) endUnit() error {
	p := r.open()
	p.units++
	if r.probe != nil {
		p.probes = append(p.probes, *r.probe)
	}
	return r.failure
}

func (r *Rows[Row]) send() error {
	p := r.open()
	r.parcel = nil
	defer runtime.Gosched() // where no core is free, the output then takes the batch while it is in the cache
	return r.emit(p)
}

// parcelPool recycles parcels, whose batches are megabytes. Unlike a sync.Pool it keeps them
// through garbage collections, and has no reserve for each CPU.
type parcelPool struct {
	schema *shard.Schema
	free   chan *parcel
}

func (pool parcelPool) get() *parcel {
	select {
	case p := <-pool.free:
		return p
	default:
		return &parcel{batch: pool.schema.NewBatch()}
	}
}

func (pool parcelPool) put(p *parcel) {
	p.batch.Reset()
	*p = parcel{batch: p.batch, rejects: p.rejects[:0], tallies: p.tallies[:0]}
	select {
	case pool.free <- p:
	default:
	}
}
