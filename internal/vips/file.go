// Package vips reads users' image files into upright 8-bit pages: JPEG, PNG, TIFF, JPEG 2000,
// scanned PDF, WebP and GIF. It loads libvips at run time, so programs build without C.
package vips

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/page"
)

// DefaultMaxMegapixels is the size above which a page is refused: a broadsheet opening at 600 dpi
// has about 350.
const DefaultMaxMegapixels = 500

// Options say how a file is read. The zero value keeps colour where a page has some.
type Options struct {
	Grey          bool    // one channel, whatever the file holds
	MaxMegapixels float64 // 0 means DefaultMaxMegapixels
}

// format is a kind of file and the libvips operation that loads it.
type format struct {
	loader     string
	extensions []string
	signatures []string
}

const (
	jpegLoader = "jpegload"
	tiffLoader = "tiffload"
	pdfLoader  = "pdfload"
	jp2Loader  = "jp2kload"
)

// formats are told apart by their first bytes. Choosing the loader here keeps users' files away
// from libvips' other loaders, such as ImageMagick's.
var formats = []format{
	{jpegLoader, []string{".jpg", ".jpeg"}, []string{"\xff\xd8\xff"}},
	{"pngload", []string{".png"}, []string{"\x89PNG"}},
	{tiffLoader, []string{".tif", ".tiff", ".ptif"}, []string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}},
	{jp2Loader, []string{".jp2", ".j2k", ".jpx", ".jpf"}, []string{"\x00\x00\x00\x0cjP  ", "\xff\x4f\xff\x51"}},
	{pdfLoader, []string{".pdf"}, []string{"%PDF"}},
	{"webpload", []string{".webp"}, []string{"RIFF"}},
	{"gifload", []string{".gif"}, []string{"GIF8"}},
}

// IsImage reports whether the file's extension is that of a format which Open reads.
func IsImage(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return slices.ContainsFunc(formats, func(f format) bool { return slices.Contains(f.extensions, extension) })
}

// File is an image file of one or more pages. It is safe for concurrent use.
type File struct {
	path, loader string
	fetched      *os.File // the copy of a file in a bucket
	options      Options
	pages        []string // for each page, the loader's options that select it
}

// Open reads the headers of a file. Errors of this package start with the file's name.
func Open(path string, options Options) (*File, error) {
	if err := Available(); err != nil {
		return nil, err
	}
	if options.MaxMegapixels == 0 {
		options.MaxMegapixels = DefaultMaxMegapixels
	}
	source, err := files.Fetch(path)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, options: options}
	if files.Remote(path) {
		f.fetched = source
	} else {
		defer source.Close()
	}
	if err := f.listPages(source); err != nil {
		f.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Close gives up the copy of a file in a bucket. A local file holds no resources.
func (f *File) Close() {
	if f.fetched != nil {
		_ = f.fetched.Close() // only read
	}
}

// local returns a name by which libvips can open the file.
func (f *File) local() string {
	if f.fetched == nil {
		return f.path
	}
	return fmt.Sprint("/dev/fd/", f.fetched.Fd())
}

func (f *File) listPages(source *os.File) (err error) {
	head := make([]byte, 8)
	n, err := io.ReadFull(source, head)
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("the file is empty")
	case n == 0:
		return err
	}
	for _, format := range formats {
		if slices.ContainsFunc(format.signatures, func(s string) bool { return strings.HasPrefix(string(head), s) }) {
			f.loader = format.loader
		}
	}
	switch f.loader {
	case "":
		return errors.New("not a JPEG, PNG, TIFF, JPEG 2000, PDF, WebP or GIF file")
	case tiffLoader:
		f.pages, err = tiffPages(source)
	case pdfLoader:
		f.pages, err = pdfPages(source)
	default:
		f.pages, err = []string{"access=sequential"}, nil
	}
	return err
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
