package vips

import (
	"fmt"
	"math"
	"slices"

	"foxing/page"
)

// Values of VipsBandFormat and VipsInterpretation.
const (
	formatByte  = 0
	formatShort = 2 // unsigned

	spaceMultiband = 0
	spaceGrey      = 1
	spaceSRGB      = 22
	spaceRGB16     = 25
	spaceGrey16    = 26
	spaceLinearRGB = 28
)

const (
	// dimmest is the lightest that a 16-bit page comes out if it uses only 14 of its bits, or fewer.
	dimmest = 64
	// overshoot is how far sharpening may lift a float above its white.
	overshoot = 1.25
)

// fetchLevels stores an image as 8-bit grey or sRGB, and releases it. No header says which number is
// white in floats, in 32-bit or signed integers, or in 12 bits kept in 16. Those are measured first.
func (f *File) fetchLevels(image object, reload func() (object, error), into *page.Image) error {
	format, space := c.format(image), c.interpretation(image)
	target := "b-w"
	if c.bands(image) >= 3 {
		target = "srgb"
	}
	usual := []string{"colourspace space=" + target, "cast format=uchar"}
	plainLevels := slices.Contains([]int32{spaceMultiband, spaceGrey, spaceSRGB, spaceRGB16, spaceGrey16, spaceLinearRGB}, space)
	var err error
	switch {
	case format == formatByte && (space == spaceGrey || space == spaceSRGB):
		return f.fetch(image, into)
	case format == formatByte || !plainLevels:
		return f.fetch(image, into, "colourspace space=srgb", "cast format=uchar")
	case format == formatShort:
		err = f.fetch(image, into, usual...)
		stated := f.loader == jp2Loader // its header has the number of bits
		if err != nil || stated || slices.ContainsFunc(into.Pix, func(level uint8) bool { return level > dimmest }) {
			return err
		}
		image, err = reload()
		if err != nil {
			return err
		}
	}
	black, white, err := levelsOf(image)
	if err != nil {
		return err
	}
	image, err = reload()
	if err != nil {
		return err
	}
	if space == spaceLinearRGB && white == 1 {
		return f.fetch(image, into, usual...)
	}
	scale := 255 / (white - black)
	linear := fmt.Sprintf("linear a=%de-15,b=%de-3,uchar=true", int64(scale*1e15), int64((0.5-float64(black*scale))*1e3))
	return f.fetch(image, into, linear, "copy interpretation="+target)
}

// levelsOf returns the ends of the smallest range of whole bits that holds an image, and releases it.
func levelsOf(image object) (black, white float64, _ error) {
	image, err := convert(image, "cast format=float")
	if err != nil {
		return 0, 0, err
	}
	var lowest, highest float64
	err = eachBand(image, func(_, _ int, band []float32) {
		for _, sample := range band {
			if level := float64(sample); math.Abs(level) <= 1<<32 { // so neither NaN nor a mark for no data
				lowest, highest = min(lowest, level), max(highest, level)
			}
		}
	})
	white = 1
	for white*overshoot < highest {
		white = 2*white + 1
	}
	if lowest < -white/2 { // signed, and using both halves
		black = -white - 1
	}
	return black, white, err
}
