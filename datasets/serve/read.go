package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"foxing/datasets/internal/exchange"
	"foxing/internal/pixel"
	"foxing/layout"
	"foxing/layout/detect"
	"foxing/page"
	"foxing/scan"
)

type readPage struct {
	exchange.Head
	Source string // the scan's name; empty for pixels
	Page   int32  // from 1
	Words  []readWord
}

type readWord struct {
	Text string
	page.Box
	Confidence   float32
	Region, Line int32 // in reading order, and counted over the page
}

// Read gives the words of each page of the scans at a request's path, or else of its image. A blank
// page has none. Of the options' output it uses the workers.
func Read(ctx context.Context, in io.Reader, out io.Writer, options scan.ReadOptions) error {
	if options.Lines {
		options.Layout, options.LayoutFolder = scan.Detect, ""
	}
	newWorker := func() exchange.Worker[readPage] {
		r := &reader{ReadOptions: options, scans: scan.Reader{Input: options.Input, Grey: true}}
		r.detector.RightToLeft = options.RightToLeft
		return r.answer
	}
	return exchange.Serve(ctx, in, out, exchange.Service[readPage]{Workers: options.Workers, NewWorker: newWorker})
}

type reader struct {
	scan.ReadOptions
	scans    scan.Reader
	detector detect.Detector
}

func (r *reader) answer(ctx context.Context, request exchange.Request, add func(*readPage) error) error {
	switch path, err := request.Value("path"); path := path.(type) {
	case string:
		return r.readScans(ctx, path, add)
	case nil:
		im, imageErr := request.Image()
		if err := cmp.Or(err, imageErr); err != nil {
			return err
		}
		l, err := r.read(ctx, pixel.Grey(im), nil)
		if err != nil {
			return err
		}
		return add(&readPage{Page: 1, Words: wordsOf(l)})
	}
	return errors.New("path must be text")
}

func (r *reader) readScans(ctx context.Context, path string, add func(*readPage) error) error {
	input := r.Input
	input.Paths = []string{path}
	scans, err := input.Find()
	for i := 0; i < len(scans) && err == nil; i++ {
		var rejected error
		reject := func(source string, reason error) { rejected = cmp.Or(rejected, fmt.Errorf("%s: %w", source, reason)) }
		err = r.scans.Read(ctx, scans[i], reject, func(p *scan.Page) error {
			l, err := r.read(ctx, p.Image, p.Given)
			if err != nil {
				return err
			}
			p.Unstretch(l)
			return add(&readPage{Source: p.Scan.Name, Page: int32(p.Index + 1), Words: wordsOf(l)})
		})
		err = cmp.Or(err, rejected)
	}
	return err
}

// read finds the layout if none is given, and transcribes it.
func (r *reader) read(ctx context.Context, grey page.Image, l *layout.Layout) (*layout.Layout, error) {
	switch {
	case r.Lines:
		l = layout.OneLine(grey.Width, grey.Height, "")
	case l == nil:
		l = r.detector.Layout(grey)
	}
	return l, r.Model.Transcribe(ctx, grey, l)
}

func wordsOf(l *layout.Layout) (words []readWord) {
	var lines int32
	for number, region := range l.TextRegions() {
		for _, line := range region.Lines {
			for _, word := range line.Words {
				words = append(words, readWord{word.Text, word.Box(), word.Confidence, int32(number), lines})
			}
			lines++
		}
	}
	return words
}
