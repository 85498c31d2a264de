package vips

import (
	"fmt"
	"math"
	"regexp"
	"runtime"
	"unsafe"

	"foxing/internal/pixel"
	"foxing/page"
)

// bandBytes is roughly how much is fetched from libvips at a time: small enough to stay in cache.
const bandBytes = 256 << 10

// jpegPadding matches libjpeg's warning about a few stray bytes, which scanners leave in sound files.
var jpegPadding = regexp.MustCompile(`: \d{1,2} extraneous bytes before marker`)

// Decode reads page n, counted from 0, reusing the buffer of into. The result is upright, with
// transparency laid over white, and has one channel unless it has colour.
func (f *File) Decode(n int, into *page.Image) error { return f.DecodeReduced(n, 0, into) }

// DecodeReduced is [File.Decode] for a caller that will halve the page so many times. JPEG and
// JPEG 2000 then skip that detail; other formats come whole.
func (f *File) DecodeReduced(n, halvings int, into *page.Image) error {
	var size Size
	attempt := func(failOn string) error {
		return explained(func() (err error) {
			size, err = f.decode(n, ",fail_on="+failOn, halvings, into)
			return err
		})
	}
	var err error
	switch f.loader {
	case bmpLoader, netpbmLoader:
		size, err = f.decodePlain(into)
	case jpegLoader: // libjpeg only warns of damaged data, and fills the rest of the page with grey
		err = attempt("warning")
		if err != nil && jpegPadding.MatchString(err.Error()) {
			err = attempt("error")
		}
	default:
		err = attempt("error")
	}
	if err == nil && size.Square != size.Stored && !f.options.Unstretched {
		stored := *into
		*into = page.NewImage(size.Square.X, size.Square.Y, stored.Channels)
		new(pixel.Resizer).Resize(*into, stored, stored.Bounds())
	}
	return f.named(n, err)
}

// load reads the header of a page. Its pixels come when they are fetched, from the top down and once only.
func (f *File) load(n int, options string) (object, error) {
	if f.pdf != nil {
		options += fmt.Sprintf(",dpi=%de-4", int(math.Round(f.pdf.resolution(n)*1e4))) // no locale's decimal mark
	}
	return run(f.loader, f.source, f.pages[n]+options)
}

func (f *File) decode(n int, options string, halvings int, into *page.Image) (Size, error) {
	runtime.LockOSThread() // a libvips region belongs to the thread that made it
	defer runtime.UnlockOSThread()

	image, err := f.load(n, options)
	if err != nil {
		return Size{}, err
	}
	size, err := f.measure(image)
	if err != nil {
		c.unref(image)
		return size, err
	}
	orientation := c.orientation(image)
	reload := func() (object, error) { return f.load(n, options) }
	if reduction := f.reduction(image, halvings); reduction != "" && size.Square == size.Stored {
		c.unref(image)
		options += reduction
		image, err = reload()
		if err != nil {
			return size, err
		}
	}
	if err := f.fetchLevels(image, reload, into); err != nil {
		return size, err
	}
	if 1 < orientation && orientation <= 8 {
		*into = pixel.Turned(*into, int(orientation))
	}
	return size, nil
}

// reduction returns the loader's option that halves an image up to so many times, if it has one.
func (f *File) reduction(image object, halvings int) string {
	const jpegHalvings = 3
	switch {
	case halvings > 0 && f.loader == jpegLoader:
		return fmt.Sprint(",shrink=", 1<<min(halvings, jpegHalvings))
	case halvings > 0 && f.loader == jp2Loader: // its pages are its resolutions
		return fmt.Sprint(",page=", min(halvings, int(c.pages(image))-1))
	}
	return ""
}

// fetch converts an image to 8 bits by the given operations, stores its pixels, and releases it.
func (f *File) fetch(image object, into *page.Image, operations ...string) error {
	image, err := convert(image, operations...)
	if err != nil {
		return err
	}
	width, bands, alpha := int(c.width(image)), int(c.bands(image)), c.hasAlpha(image) != 0
	into.Reshape(width, int(c.height(image)), 1)
	return eachBand(image, func(top, rows int, band []uint8) {
		band = flatten(band, bands, alpha)
		store(into, top*width, band, len(band)/(rows*width), f.options.Grey)
	})
}

// eachBand pulls the pixels on this thread, so that libvips never holds a whole page, and releases the image.
func eachBand[Sample uint8 | float32](image object, use func(top, rows int, band []Sample)) error {
	defer c.unref(image)
	region := c.newRegion(image)
	defer c.unref(region)

	width, height, bands := int(c.width(image)), int(c.height(image)), int(c.bands(image))
	step := max(bandBytes/(width*bands), 1)
	for top := 0; top < height; top += step {
		rows := min(step, height-top)
		var size uintptr
		data := c.fetch(region, 0, int32(top), int32(width), int32(rows), &size)
		if data == nil {
			return errFailed
		}
		use(top, rows, unsafe.Slice((*Sample)(data), size/unsafe.Sizeof(Sample(0))))
		c.free(data)
	}
	return nil
}
