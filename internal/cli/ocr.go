package cli

import (
	"time"

	"foxing/ocr"
)

// OCRFlags say how Tesseract is run. Embed them with `embed:""`.
type OCRFlags struct {
	Language   []string      `group:"Tesseract" aliases:"lang,languages" default:"eng" placeholder:"eng,frk,…" help:"The languages to read (default: eng)."`
	OCRTimeout time.Duration `group:"Tesseract" name:"ocr-timeout" default:"5m" placeholder:"5m" help:"The time limit for one image. Passing it fails the run, which can be resumed (default: 5m)."`
}

// Tesseract checks the flags and returns what they mean.
func (f *OCRFlags) Tesseract() (ocr.Options, error) {
	if f.OCRTimeout <= 0 {
		return ocr.Options{}, Usagef("--ocr-timeout is %v; it must be more than 0", f.OCRTimeout)
	}
	return ocr.Options{Languages: f.Language, Timeout: f.OCRTimeout}, nil
}
