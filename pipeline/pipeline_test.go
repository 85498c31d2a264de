package pipeline_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/pipeline"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func always[In, Out any](worker pipeline.Worker[In, Out]) func() (pipeline.Worker[In, Out], error) {
	return func() (pipeline.Worker[In, Out], error) { return worker, nil }
}

func TestResultsKeepTheirOrder(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		sizes := rapid.SliceOf(rapid.IntRange(0, 6)).Draw(t, "results of each input")
		options := pipeline.Options{Workers: rapid.IntRange(0, 9).Draw(t, "workers"), Backlog: rapid.IntRange(0, 3).Draw(t, "backlog")}
		var got, want [][2]int64
		for input, size := range sizes {
			for i := range size {
				want = append(want, [2]int64{int64(input), int64(i)})
			}
		}
		worker := func(_ context.Context, input int64, emit func([2]int64) error) error {
			for i := range sizes[input] {
				runtime.Gosched()
				if err := emit([2]int64{input, int64(i)}); err != nil {
					return err
				}
			}
			return nil
		}
		err := pipeline.FlatMap(t.Context(), options, pipeline.Numbers(0, int64(len(sizes))), always(worker),
			func(result [2]int64) error {
				got = append(got, result)
				return nil
			})
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestEveryStageCanStopAnEndlessRun(t *testing.T) {
	failure := errors.New("failure")
	for _, stage := range []string{"inputs", "newWorker", "worker", "consume", "caller"} {
		t.Run(stage, func(t *testing.T) {
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			at := func(here string, n int64) error {
				if here == stage && n == 50 {
					return failure
				}
				return nil
			}
			inputs := func(yield func(int64, error) bool) {
				for n := int64(0); yield(n, at("inputs", n)); {
					n++
				}
			}
			newWorker := func() (func(context.Context, int64) (int64, error), error) {
				return func(_ context.Context, n int64) (int64, error) { return n, at("worker", n) }, at("newWorker", 50)
			}
			next := int64(0)
			err := pipeline.Map(ctx, 4, inputs, newWorker, func(n int64) error {
				if n != next || n > 50 {
					t.Errorf("consumed %d where %d was due", n, next)
				}
				next++
				if err := at("caller", n); err != nil {
					cancel(err)
				}
				return at("consume", n)
			})
			if !errors.Is(err, failure) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestWorkersRunTogetherAndWaitForTheConsumer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workers, inputs = 5, 100
		var made atomic.Int64
		worker := func(_ context.Context, n int64, emit func(int64) error) error {
			time.Sleep(time.Second)
			made.Add(1)
			return emit(n)
		}
		run := func(consume func(int64) error) {
			err := pipeline.FlatMap(t.Context(), pipeline.Options{Workers: workers}, pipeline.Numbers(0, inputs), always(worker), consume)
			if err != nil {
				t.Fatal(err)
			}
		}
		start := time.Now() // a fake clock
		run(func(int64) error { return nil })
		if took := time.Since(start); took != inputs/workers*time.Second {
			t.Errorf("took %v", took)
		}
		made.Store(0)
		run(func(n int64) error {
			time.Sleep(time.Hour)
			if ahead := made.Load() - n; ahead > 2*workers {
				t.Errorf("%d results wait", ahead)
			}
			return nil
		})
	})
}

func TestProgressInALogIsPlainLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		progress := pipeline.NewProgress(&log, "pages", 1000)
		for range 70 {
			time.Sleep(time.Second)
			progress.Add(10)
		}
		progress.Close()
		want := "300 of 1000 pages, 10.0 a second, 1m10s left\n600 of 1000 pages, 10.0 a second, 40s left\n"
		if log.String() != want {
			t.Errorf("got %q", log.String())
		}
	})
}

func TestPartIsReadStrictly(t *testing.T) {
	var part pipeline.Part
	if err := part.UnmarshalText([]byte("3/4")); err != nil || !part.Holds(7) || part.Holds(8) {
		t.Errorf("3/4 gave %v, %v", part, err)
	}
	for _, text := range []string{"", "1", "4/4", "-1/4", "0/0", "a/b", "1/2/3"} {
		if part.UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
