package transcript

import (
	"context"
	"errors"
	"slices"

	"foxing/layout"
	"foxing/ocr"
	"foxing/scan"
	"foxing/scan/archive"
)

// Reader gets the transcripts of scans. It keeps its buffers, so each goroutine needs its own.
type Reader struct {
	pages scan.Reader
	model ocr.Model
}

// NewReader returns a reader that gives a model what layout files have no text for. Without
// pixels, a page that the model need not see is not decoded, and has an empty Image.
func NewReader(input scan.Input, model ocr.Model, pixels bool) *Reader {
	r := &Reader{scan.Reader{Input: input, Grey: true}, model}
	if !pixels {
		r.pages.Suffices = isTranscribed
	}
	return r
}

// Only limits the reading of each scan to some pages, counted from 0.
func (r *Reader) Only(pages []int) {
	r.pages.Skip = func(index int) bool { return !slices.Contains(pages, index) }
}

var errUnread = scan.Unfit(errors.New("nothing could be read with confidence; a script that the reader does not know needs a reader of its own"))

// Read calls use with each page of a scan and its transcript, whose boxes are in the pixels of the
// page's Image. Pages that are damaged, blank or unreadable go to reject.
func (r *Reader) Read(ctx context.Context, s archive.Scan, reject func(source string, reason error), use func(*scan.Page, Transcript) error) error {
	return r.pages.Read(ctx, s, reject, func(p *scan.Page) error {
		t, err := OfPage(ctx, r.model, p)
		if err != nil {
			return err
		}
		return use(p, t)
	})
}

// OfPage returns the transcript of a grey page. One that is blank or unreadable is [scan.Unfit].
func OfPage(ctx context.Context, model ocr.Model, p *scan.Page) (Transcript, error) {
	l, err := transcribe(ctx, model, p)
	if err != nil {
		return Transcript{}, err
	}
	t := Of(l)
	if len(t.Words) == 0 {
		return t, errUnread
	}
	return t, nil
}

func transcribe(ctx context.Context, model ocr.Model, p *scan.Page) (*layout.Layout, error) {
	if p.Given != nil && isTranscribed(p.Given) {
		return p.Given, nil
	}
	l, err := p.Layout()
	if err != nil {
		return nil, err
	}
	unread := *l
	unread.Regions = slices.DeleteFunc(slices.Clone(l.TextRegions()), hasText)
	if err := model.Transcribe(ctx, p.Image, &unread); err != nil {
		return nil, err
	}
	for i, region := range l.TextRegions() {
		if !hasText(region) {
			l.Regions[i], unread.Regions = unread.Regions[0], unread.Regions[1:]
		}
	}
	return l, nil
}

func hasText(region layout.Region) bool { return region.Text != "" }

// isTranscribed reports whether nine tenths of the text regions' area has text. Most files have a
// few empty regions, which hold dirt or ornaments.
func isTranscribed(l *layout.Layout) bool {
	var all, with float64
	for _, region := range l.TextRegions() {
		box := region.Box()
		area := float64(box.X1-box.X0) * float64(box.Y1-box.Y0)
		all += area
		if hasText(region) {
			with += area
		}
	}
	return with > 0.9*all
}
