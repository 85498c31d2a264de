package glyph

import (
	"cmp"
	"math"
	"strings"

	"github.com/go-text/typesetting/harfbuzz"
)

// DoubleHyphen is the hyphen of blackletter. Fonts keep it in the place of the plain one.
const DoubleHyphen = '⸗'

// recut is what a font needs to draw its face's cut.
type recut struct {
	features []harfbuzz.Feature
	lent     map[uint16]*outline // letters of another face, by the glyphs that they replace
	doubled  bool                // its plain hyphen stands for the double one
}

// prepareCut runs before the font is shared.
func (f *Font) prepareCut() error {
	if id, ok := f.parsed.NominalGlyph('-'); ok && f.Face.Blackletter() && !f.Face.Has(DoubleHyphen) {
		f.doubled = len(f.ownOutline(uint16(id)).ends) == 2
	}
	if f.Face.Lender == nil {
		return nil
	}
	lender, err := Load(f.Face.Lender)
	if err != nil {
		return err
	}
	shapes := func(letter rune) (id uint16, own, lent *outline) {
		here, _ := f.parsed.NominalGlyph(letter)
		if broken := mathematicalFraktur(letter); f.Face.Blackletter() && lender.Has(broken) {
			letter = broken
		}
		there, _ := lender.parsed.NominalGlyph(letter)
		if own, lent = f.ownOutline(uint16(here)), lender.outline(uint16(there)); here == 0 || there == 0 ||
			own.high.x <= own.low.x || lent.high.x <= lent.low.x || lent.low.y >= 0 {
			return 0, nil, nil
		}
		return uint16(here), own, lent
	}
	_, ownN, lentN := shapes('n')
	f.lent = map[uint16]*outline{}
	for _, letter := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" {
		// A lent letter takes the room of the font's own, so that shaping need not know of it.
		if id, own, lent := shapes(letter); own != nil && ownN != nil {
			across, down := (own.high.x-own.low.x)/(lent.high.x-lent.low.x), ownN.low.y/lentN.low.y
			f.lent[id] = lent.moved(func(p point) point { return point{own.low.x + float32((p.x-lent.low.x)*across), p.y * down} })
		}
	}
	return nil
}

// mathematicalFraktur returns the sign for one of the letters a to z. Unicode had five capitals
// before it had the alphabet.
func mathematicalFraktur(letter rune) rune {
	if i := strings.IndexRune("CHIRZ", letter); i >= 0 {
		return []rune("ℭℌℑℜℨ")[i]
	}
	if letter >= 'a' {
		return '𝔞' + letter - 'a'
	}
	return '𝔄' + letter - 'A'
}

func featuresOf(names []string) (features []harfbuzz.Feature) {
	for _, name := range names {
		if feature, err := harfbuzz.ParseFeature(name); err == nil { // package fonts has refused any other
			features = append(features, feature)
		}
	}
	return features
}

// width is what the face's cut multiplies widths by.
func (f *Font) width() float64 { return cmp.Or(f.Face.Cut.Width, 1) }

// cutOutline returns a glyph with the weight and the extenders of the face's cut.
func (f *Font) cutOutline(id uint16) *outline {
	o, cut, em := f.lent[id], &f.Face.Cut, float64(f.parsed.Upem())
	if o == nil {
		o = f.ownOutline(id)
	}
	if cut.Extenders != 0 {
		top, share := -float32(f.xHeight*em), float32(cut.Extenders)
		o = o.moved(func(p point) point {
			body := min(max(p.y, top), 0)
			return point{p.x, body + float32((p.y-body)*share)}
		})
	}
	if cut.Weight != 0 {
		o = o.widened(float32(cut.Weight * em / 2))
	}
	return o
}

func (o *outline) moved(move func(point) point) *outline {
	moved := &outline{points: make([]point, len(o.points)), ends: o.ends, damaged: o.damaged}
	for i, p := range o.points {
		moved.points[i] = move(p)
	}
	moved.low, moved.high = bounds(moved.points)
	return moved
}

// widened moves upright edges outwards, so that stems gain and hairlines do not.
func (o *outline) widened(by float32) *outline {
	wide := o.moved(func(p point) point { return p })
	slopes := make([]float32, len(o.points)) // how upright the outline runs at each point, from -1 to 1
	var area float32
	start := 0
	for _, end := range o.ends {
		contour := o.points[start:end]
		for i, p := range contour {
			in, out := -neighbour(contour, i, len(contour)-1), neighbour(contour, i, 1)
			if slopes[start+i] = in + out; in*out > 0 { // the steeper edge takes the corner with it
				slopes[start+i] = max(in, out, 0) + min(in, out, 0)
			}
			next := contour[(i+1)%len(contour)]
			area += float32((p.x + next.x) * (next.y - p.y))
		}
		start = end
	}
	if area < 0 {
		by = -by
	}
	for i, slope := range slopes {
		wide.points[i].x += float32(by * slope)
	}
	wide.low, wide.high = bounds(wide.points)
	return wide
}

// neighbour returns the sine of the way from a point to the nearest other one in steps round its contour.
func neighbour(contour []point, i, step int) float32 {
	for k := (i + step) % len(contour); k != i; k = (k + step) % len(contour) {
		if x, y := contour[k].x-contour[i].x, contour[k].y-contour[i].y; x != 0 || y != 0 {
			return y / float32(math.Sqrt(float64(float32(x*x)+float32(y*y))))
		}
	}
	return 0
}
