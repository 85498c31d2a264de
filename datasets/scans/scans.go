// Package scans turns scanned pages into PAGE layouts, and into the 368×368 crops on which PHD is
// adapted to real newspapers.
package scans

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"foxing/internal/vips"
	"foxing/layout"
	"foxing/layout/detect"
	"foxing/page"
	"foxing/scan/archive"
)

// Input says which scans to read, and how.
type Input struct {
	Paths         []string // image files, folders and METS files
	MaxMegapixels float64  // a larger page is set aside; the default is 500
	RightToLeft   bool     // the order in which columns that are detected are read
}

// Check reports settings that cannot work, in the words of the flags that set them.
func (in Input) Check() error {
	if !(in.MaxMegapixels >= 0) {
		return fmt.Errorf("--max-megapixels is %g; it must be more than 0", in.MaxMegapixels)
	}
	return nil
}

func (in Input) maxMegapixels() float64 { return cmp.Or(in.MaxMegapixels, vips.DefaultMaxMegapixels) }

func (in Input) find() ([]archive.Scan, error) {
	if err := vips.Available(); err != nil {
		return nil, err
	}
	return archive.Find(in.Paths)
}

var errBlank = errors.New("blank: no text was found")

// reader holds one worker's page and the means to analyse it.
type reader struct {
	options  vips.Options
	image    page.Image
	detector detect.Detector
	// spare, if set, learns the size of page n before it is decoded, and says how often it may be halved.
	spare func(n, pages, width, height int) (halvings int)
}

func (in Input) newReader(grey bool) *reader {
	return &reader{
		options:  vips.Options{Grey: grey, MaxMegapixels: in.maxMegapixels()},
		detector: detect.Detector{RightToLeft: in.RightToLeft},
	}
}

// unfit marks what is wrong with one page, as against an error that ends the run.
type unfit struct{ error }

// eachPage decodes a scan's pages into r.image and calls use for each. Pages that cannot be read,
// and those for which use returns an unfit, go to reject.
func (r *reader) eachPage(ctx context.Context, scan archive.Scan, reject func(source string, reason error), use func(n, pages int) error) error {
	var file *vips.File
	err := scan.Problem
	if err == nil {
		file, err = vips.Open(scan.Path, r.options)
	}
	if err != nil {
		reject(scan.Name, withoutPrefix(err, scan.Path))
		return nil
	}
	defer file.Close()
	for n := range file.Pages() {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		place := ""
		if file.Pages() > 1 {
			place = fmt.Sprint(" page ", n+1)
		}
		if err = r.decode(file, n); err == nil {
			if err = use(n, file.Pages()); err != nil && !errors.As(err, new(unfit)) {
				return err
			}
		}
		if err != nil {
			reject(scan.Name+place, withoutPrefix(withoutPrefix(err, scan.Path+place), scan.Path))
		}
	}
	return nil
}

func (r *reader) decode(file *vips.File, n int) error {
	if r.spare == nil {
		return file.Decode(n, &r.image)
	}
	return file.DecodeReduced(n, &r.image, func(width, height int) int { return r.spare(n, file.Pages(), width, height) })
}

// withoutPrefix takes the file's name off a reason, since a reject names its source already.
func withoutPrefix(err error, path string) error {
	return errors.New(strings.TrimPrefix(err.Error(), path+": "))
}

func (r *reader) detect() (*layout.Layout, error) {
	l := r.detector.Layout(r.image)
	if len(l.TextRegions()) == 0 {
		return nil, unfit{errBlank}
	}
	return l, nil
}
