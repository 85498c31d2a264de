package glyph

import (
	"fmt"
	"math"
)

// Fixed is a length in 65536ths of a pixel. Whole numbers give the same page on any processor.
type Fixed int64

// Pixel is the length of one pixel.
const Pixel Fixed = 1 << 16

// Round returns the nearest whole number of pixels.
func (f Fixed) Round() int { return int((f + Pixel/2) >> 16) }

// Phases is the number of places within a pixel's width at which a glyph can start. With whole
// pixels only, the letters of small type are unevenly spaced; quarters double the cost of a cold
// cache to move a glyph by an eighth of a pixel.
const Phases = 1 << phaseBits

const phaseBits = 1

// Strike is a font at one size. It is safe for concurrent use.
type Strike struct {
	Font *Font
	Unit Fixed // the length of a font unit
	Rise Fixed // and its height, which differs in a squat strike and in a narrow or wide cut
	// Ascent and Descent each include half of the gap between lines.
	Em, Ascent, Descent, XHeight, Space Fixed

	size    float64
	bitmaps table[[Phases]Bitmap]
}

// Strike returns the font at a size in pixels, corrected so that all faces look equally large.
func (f *Font) Strike(size float64) *Strike { return f.strike(strikeKey{size, FullHeight}) }

// FullHeight is the number of parts in which the height of a squat strike is given.
const FullHeight = 32

// Squat returns the strike with so many parts of its height, and all of its width.
func (s *Strike) Squat(parts int) *Strike { return s.Font.strike(strikeKey{s.size, parts}) }

type strikeKey struct {
	size  float64
	parts int
}

func (f *Font) strike(key strikeKey) *Strike {
	m := f.sizes.load()
	m.mutex.RLock()
	s := m.strikes[key]
	m.mutex.RUnlock()
	if s != nil {
		return s
	}
	ems := func(n float64) Fixed { return Fixed(math.Round(n * key.size * f.evenness * float64(Pixel))) }
	s = &Strike{
		Font: f, Unit: ems(f.width() / float64(f.parsed.Upem())),
		Em: ems(1), Ascent: ems(f.ascent), Descent: ems(f.descent), XHeight: ems(f.xHeight), Space: ems(f.space * f.width()),
		size: key.size,
	}
	s.Rise = ems(1/float64(f.parsed.Upem())) * Fixed(key.parts) / FullHeight
	m.mutex.Lock()
	if m.strikes == nil {
		m.strikes = map[strikeKey]*Strike{}
	}
	m.strikes[key] = s
	m.mutex.Unlock()
	cache.sizes.spend(&f.sizes, tableBytes)
	return s
}

// Known returns a glyph's bitmap for each phase, or nil until [Strike.Bitmaps] has made them. It is inlined.
func (s *Strike) Known(id uint16) *[Phases]Bitmap { return s.bitmaps.get(id) }

// Bitmaps returns a glyph's bitmaps, which it makes once and remembers.
func (s *Strike) Bitmaps(id uint16, r *Rasteriser) (*[Phases]Bitmap, error) {
	if known := s.Known(id); known != nil {
		return known, nil
	}
	o := s.Font.outline(id)
	if o.damaged {
		return nil, s.Font.Face.Broken(fmt.Errorf("the outline of glyph %d is damaged", id))
	}
	bitmaps, bytes := r.draw(o, point{float32(s.Unit) / float32(Pixel), float32(s.Rise) / float32(Pixel)})
	cache.sizes.spend(&s.Font.sizes, s.bitmaps.put(id, bitmaps)+bytes)
	return bitmaps, nil
}

// Locate splits a position into its pixel and the nearest phase.
func Locate(x Fixed) (pixel int32, phase int) {
	steps := (x*Phases + Pixel/2) >> 16
	return int32(steps >> phaseBits), int(steps & (Phases - 1))
}
