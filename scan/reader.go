package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"foxing/internal/files"
	"foxing/internal/lines"
	"foxing/internal/vips"
	"foxing/layout"
	"foxing/layout/detect"
	"foxing/page"
	"foxing/scan/archive"
)

// Reader reads the pages of scans. It keeps its buffers, so each goroutine needs its own.
type Reader struct {
	Input
	Grey bool // one channel, whatever the scan holds
	// Halvings, if set, says how often a page with a layout file may be halved while it is decoded.
	Halvings func(*layout.Layout) int
	// Suffices, if set, says whether a layout file is all that is needed. The page's Image is then empty.
	Suffices func(*layout.Layout) bool
	// Skip, if set, says which pages, counted from 0, to pass over.
	Skip func(index int) bool
	// MostPages, unless 0, is how many pages of a scan are read. They are spread evenly over it.
	MostPages int

	unstretched bool // leave pixels that are not square as they are

	layouts  archive.Layouts
	image    page.Image
	detector detect.Detector
	finder   lines.Finder
}

// Page is one page of a scan. Its pixels are valid until the next is read. They are square: a fax
// has been stretched, and its layout with it.
type Page struct {
	Scan         archive.Scan
	Index, Count int // its place in the scan, from 0, and the scan's number of pages
	Image        page.Image
	Given        *layout.Layout // what its layout file says; nil if none was read

	size   vips.Size
	aspect aspect // of a stored pixel
	ending string // of its stem, which the names of its files leave out
	file   *vips.File
	reader *Reader
}

// Unfit marks an error as a fault of one page, which is set aside. Any other error ends the run, and
// so does a failure to read, which says nothing about the page.
func Unfit(reason error) error { return unfit{reason} }

type unfit struct{ error }

func (u unfit) Unwrap() error { return u.error }

func isUnfit(err error) bool {
	return errors.As(err, new(unfit)) && !errors.As(err, new(*fs.PathError))
}

var errBlank = Unfit(errors.New("blank: no text was found"))

// Read calls use with each page of a scan. Pages that are damaged, and those for which use returns
// an [Unfit] error, go to reject.
func (r *Reader) Read(ctx context.Context, scan archive.Scan, reject func(source string, reason error), use func(*Page) error) error {
	return r.visit(ctx, scan, reject, func(p *Page) error {
		if err := p.load(); err != nil {
			return err
		}
		return use(p)
	})
}

// visit is Read with pages that are not loaded yet.
func (r *Reader) visit(ctx context.Context, scan archive.Scan, reject func(source string, reason error), use func(*Page) error) error {
	settle := func(place string, err error) error {
		if !isUnfit(err) {
			return err
		}
		reason := strings.TrimPrefix(strings.TrimPrefix(err.Error(), scan.Path+place+": "), scan.Path+": ")
		reject(scan.Name+place, errors.New(reason))
		return nil
	}
	if scan.Problem != nil {
		return settle("", Unfit(scan.Problem))
	}
	file, err := vips.Open(scan.Path, vips.Options{Grey: r.Grey, Unstretched: r.unstretched, MaxMegapixels: r.MaxMegapixels})
	if err != nil {
		return settle("", Unfit(err))
	}
	defer file.Close()
	r.layouts = archive.Layouts{Scan: scan, Pages: file.Pages(), Folder: r.LayoutFolder}
	count := min(cmp.Or(r.MostPages, file.Pages()), file.Pages())
	for i := range count {
		n := (2*i + 1) * file.Pages() / (2 * count)
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if r.Skip != nil && r.Skip(n) {
			continue
		}
		place := ""
		if file.Pages() > 1 {
			place = fmt.Sprint(" page ", n+1)
		}
		if err := settle(place, use(&Page{Scan: scan, Index: n, Count: file.Pages(), file: file, reader: r})); err != nil {
			return err
		}
	}
	return nil
}

// load reads the page's size, then its layout file, then as many pixels as that layout needs.
func (p *Page) load() error {
	r := p.reader
	size, err := p.file.Size(p.Index)
	if err != nil {
		return Unfit(err)
	}
	p.size = size
	if r.unstretched {
		p.size.Square = size.Stored
	}
	if r.Layout != Detect {
		p.Given, err = p.readLayout()
		if err != nil && (r.Layout == Files || !errors.Is(err, archive.ErrNoLayout)) {
			return Unfit(err)
		}
	}
	if p.Given != nil && r.Suffices != nil && r.Suffices(p.Given) {
		return nil
	}
	halvings := 0
	if p.Given != nil && r.Halvings != nil {
		halvings = r.Halvings(p.Given)
	}
	if err := p.file.DecodeReduced(p.Index, halvings, &r.image); err != nil {
		return Unfit(err)
	}
	p.Image, p.aspect = r.image, aspect{size.Square.X * size.Stored.Y, size.Square.Y * size.Stored.X}
	return nil
}

// readLayout takes a file that has the shape of the stored pixels, or of the paper.
func (p *Page) readLayout() (*layout.Layout, error) {
	stored, square := p.size.Stored, p.size.Square
	l, err := p.reader.layouts.Page(p.Index, stored.X, stored.Y)
	switch {
	case stored == square, files.Outage(err) != nil:
	case err == nil:
		resize(l, square)
	default:
		return p.reader.layouts.Page(p.Index, square.X, square.Y)
	}
	return l, err
}

// Layout returns the given layout, or else finds one in the pixels. A blank page is [Unfit].
func (p *Page) Layout() (*layout.Layout, error) {
	if p.Given != nil {
		if isUniform(p.Image) {
			return nil, errBlank
		}
		return p.Given, nil
	}
	p.reader.detector.RightToLeft = p.reader.RightToLeft
	found := p.reader.detector.Layout(p.Image)
	if len(found.TextRegions()) == 0 {
		return nil, errBlank
	}
	return found, nil
}

// isUniform reports whether every pixel is the same as the one before it.
func isUniform(im page.Image) bool {
	return string(im.Pix[im.Channels:]) == string(im.Pix[:len(im.Pix)-im.Channels])
}

// stem is the path, from an output folder and less its ending, of the files about the page.
func (p *Page) stem() string { return p.Scan.PageStem(p.Index, p.Count) }

func (p *Page) name(suffix string) string { return strings.TrimSuffix(p.stem(), p.ending) + suffix }
