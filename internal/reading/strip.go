package reading

import (
	"math"

	"foxing/internal/pixel"
	"foxing/internal/quantile"
	"foxing/page"
)

// The measures of a strip, in pixels. Every trained reader depends on them.
const (
	Height = 32
	// FrameWidth gives an average letter three frames, and the narrowest more than one.
	FrameWidth = 4

	bandHeight = 13 // of the small letters
	baseline   = 23
	// narrowing saves frames. Letters differ more in what lies above what than in their widths.
	narrowing = 0.92
)

const (
	// Type is not enlarged from less than this many pixels, where it is no longer type.
	smallestBand = 4
	// A line of fewer band heights has too few letters to tell its size.
	shortLine = 10
)

// Strip is a line as a reader sees it.
type Strip struct {
	page.Image // ink on black, Height rows

	cut        page.Straightened
	drift      drift
	top        float32 // of the strip, in the straightened line
	wide, tall float32 // a pixel of the strip, in pixels of the page
}

// OnPage returns the place on the page of a point of the strip.
func (s *Strip) OnPage(x, y float32) page.Point {
	x *= s.wide
	return s.cut.OnPage(page.Point{X: x, Y: s.top + y*s.tall + s.drift.at(x)})
}

// XHeight returns the height of the small letters on the page.
func (s *Strip) XHeight() float32 { return s.tall * bandHeight }

// Column returns where in the strip a point of the page lies.
func (s *Strip) Column(p page.Point) float32 { return s.cut.Along(p) / s.wide }

// Slip is a deliberate error in cutting a strip, from which a reader learns to bear real ones.
// The zero value is none.
type Slip struct {
	Taller, Wider float64 // logarithms of factors
	Lower         float64 // in band heights
	light         bool
}

// SecondLooks are other ways to cut a line that could not be read: as condensed type, and as light capitals.
var SecondLooks = []Slip{{Wider: 0.5}, {Taller: 0.15, light: true}}

// Cutter cuts lines out of grey pages. It serves one goroutine, and its zero value is ready.
type Cutter struct {
	Reversed bool // the type is light on dark

	line, level page.Image
	resizer     pixel.Resizer
	usualBand   int
}

// NewRegion says that the lines to come may be in another size than those before.
func (c *Cutter) NewRegion() { c.usualBand = 0 }

// Cut returns the strip of a line, whose baseline need only run the right way. It reports false for
// a line without ink.
func (c *Cutter) Cut(grey page.Image, line page.Line, slip Slip) (Strip, bool) {
	if len(line.Polygon) < 3 || len(line.Baseline) < 2 {
		return Strip{}, false
	}
	strip := Strip{cut: (&page.Page{Image: grey}).Straighten(&c.line, line)}
	if c.Reversed {
		pixel.Invert(c.line.Pix, c.line.Pix)
	}
	if !toInk(c.line) {
		return Strip{}, false
	}
	var profile []float32
	strip.drift, profile = findDrift(c.line)
	top, bottom := findBand(profile, usualDensity)
	if slip.light {
		top, bottom = findBand(profile, lightDensity)
	}
	band := float64(c.steadied(bottom - top))
	if band < smallestBand {
		return Strip{}, false
	}

	rows := int(math.Round(band / bandHeight * Height * math.Exp(-slip.Taller)))
	first := bottom - int(math.Round(float64(rows)*baseline/Height+slip.Lower*band))
	c.level.Reshape(c.line.Width, rows, 1)
	strip.drift.level(c.level, c.line, first)
	columns := float64(c.line.Width) * Height / float64(rows) * narrowing * math.Exp(slip.Wider)
	strip.Reshape(max(int(math.Round(columns)), 1), Height, 1)
	c.resizer.Resize(strip.Image, c.level, c.level.Bounds())
	strip.top, strip.wide, strip.tall = float32(first), float32(c.line.Width)/float32(strip.Width), float32(rows)/Height
	return strip, true
}

// steadied gives a short line the band of the long one before it, unless the two are far apart.
func (c *Cutter) steadied(band int) int {
	if c.line.Width >= shortLine*max(band, c.usualBand) {
		c.usualBand = band
	}
	if 2*band > c.usualBand && band < 2*c.usualBand {
		return c.usualBand
	}
	return band
}

// toInk turns levels into ink, from 0 for the line's paper to 255 for its darkest strokes. It
// reports false where the two hardly differ.
func toInk(line page.Image) bool {
	const (
		darkest, paperFrom = 0.015, 0.7 // shares of the pixels: even fat type leaves a third bare
		leastContrast      = 8          // levels; JPEG leaves as much on a blank page
		sample             = 3          // one pixel in so many
	)
	var counts [256]int
	for i := 0; i < len(line.Pix); i += sample {
		counts[line.Pix[i]]++
	}
	ink, paper := quantile.Bin(counts[:], darkest), quantile.Bin(counts[:], paperFrom)
	if paper-ink < leastContrast {
		return false
	}
	pixel.Ramp(line.Pix, line.Pix, uint8(paper), 0, -255/float64(paper-ink))
	return true
}
