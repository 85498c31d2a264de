package vips

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"unsafe"

	"foxing/internal/pixel"
	"foxing/page"
)

// Values of VipsBandFormat and VipsInterpretation.
const (
	formatByte  = 0
	spaceGrey   = 1
	spaceSRGB   = 22
	spaceGrey16 = 26
)

// bandBytes is roughly how much is fetched from libvips at a time: small enough to stay in cache.
const bandBytes = 256 << 10

// jpegPadding matches libjpeg's warning about a few stray bytes, which scanners leave in sound files.
var jpegPadding = regexp.MustCompile(`: \d{1,2} extraneous bytes before marker`)

// Size is that of an upright page.
type Size struct{ Width, Height int }

// Size reads the header of page n, counted from 0, and refuses a page that is too large.
func (f *File) Size(n int) (size Size, err error) {
	err = explained(func() error {
		image, err := run(f.loader, f.local(), f.pages[n])
		if err != nil {
			return err
		}
		defer c.unref(image)
		size, err = f.measure(image)
		return err
	})
	return size, f.named(n, err)
}

func (f *File) measure(image object) (Size, error) {
	width, height := int(c.width(image)), int(c.height(image))
	if megapixels := float64(width) * float64(height) / 1e6; megapixels > f.options.MaxMegapixels {
		return Size{}, fmt.Errorf("%d×%d is %.4g megapixels, over the limit of %g", width, height, megapixels, f.options.MaxMegapixels)
	}
	if orientation := c.orientation(image); 4 < orientation && orientation <= 8 {
		width, height = height, width
	}
	return Size{width, height}, nil
}

// Decode reads page n, counted from 0, reusing the buffer of into. The result is upright, with
// transparency laid over white, and has one channel unless it has colour.
func (f *File) Decode(n int, into *page.Image) error { return f.DecodeReduced(n, 0, into) }

// DecodeReduced is [File.Decode] for a caller that will halve the page so many times. JPEG and
// JPEG 2000 then skip that detail; other formats come whole.
func (f *File) DecodeReduced(n, halvings int, into *page.Image) error {
	attempt := func(failOn string) error {
		return explained(func() error { return f.decode(f.pages[n]+",fail_on="+failOn, halvings, into) })
	}
	var err error
	if f.loader == jpegLoader {
		// libjpeg only warns of damaged data, and fills the rest of the page with grey.
		if err = attempt("warning"); err != nil && jpegPadding.MatchString(err.Error()) {
			err = attempt("error")
		}
	} else {
		err = attempt("error")
	}
	return f.named(n, err)
}

// named begins an error with the file and the page.
func (f *File) named(n int, err error) error {
	if err != nil && f.fetched != nil {
		err = errors.New(strings.ReplaceAll(err.Error(), f.local(), f.path))
	}
	switch {
	case err == nil:
		return nil
	case len(f.pages) > 1:
		return fmt.Errorf("%s page %d: %w", f.path, n+1, err)
	}
	return fmt.Errorf("%s: %w", f.path, err)
}

func (f *File) decode(options string, halvings int, into *page.Image) error {
	runtime.LockOSThread() // a libvips region belongs to the thread that made it
	defer runtime.UnlockOSThread()

	image, err := run(f.loader, f.local(), options)
	if err != nil {
		return err
	}
	if _, err := f.measure(image); err != nil {
		c.unref(image)
		return err
	}
	orientation := c.orientation(image)
	if reduction := f.reduction(image, halvings); reduction != "" {
		c.unref(image)
		image, err = run(f.loader, f.local(), options+reduction)
		if err != nil {
			return err
		}
	}
	if image, err = toBytes(image); err != nil {
		return err
	}
	defer c.unref(image)
	if err := f.fetch(image, into); err != nil {
		return err
	}
	if 1 < orientation && orientation <= 8 {
		*into = pixel.Turned(*into, int(orientation))
	}
	return nil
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

// toBytes converts an image to 8-bit grey or sRGB, keeping any alpha channel.
func toBytes(image object) (object, error) {
	switch space := c.interpretation(image); {
	case c.format(image) == formatByte && (space == spaceGrey || space == spaceSRGB):
		return image, nil
	case space == spaceGrey || space == spaceGrey16:
		image, err := run("colourspace", image, "space=b-w")
		if err != nil {
			return 0, err
		}
		return run("cast", image, "format=uchar")
	}
	image, err := run("colourspace", image, "space=srgb")
	if err != nil {
		return 0, err
	}
	return run("cast", image, "format=uchar")
}

// fetch pulls the pixels band by band on this thread, so that libvips never holds a whole page.
func (f *File) fetch(image object, into *page.Image) error {
	width, height, bands := int(c.width(image)), int(c.height(image)), int(c.bands(image))
	region := c.newRegion(image)
	defer c.unref(region)

	into.Reshape(width, height, 1)
	step := max(bandBytes/(width*bands), 1)
	for top := 0; top < height; top += step {
		rows := min(step, height-top)
		var size uintptr
		data := c.fetch(region, 0, int32(top), int32(width), int32(rows), &size)
		if data == nil {
			return errFailed
		}
		band := flatten(unsafe.Slice((*uint8)(data), size), bands, c.hasAlpha(image) != 0)
		store(into, top*width, band, len(band)/(rows*width), f.options.Grey)
		c.free(data)
	}
	return nil
}
