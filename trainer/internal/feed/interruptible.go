package feed

import (
	"context"
	"io"
)

// interruptible gives up on a read when its context ends, so that a run can save and exit while
// the program before it in the pipe is stalled.
type interruptible struct {
	ctx    context.Context
	reader io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	type result struct {
		n   int
		err error
	}
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	}
	done := make(chan result, 1)
	go func() {
		n, err := r.reader.Read(p)
		done <- result{n, err}
	}()
	select {
	case got := <-done:
		return got.n, got.err
	case <-r.ctx.Done():
		return 0, context.Cause(r.ctx)
	}
}
