// Package exchange serves a program that keeps a command open. Requests come as the rows of an Arrow
// stream, and answers go out as another. Each batch of requests is answered in order, by any number
// of batches and then an empty one. A request that fails gets its error as its answer.
package exchange

import (
	"cmp"
	"context"
	"io"
	"runtime"

	"github.com/apache/arrow-go/v18/arrow"

	"foxing/datasets/internal/shard"
	"foxing/internal/table"
	"foxing/pipeline"
)

// batchBytes sends a batch early where images are large.
const batchBytes = 4 << 20

// Head is embedded in every answer.
type Head struct {
	Request int64 // the place of its request in the batch
	Error   *string
}

func (h *Head) head() *Head { return h }

// A Worker gives a request any number of answers, which are copied at once. It serves one goroutine.
type Worker[Answer any] func(ctx context.Context, request Request, add func(*Answer) error) error

// Service says how requests are answered.
type Service[Answer any] struct {
	Omit      []string // columns of Answer
	Workers   int      // the default is every CPU
	Batch     int      // how many requests a worker takes at a time; the default is 1
	NewWorker func() Worker[Answer]
}

// Serve answers requests until their stream ends. It first sends an empty batch, to say that it is ready.
func Serve[Answer any, P interface {
	*Answer
	head() *Head
}](ctx context.Context, in io.Reader, out io.Writer, service Service[Answer],
) error {
	stream, err := shard.NewBareStream[Answer](out, service.Omit...)
	if err != nil {
		return err
	}
	service.Workers, service.Batch = cmp.Or(service.Workers, runtime.GOMAXPROCS(0)), max(service.Batch, 1)
	s := &server[Answer]{
		Service: service, stream: stream, head: func(a *Answer) *Head { return P(a).head() },
		idle: make(chan Worker[Answer], service.Workers), empty: make(chan *shard.BareBatch[Answer], 4*service.Workers),
	}
	done := make(chan error, 1)
	go func() { done <- s.serve(ctx, in) }() // nothing interrupts a wait for the next request
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

type server[Answer any] struct {
	Service[Answer]
	stream *shard.BareStream[Answer]
	head   func(*Answer) *Head
	idle   chan Worker[Answer]
	empty  chan *shard.BareBatch[Answer]
}

func (s *server[Answer]) serve(ctx context.Context, in io.Reader) error {
	reader, err := table.OpenStream(in)
	if err != nil {
		return err
	}
	defer reader.Release()
	for before := int64(0); reader.Next(); before += reader.RecordBatch().NumRows() {
		if err := s.answerBatch(ctx, reader.RecordBatch(), before); err != nil {
			return err
		}
		if err := s.send(take(s.empty, s.stream.NewBatch)); err != nil {
			return err
		}
	}
	if err := reader.Err(); err != nil {
		return err
	}
	return s.stream.Close()
}

func (s *server[Answer]) answerBatch(ctx context.Context, batch arrow.RecordBatch, before int64) error {
	count := int(batch.NumRows())
	work := func(ctx context.Context, task int64, emit func(*shard.BareBatch[Answer]) error) error {
		first := int(task) * s.Batch
		return s.answer(ctx, Request{batch, first, before}, min(first+s.Batch, count), emit)
	}
	if count <= s.Batch { // waking other goroutines would take longer than a small request
		return work(ctx, 0, s.send)
	}
	tasks := pipeline.Numbers(0, int64((count+s.Batch-1)/s.Batch))
	newWorker := func() (pipeline.Worker[int64, *shard.BareBatch[Answer]], error) { return work, nil }
	return pipeline.FlatMap(ctx, pipeline.Options{Workers: s.Workers}, tasks, newWorker, s.send)
}

// answer does the requests from one up to the row end. It emits no empty batch.
func (s *server[Answer]) answer(ctx context.Context, request Request, end int, emit func(*shard.BareBatch[Answer]) error) error {
	worker := take(s.idle, s.NewWorker)
	defer give(s.idle, worker)
	var batch *shard.BareBatch[Answer]
	var failure error // of the stream, and not of a request
	add := func(answer *Answer) error {
		if batch == nil {
			batch = take(s.empty, s.stream.NewBatch)
		}
		s.head(answer).Request = int64(request.row)
		if batch.Add(answer); batch.Bytes() >= batchBytes {
			batch, failure = nil, emit(batch)
		}
		return failure
	}
	for ; request.row < end && failure == nil; request.row++ {
		if err := worker(ctx, request, add); err != nil && failure == nil {
			refusal := new(Answer)
			s.head(refusal).Error = new(err.Error())
			failure = cmp.Or(context.Cause(ctx), add(refusal))
		}
	}
	if batch == nil || failure != nil {
		return failure
	}
	return emit(batch)
}

func (s *server[Answer]) send(batch *shard.BareBatch[Answer]) error {
	defer give(s.empty, batch)
	return s.stream.Write(batch)
}

func take[T any](pool chan T, fresh func() T) T {
	select {
	case kept := <-pool:
		return kept
	default:
		return fresh()
	}
}

func give[T any](pool chan T, value T) {
	select {
	case pool <- value:
	default:
	}
}
