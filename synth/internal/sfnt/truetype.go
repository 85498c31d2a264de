package sfnt

import (
	"cmp"
	"slices"
	"sync"
	"weak"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
)

var glyfTag = opentype.MustNewTag("glyf")

// glyphTable decodes TrueType outlines one at a time, to the same points as go-text. With
// hundreds of fonts, that makes pages nearly twice as fast as having it decode them all.
type glyphTable struct {
	face    Face
	offsets []uint32
	metrics tables.Hmtx

	// Glyphs are asked for in a burst when a face is first used, and seldom after. So the table's
	// bytes last only until the next garbage collection, unless they would be slow to read again.
	mutex sync.Mutex
	raw   weak.Pointer[[]byte]
	kept  *[]byte
}

const keptFrom = 2 << 20 // bytes: a CJK font

func newGlyphTable(face Face, loader *opentype.Loader) (*glyphTable, error) {
	raw := func(tag string) []byte {
		table, _ := loader.RawTable(opentype.MustNewTag(tag)) // the parser reports an empty one
		return table
	}
	head, _, headErr := tables.ParseHead(raw("head"))
	maxp, _, maxpErr := tables.ParseMaxp(raw("maxp"))
	hhea, _, hheaErr := tables.ParseHhea(raw("hhea"))
	count, long := int(maxp.NumGlyphs), int(hhea.NumOfLongMetrics)
	offsets, locaErr := tables.ParseLoca(raw("loca"), count, head.IndexToLocFormat == 1)
	metrics, _, hmtxErr := tables.ParseHmtx(raw("hmtx"), long, count-long)
	return &glyphTable{face: face, offsets: offsets, metrics: metrics}, cmp.Or(headErr, maxpErr, hheaErr, locaErr, hmtxErr)
}

func (t *glyphTable) bytes() int64 {
	const perGlyph = 8
	size := int64(perGlyph * len(t.offsets))
	if table := int64(t.offsets[len(t.offsets)-1]); table >= keptFrom {
		size += table
	}
	return size
}

// table returns nil if the file can no longer be read.
func (t *glyphTable) table() []byte {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	raw := t.raw.Value()
	if raw == nil {
		raw = new([]byte)
		err := t.face.WithTables(func(loader *opentype.Loader, _ int64) (err error) {
			*raw, err = loader.RawTable(glyfTag)
			return err
		})
		if err != nil {
			return nil
		}
		t.raw = weak.Make(raw)
		if len(*raw) >= keptFrom {
			t.kept = raw
		}
	}
	return *raw
}

func (t *glyphTable) glyph(table []byte, id uint16) (glyph tables.Glyph, ok bool) {
	defer func() { _ = recover() }() // offsets and counts that contradict each other
	start, end := t.offsets[id], t.offsets[int(id)+1]
	if start == end {
		return glyph, true
	}
	glyph, _, err := tables.ParseGlyph(slices.Clip(table)[start:end])
	return glyph, err == nil
}

// A knot is a point of a contour: on the curve, or the control point of a parabola.
type knot struct {
	font.SegmentPoint
	onCurve, last bool
}

func (t *glyphTable) outline(segments []font.Segment, id uint16) ([]font.Segment, bool) {
	parts := 256 // far more than any real glyph is made of, and an end to one that holds itself
	var room [256]knot
	knots, origin, ok := t.knots(room[:0], t.table(), id, &parts)
	start := 0
	for i := range knots {
		knots[i].X -= origin
		if ok && knots[i].last {
			segments, start = appendContour(segments, knots[start:i+1]), i+1
		}
	}
	return segments, ok
}

// knots appends a glyph's points, and returns where among them its side bearing puts the origin.
func (t *glyphTable) knots(knots []knot, table []byte, id uint16, parts *int) (_ []knot, origin float32, ok bool) {
	glyph, ok := t.glyph(table, id)
	*parts--
	if !ok || *parts < 0 {
		return knots, 0, false
	}
	first := len(knots)
	origin = float32(glyph.XMin - t.metrics.SideBearing(id))
	switch data := glyph.Data.(type) {
	case tables.SimpleGlyph:
		for _, p := range data.Points {
			knots = append(knots, knot{font.SegmentPoint{X: float32(p.X), Y: float32(p.Y)}, p.Flag&1 != 0, false})
		}
		for _, end := range data.EndPtsOfContours {
			if int(end) < len(data.Points) {
				knots[first+int(end)].last = true
			}
		}
	case tables.CompositeGlyph:
		for _, part := range data.Glyphs {
			before := len(knots)
			var own float32
			knots, own, ok = t.knots(knots, table, part.GlyphIndex, parts)
			if !ok {
				return knots, 0, false
			}
			place(knots[before:], knots[first:before], part)
			if part.HasUseMyMetrics() {
				origin = own
			}
		}
	}
	return knots, origin, true
}

// place scales a part of a glyph, and moves it by an offset or onto a point of the earlier parts.
func place(knots, earlier []knot, part tables.CompositeGlyphPart) {
	scale := func(p font.SegmentPoint) font.SegmentPoint {
		m := part.Scale // the conversions stop arm64 from fusing operations, which would round differently
		return font.SegmentPoint{X: float32(p.X*m[0]) + float32(p.Y*m[2]), Y: float32(p.X*m[1]) + float32(p.Y*m[3])}
	}
	var by font.SegmentPoint
	if !part.IsAnchored() {
		x, y := part.ArgsAsTranslation()
		by.Move(float32(x), float32(y))
		if part.IsScaledOffsets() {
			by = scale(by)
		}
	} else if to, from := part.ArgsAsIndices(); to < len(earlier) && from < len(knots) {
		own := scale(knots[from].SegmentPoint)
		by.Move(earlier[to].X-own.X, earlier[to].Y-own.Y)
	}
	for i := range knots {
		knots[i].SegmentPoint = scale(knots[i].SegmentPoint)
		knots[i].Move(by.X, by.Y)
	}
}

// appendContour adds a closed contour. Between two control points the curve passes through their middle.
func appendContour(segments []font.Segment, knots []knot) []font.Segment {
	if len(knots) == 1 && !knots[0].onCurve {
		return segments
	}
	end := func(i int) font.SegmentPoint {
		this, next := knots[i%len(knots)], knots[(i+1)%len(knots)]
		switch {
		case this.onCurve:
			return this.SegmentPoint
		case next.onCurve:
			return next.SegmentPoint
		}
		return font.SegmentPoint{X: (this.X + next.X) / 2, Y: (this.Y + next.Y) / 2}
	}
	segments = append(segments, font.Segment{Op: opentype.SegmentOpMoveTo, Args: [3]font.SegmentPoint{end(0)}})
	for i := 1; i <= len(knots); i++ {
		if this := knots[i%len(knots)]; !this.onCurve {
			segments = append(segments, font.Segment{Op: opentype.SegmentOpQuadTo, Args: [3]font.SegmentPoint{this.SegmentPoint, end(i)}})
		} else if knots[i-1].onCurve {
			segments = append(segments, font.Segment{Op: opentype.SegmentOpLineTo, Args: [3]font.SegmentPoint{this.SegmentPoint}})
		}
	}
	return segments
}
