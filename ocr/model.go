package ocr

import (
	"context"

	"foxing/internal/pixel"
	"foxing/layout"
	"foxing/layout/detect"
	"foxing/page"
)

// Model is a trained reader, which package trainer/reader opens. It is safe for concurrent use.
type Model interface {
	// ID is the same for two models exactly when they read alike.
	ID() string
	// Transcribe finds the lines of a grey page's text regions, where those have none, and gives the
	// lines their words and text. A line of which it is unsure gets no text.
	Transcribe(ctx context.Context, grey page.Image, l *layout.Layout) error
}

// readWithModel is [Reader.Read] without Tesseract.
func (r *Reader) readWithModel(ctx context.Context, im page.Image) ([]page.Word, error) {
	grey := pixel.Grey(im)
	l := layout.Block(grey.Width, grey.Height)
	if !r.options.Block {
		l = new(detect.Detector).Layout(grey)
	}
	if err := r.options.Model.Transcribe(ctx, grey, l); err != nil {
		return nil, err
	}
	return Words(l), nil
}
