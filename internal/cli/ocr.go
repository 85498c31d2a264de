package cli

import (
	"context"
	"time"

	"foxing/ocr"
	"foxing/trainer/reader"
)

// OCRFlags say what reads images. Embed them with `embed:""`.
type OCRFlags struct {
	Reader     string        `group:"Reading" placeholder:"builtin|RUN" help:"Read with this reader, in place of Tesseract."`
	Language   []string      `group:"Reading" aliases:"lang,languages" default:"eng" placeholder:"eng,frk,…" help:"Tesseract's languages (default: eng)."`
	OCRTimeout time.Duration `group:"Reading" name:"ocr-timeout" default:"5m" placeholder:"5m" help:"The time limit for one image. Passing it fails the run, which can be resumed (default: 5m)."`
}

// OCROptions checks the flags and returns what they mean.
func (f *OCRFlags) OCROptions(ctx context.Context) (ocr.Options, error) {
	if f.OCRTimeout <= 0 {
		return ocr.Options{}, Usagef("--ocr-timeout is %v; it must be more than 0", f.OCRTimeout)
	}
	if f.Reader == "" {
		return ocr.Options{Languages: f.Language, Timeout: f.OCRTimeout}, nil
	}
	model, err := reader.Open(ctx, f.Reader)
	return ocr.Options{Model: model}, err
}
