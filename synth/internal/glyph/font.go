package glyph

import (
	"errors"
	"math"
	"sync"
	"sync/atomic"

	"foxing/synth/fonts"
	"foxing/synth/internal/sfnt"
)

// Font is a parsed face with what has been learnt about it. It is safe for concurrent use.
type Font struct {
	Face *fonts.Face

	recut
	parsed *sfnt.Parsed
	bytes  int64 // an estimate, without its memories
	// Vertical metrics and the width of a space, in ems.
	ascent, descent, xHeight, space float64
	evenness                        float64 // what sizes are multiplied by

	pairs    [pairSlots / blockSlots]atomic.Pointer[block]
	alone    [(math.MaxUint16 + 1) / blockSlots]atomic.Pointer[block]
	coverage [(math.MaxUint16 + 1) / 32 / blockSlots]atomic.Pointer[block] // two bits for each character
	context  contextRules
	shapes   memory[shapes]
	sizes    memory[sizes]

	mutex sync.Mutex
	idle  []*shaper
	loans []loan
}

const (
	// Sizes are evened out to the x-height of Liberation Serif, which is that of Times.
	standardXHeight = 940.0 / 2048
	// A display face's "x" can be anything, so the correction has limits.
	minEvenness, maxEvenness = 0.75, 1.5
	// The pairs of one language and a shaper take about this much.
	ownBytes = 80 << 10
)

func newFont(face *fonts.Face) (*Font, error) {
	parsed, err := sfnt.Parse(face)
	if err != nil {
		return nil, err
	}
	f := &Font{Face: face, parsed: parsed, bytes: parsed.Bytes + ownBytes}
	f.features = featuresOf(face.Cut.Features)
	f.context = newContextRules(parsed.Font, f.features)
	s := f.takeShaper()
	defer f.returnShaper(s)
	// go-text takes unreadable outlines or metrics for absent ones.
	extents, ok := s.face.FontHExtents()
	if _, drawn := parsed.Outline(nil, s.face, 0); !drawn || !ok {
		return nil, face.Broken(errors.New("its outlines or metrics are damaged"))
	}
	em := float64(parsed.Upem())
	if extents.Ascender <= extents.Descender { // some makers leave both at 0
		const timesAscent, timesDescent = 0.89, 0.22
		extents.Ascender, extents.Descender = float32(timesAscent*em), float32(-timesDescent*em)
	}
	f.ascent = float64(extents.Ascender+extents.LineGap/2) / em
	f.descent = float64(extents.LineGap/2-extents.Descender) / em
	f.xHeight, f.space, f.evenness = standardXHeight, 0.25, 1
	if id, ok := parsed.NominalGlyph(' '); ok && s.face.HorizontalAdvance(id) > 0 {
		f.space = float64(s.face.HorizontalAdvance(id)) / em
	}
	// The Latin letters of a CJK font say nothing about the size of its ideographs.
	if id, ok := parsed.NominalGlyph('x'); ok && !face.Has('一') {
		if top := parsed.Top(s.face, uint16(id)); top > 0 {
			f.xHeight = float64(top) / em
			f.evenness = min(max(standardXHeight/f.xHeight, minEvenness), maxEvenness)
		}
	}
	return f, f.prepareCut()
}

// Evenness returns what [Font.Strike] multiplies a size by.
func (f *Font) Evenness() float64 { return f.evenness }

// CapHeight returns the height of the capitals as a share of the size that a strike is asked for.
func (f *Font) CapHeight() float64 {
	const times = 0.66 // stands in where a font has no Latin letters
	if id, ok := f.parsed.NominalGlyph('E'); ok && f.Has('E') {
		return max(float64(-f.outline(uint16(id)).low.y)/float64(f.parsed.Upem())*f.evenness, times/2)
	}
	return times
}

// Has reports whether the font can set the character. Some fonts map letters to empty glyphs or boxes.
func (f *Font) Has(r rune) bool {
	if uint32(r) > math.MaxUint16 {
		return f.draws(r)
	}
	word, shift := slot(f.coverage[:], uint32(r)/32), uint32(r)%32*2
	const known, present = 1, 2
	state := word.Load() >> shift
	if state&known == 0 {
		state = known
		if f.draws(r) {
			state |= present
		}
		word.Or(state << shift)
	}
	return state&present != 0
}

func (f *Font) draws(r rune) bool {
	s := f.takeShaper()
	defer f.returnShaper(s)
	return f.parsed.Draws(s.face, r) || sfnt.Invisible(r) || r == DoubleHyphen && f.doubled
}
