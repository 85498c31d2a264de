package vips

import (
	"fmt"
	"image"
	"math"
)

// Pixels count as square within leastStretch, which a fine fax of 204 by 196 dpi is. No scanner goes
// beyond mostStretch: there one of the two resolutions was never set.
const leastStretch, mostStretch = 1.05, 4.01

// Size is that of an upright page.
type Size struct {
	Stored image.Point // in the file's own pixels, to which layout files refer
	Square image.Point // with the coarser side stretched until the pixels are square
}

// Size reads the header of page n, counted from 0, and refuses a page that is too large.
func (f *File) Size(n int) (size Size, err error) {
	if f.loader == bmpLoader || f.loader == netpbmLoader {
		size, err = f.plainSize()
		return size, f.named(n, err)
	}
	err = explained(func() error {
		loaded, err := f.load(n, "")
		if err != nil {
			return err
		}
		defer c.unref(loaded)
		size, err = f.measure(loaded)
		return err
	})
	return size, f.named(n, err)
}

func (f *File) measure(loaded object) (Size, error) {
	width, height, tallness := int(c.width(loaded)), int(c.height(loaded)), c.xResolution(loaded)/c.yResolution(loaded)
	if orientation := c.orientation(loaded); 4 < orientation && orientation <= 8 {
		return f.admit(height, width, 1/tallness)
	}
	return f.admit(width, height, tallness)
}

// admit takes the size of a page, and how many times as tall as wide its pixels are.
func (f *File) admit(width, height int, tallness float64) (Size, error) {
	size := Size{image.Pt(width, height), image.Pt(width, height)}
	switch {
	case leastStretch < tallness && tallness < mostStretch:
		size.Square.Y = int(math.Round(float64(height) * tallness))
	case leastStretch < 1/tallness && 1/tallness < mostStretch:
		size.Square.X = int(math.Round(float64(width) / tallness))
	}
	if megapixels := float64(size.Square.X) * float64(size.Square.Y) / 1e6; megapixels > f.options.MaxMegapixels {
		return size, fmt.Errorf("%d×%d is %.4g megapixels, over the limit of %g", size.Square.X, size.Square.Y, megapixels, f.options.MaxMegapixels)
	}
	return size, nil
}
