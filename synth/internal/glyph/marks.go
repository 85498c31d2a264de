package glyph

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/harfbuzz"
	"golang.org/x/text/unicode/norm"
)

// A shaper puts a combining mark where the font's anchors say. Without one it leaves the mark at the
// pen, which may be on the next letter. Such marks, and those that the font lacks, are placed here.

// A place is where a mark belongs on its base.
type place struct {
	level    level
	side     side
	touching bool
}

type level uint8

const (
	above level = iota + 1
	below
	through
)

type side uint8

const (
	centre side = iota
	left
	right
	onward // halfway to the next letter, as a tie is
)

// places are by Unicode's combining class. The vowel signs of India and South-East Asia have none,
// since they cannot be set without the rules of their own font.
var places = func() (places [256]place) {
	for p, classes := range map[place][]uint8{
		{level: through}:                            {1, 21},
		{level: above}:                              {23, 26, 27, 28, 30, 31, 33, 34, 35, 36, 230},
		{level: above, side: left}:                  {19, 25, 228},
		{level: above, side: right}:                 {24, 232},
		{level: above, side: onward}:                {234},
		{level: above, touching: true}:              {214},
		{level: above, side: right, touching: true}: {216},
		{level: below}:                              {10, 11, 12, 13, 14, 15, 16, 17, 18, 20, 22, 29, 32, 220, 240},
		{level: below, side: left}:                  {218},
		{level: below, side: right}:                 {222},
		{level: below, side: onward}:                {233},
		{level: below, touching: true}:              {202},
	} {
		for _, class := range classes {
			places[class] = p
		}
	}
	return places
}()

func placeOf(r rune) place {
	const firstMark = 0x0300
	if r < firstMark {
		return place{}
	}
	if unicode.Is(unicode.Me, r) {
		return place{level: through}
	}
	var room [utf8.UTFMax]byte
	return places[norm.NFD.Properties(utf8.AppendRune(room[:0], r)).CCC()]
}

// placeable reports whether a character is a mark that can be set on a letter of any font.
func placeable(r rune) bool { return placeOf(r).level != 0 }

// A mark is a placeable character of the text in hand, or the accent of a letter that the font lacks.
type mark struct {
	char    rune
	at      int32
	lacking bool // so the shaper does not see it
	base    rune // of such a letter
}

// marksIn lists the marks that have something to stand on.
func (f *Font) marksIn(text string) (marks []mark) {
	for at, r := range text {
		if at > 0 && placeable(r) {
			marks = append(marks, mark{char: r, at: int32(at), lacking: !f.Has(r)})
		} else if base, accent, ok := f.parts(r); ok {
			marks = append(marks, mark{char: accent, at: int32(at), lacking: true, base: base})
		}
	}
	return marks
}

// takeLoose takes the marks that found no anchor out of shaped text, and returns them with the
// lacking ones. A letter's further marks go with them, as those may be anchored to the first.
func (f *Font) takeLoose(b *harfbuzz.Buffer, marks []mark) (loose []mark) {
	looseCluster := -1
	for _, m := range marks {
		cluster := 0
		for _, info := range b.Info {
			if info.Cluster <= int(m.at) {
				cluster = max(cluster, info.Cluster)
			}
		}
		if !m.lacking {
			id, _ := f.parsed.NominalGlyph(m.char)
			i := slices.IndexFunc(b.Info, func(info harfbuzz.GlyphInfo) bool { return info.Cluster == cluster && info.Glyph == id })
			if i < 0 { // the font has a glyph for it and its base together
				continue
			}
			if anchored := b.Pos[i].XOffset != 0 || b.Pos[i].YOffset != 0; anchored && cluster != looseCluster {
				continue
			}
			b.Info[i].Glyph = 0
		}
		loose, looseCluster = append(loose, m), cluster
	}
	return loose
}

// addMark adds a mark's glyph to those of a text, which are in reading order.
func (f *Font) addMark(glyphs []Glyph, text string, rtl bool, m mark, id uint16) []Glyph {
	end, textEnd := len(glyphs), len(text)
	for end > 0 && glyphs[end-1].At > m.at {
		end--
		textEnd = int(glyphs[end].At)
	}
	start := end
	for start > 0 && glyphs[start-1].At == glyphs[end-1].At {
		start--
	}
	added := Glyph{ID: id}
	if start < end {
		added.At = glyphs[start].At
	}
	if base := f.inkOf(glyphs[start:end]); len(base) > 0 {
		own, all := countBases(text[added.At:m.at]), countBases(text[added.At:textEnd])
		if m.base != 0 {
			own++
		}
		if rtl {
			own = all + 1 - own
		}
		added.X, added.Y = f.offset(f.outline(id), placeOf(m.char), component(base, own, all), rtl)
	}
	return slices.Insert(glyphs, end, added)
}

func countBases(text string) (count int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}

// inkOf returns the corners of some glyphs' outlines, where they are set.
func (f *Font) inkOf(glyphs []Glyph) (ink []point) {
	for _, g := range glyphs {
		for _, p := range f.outline(g.ID).points {
			ink = append(ink, point{p.x + float32(g.X), p.y - float32(g.Y)})
		}
	}
	return ink
}

// component returns one of the equal parts of a ligature, counted from 1 at the left.
func component(ink []point, part, parts int) []point {
	if parts < 2 {
		return ink
	}
	low, high := bounds(ink)
	width := (high.x - low.x) / float32(parts)
	from := low.x + float32(width*float32(part-1))
	inside := slices.DeleteFunc(slices.Clone(ink), func(p point) bool { return p.x < from || p.x > from+width })
	if len(inside) == 0 {
		return ink
	}
	return inside
}

// offset returns the origin at which a mark has its place on some ink.
func (f *Font) offset(mark *outline, where place, base []point, rtl bool) (x, y int32) {
	// The white under an accent is about a seventh of the x-height in text faces. A mark is centred on
	// the half of an x-height that is nearest to it, so that it follows a slant or a lone stem.
	xHeight := float32(f.xHeight * float64(f.parsed.Upem()))
	gap, reach := xHeight/7, xHeight/2
	if where.touching {
		gap = -gap / 2
	}
	low, high := bounds(base)
	var to point
	switch where.level {
	case above:
		to.y = low.y - gap - mark.high.y
		base = slices.DeleteFunc(base, func(p point) bool { return p.y > low.y+reach })
	case below:
		to.y = high.y + gap - mark.low.y
		base = slices.DeleteFunc(base, func(p point) bool { return p.y < high.y-reach })
	case through:
		to.y = (low.y + high.y - mark.low.y - mark.high.y) / 2
	}
	nearLow, nearHigh := bounds(base)
	switch middle := (mark.low.x + mark.high.x) / 2; {
	case where.side == centre:
		to.x = (nearLow.x+nearHigh.x)/2 - middle
	case where.side == onward && rtl:
		to.x = low.x - middle
	case where.side == onward || where.side == right && where.touching:
		to.x = high.x - middle
	case where.side == left:
		to.x = low.x - mark.low.x
	case where.side == right:
		to.x = high.x - mark.high.x
	}
	return int32(math.Round(float64(to.x))), -int32(math.Round(float64(to.y)))
}
