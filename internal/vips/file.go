// Package vips reads users' image files and scanned PDFs into upright 8-bit pages with square pixels.
// It loads libvips at run time, so programs build without C.
package vips

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"foxing/internal/files"
	"foxing/page"
)

// DefaultMaxMegapixels is the size above which a page is refused: a broadsheet opening at 600 dpi
// has about 350.
const DefaultMaxMegapixels = 500

// Options say how a file is read. The zero value keeps colour where a page has some.
type Options struct {
	Grey          bool    // one channel, whatever the file holds
	Unstretched   bool    // leave pixels that are not square as they are stored
	MaxMegapixels float64 // 0 means DefaultMaxMegapixels
}

// File is an image file of one or more pages, for use by one goroutine. It is read through one open
// handle, so it does not matter what becomes of its name.
type File struct {
	path, loader string
	source       *os.File
	options      Options
	pages        []string // for each page, the loader's options that select it
	pdf          *scannedPDF
}

// Open reads the headers of a file. Errors of this package name the file. They hold an
// [io/fs.PathError] if it could not be read, and none if what it holds is at fault.
func Open(path string, options Options) (*File, error) {
	if err := Available(); err != nil {
		return nil, err
	}
	if options.MaxMegapixels == 0 {
		options.MaxMegapixels = DefaultMaxMegapixels
	}
	source, err := files.At(path).Fetch()
	if err != nil {
		return nil, err
	}
	f := &File{path: path, source: source, options: options}
	if err := f.listPages(); err != nil {
		defer f.Close()
		return nil, f.named(0, err)
	}
	return f, nil
}

// Close gives up the file.
func (f *File) Close() {
	_ = f.source.Close() // only read
	if f.pdf != nil {
		f.pdf.close()
	}
}

func (f *File) listPages() error {
	head, err := readHead(f.source)
	if err != nil {
		return err
	}
	f.loader = loaderOf(head)
	switch {
	case len(head) == 0:
		return errors.New("the file is empty")
	case f.loader == "":
		return errFormat
	case f.loader == tiffLoader:
		f.pages, err = tiffPages(f.source)
	case f.loader == pdfLoader:
		f.pdf = &scannedPDF{source: f.source}
		f.pages, err = f.pdf.listPages()
	default:
		f.pages = []string{"access=sequential"}
	}
	return err
}

// contents reads the file's bytes from the start.
func (f *File) contents() io.Reader { return io.NewSectionReader(f.source, 0, math.MaxInt64) }

// named begins an error with the file and the page. Decoders call a failing disk a truncated file, so
// it first makes sure that the file can be read.
func (f *File) named(n int, err error) error {
	if err == nil {
		return nil
	}
	if _, failure := io.Copy(io.Discard, f.contents()); failure != nil {
		return failure
	}
	if len(f.pages) > 1 {
		return fmt.Errorf("%s page %d: %w", f.path, n+1, err)
	}
	return fmt.Errorf("%s: %w", f.path, err)
}

// Pages returns the number of pages. The reduced copies in a pyramid TIFF are not pages.
func (f *File) Pages() int { return len(f.pages) }

// Read returns the one page of a file. A file of several pages is an error.
func Read(path string, options Options) (page.Image, error) {
	var im page.Image
	f, err := Open(path, options)
	if err != nil {
		return im, err
	}
	defer f.Close()
	if f.Pages() > 1 {
		return im, fmt.Errorf("%s: has %d pages, where one image is needed", path, f.Pages())
	}
	err = f.Decode(0, &im)
	return im, err
}
