package hub

import (
	"context"
	"fmt"
	"io"

	"foxing/pipeline"
)

type screenKey struct{}

// Showing returns a context under which large downloads show their progress on a screen, which may be nil.
func Showing(ctx context.Context, screen io.Writer) context.Context {
	return context.WithValue(ctx, screenKey{}, screen)
}

const megabyte = 1_000_000

// download counts the bytes that are written to it.
type download struct {
	*pipeline.Progress
	bytes int64
}

func showDownload(ctx context.Context, model, name string, size int64) *download {
	const worthShowing = 5 * megabyte
	screen, _ := ctx.Value(screenKey{}).(io.Writer)
	if size < worthShowing {
		return &download{Progress: pipeline.NewProgress(nil, "", 0)}
	}
	d := &download{Progress: pipeline.NewProgress(screen, "megabytes", size/megabyte)}
	d.Println(fmt.Sprintf("downloading %s of %s, %d MB", name, model, size/megabyte))
	return d
}

func (d *download) Write(p []byte) (int, error) {
	before := d.bytes / megabyte
	d.bytes += int64(len(p))
	d.Add(d.bytes/megabyte - before)
	return len(p), nil
}
