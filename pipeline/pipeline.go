// Package pipeline runs a function over many inputs in parallel and hands the results back in the
// order of the inputs. Only a bounded number of results exist at once, the first error stops
// everything, and no goroutine outlives the call. It knows nothing of pages.
package pipeline

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync"
)

// Options sizes a pipeline. The zero value uses every CPU that the process may use.
type Options struct {
	Workers int
	// Backlog is how many results of one input may wait for their turn before its worker has to
	// pause. The default is 1.
	Backlog int
	// Window is how many inputs for each worker may be under way, from being read to being consumed.
	// The default, 2, lets a worker start its next input while its last result waits for its turn.
	Window int
}

// Worker turns one input into any number of results. It must return any error that emit gives it.
type Worker[In, Out any] func(ctx context.Context, input In, emit func(Out) error) error

type job[In, Out any] struct {
	input   In
	results chan Out
}

// FlatMap gives each input to one of several workers and calls consume, on the caller's
// goroutine, with every result in order. Each worker is made by newWorker on its own goroutine
// when the first input reaches it, so it may keep buffers and caches without locks.
//
// FlatMap waits for inputs to return, so a sequence that can block should watch ctx.
func FlatMap[In, Out any](
	ctx context.Context, options Options, inputs iter.Seq2[In, error],
	newWorker func() (Worker[In, Out], error), consume func(Out) error,
) error {
	workers := options.Workers
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	ctx, fail := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer fail(nil)

	window := workers * cmp.Or(max(options.Window, 0), 2)
	jobs := make(chan job[In, Out], window)
	turns := make(chan chan Out, window-1) // the consumer holds one more
	running.Go(func() {
		defer close(turns)
		defer close(jobs)
		for input, err := range inputs {
			next := job[In, Out]{input, make(chan Out, max(options.Backlog, 1))}
			if err == nil {
				err = send(ctx, turns, next.results)
			}
			if err == nil {
				err = send(ctx, jobs, next)
			}
			if err != nil {
				fail(err)
				return
			}
		}
	})
	for range workers {
		running.Go(func() {
			if err := work(ctx, jobs, newWorker); err != nil {
				fail(err)
			}
		})
	}
	for results := range turns {
		if err := drain(ctx, results, consume); err != nil {
			fail(err)
			break
		}
	}
	return context.Cause(ctx)
}

// Map is [FlatMap] for workers that make exactly one result from each input.
func Map[In, Out any](
	ctx context.Context, workers int, inputs iter.Seq2[In, error],
	newWorker func() (func(context.Context, In) (Out, error), error), consume func(Out) error,
) error {
	return FlatMap(ctx, Options{Workers: workers}, inputs, func() (Worker[In, Out], error) {
		convert, err := newWorker()
		return func(ctx context.Context, input In, emit func(Out) error) error {
			result, err := convert(ctx, input)
			if err != nil {
				return err
			}
			return emit(result)
		}, err
	}, consume)
}

// Each yields the elements of a slice as inputs.
func Each[T any](values []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, value := range values {
			if !yield(value, nil) {
				return
			}
		}
	}
}

// Numbers yields count numbers from first on, or all of them if count is negative.
func Numbers(first, count int64) iter.Seq2[int64, error] {
	return func(yield func(int64, error) bool) {
		for i := int64(0); i != count; i++ {
			if !yield(first+i, nil) {
				return
			}
		}
	}
}

// work leaves the results of a failed job open, so that the consumer cannot take it for finished.
func work[In, Out any](ctx context.Context, jobs <-chan job[In, Out], newWorker func() (Worker[In, Out], error)) error {
	newWorker = sync.OnceValues(newWorker)
	for job := range jobs {
		if ctx.Err() != nil {
			break
		}
		worker, err := newWorker()
		if err != nil {
			return err
		}
		emit := func(result Out) error { return send(ctx, job.results, result) }
		if err := worker(ctx, job.input, emit); err != nil {
			return err
		}
		close(job.results)
	}
	return nil
}

func drain[Out any](ctx context.Context, results <-chan Out, consume func(Out) error) error {
	for {
		select {
		case result, more := <-results:
			if !more || ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := consume(result); err != nil {
				return err
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return context.Cause(ctx)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
