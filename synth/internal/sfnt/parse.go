// Package sfnt opens TrueType and OpenType fonts for shaping and drawing, and knows which
// characters need a glyph.
package sfnt

import (
	"bytes"
	"math"
	"runtime"
	"slices"
	"sync"
	"unicode"
	"weak"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
)

// Parsed is a face that is ready to be shaped and drawn. It is safe for concurrent use.
type Parsed struct {
	*font.Font
	Bytes  int64 // an estimate of its memory
	Glyphs int   // how many it has

	glyphs  *glyphTable    // nil where Font has the outlines
	box     []font.Segment // that stands for a missing glyph
	boxRead sync.Once
}

// unshaped are the large tables of a TrueType font that shaping never reads: outlines, their
// variations and hints, and names.
var unshaped = []string{"glyf", "loca", "gvar", "fpgm", "prep", "cvt ", "hdmx", "VDMX", "LTSH", "post", "name", "DSIG"}

// A Face lends its tables, and the size of its file, to a function. Errors name the file.
type Face interface {
	WithTables(use func(loader *opentype.Loader, size int64) error) error
}

// inUse maps a Face to a weak pointer to its Parsed.
var inUse sync.Map

// Parse reads a face, unless an earlier result is still in use.
func Parse(face Face) (*Parsed, error) {
	if known, ok := inUse.Load(face); ok {
		if parsed := known.(weak.Pointer[Parsed]).Value(); parsed != nil {
			return parsed, nil
		}
	}
	parsed, err := parse(face)
	if err != nil {
		return nil, err
	}
	entry := weak.Make(parsed)
	inUse.Store(face, entry)
	runtime.AddCleanup(parsed, func(face Face) { inUse.CompareAndDelete(face, entry) }, face)
	return parsed, nil
}

// go-text decodes every TrueType outline as it opens a font, which takes most of the time and the
// memory, although a page needs some sixty of thousands. So it is given the font without them.
func parse(face Face) (parsed *Parsed, err error) {
	parsed = new(Parsed)
	err = face.WithTables(func(loader *opentype.Loader, size int64) (err error) {
		raw, _ := loader.RawTable(opentype.MustNewTag("maxp")) // go-text reports its faults below
		maxp, _, _ := tables.ParseMaxp(raw)
		parsed.Glyphs = int(maxp.NumGlyphs)
		// Without rules for placing marks, the shaper goes by their outlines.
		if !loader.HasTable(glyfTag) || !loader.HasTable(opentype.MustNewTag("GPOS")) && hasMarks(loader) {
			const perByte = 3 // PostScript outlines stay as they are in the file
			parsed.Bytes = size + size/4
			if loader.HasTable(glyfTag) {
				parsed.Bytes = size * perByte
			}
			parsed.Font, err = font.NewFont(loader)
			return err
		}
		var kept []opentype.Table
		for _, tag := range loader.Tables() {
			if !slices.Contains(unshaped, tag.String()) {
				content, err := loader.RawTable(tag)
				if err != nil {
					return err
				}
				const perByte = 3 // as rules take once they are parsed
				kept, parsed.Bytes = append(kept, opentype.Table{Tag: tag, Content: content}), parsed.Bytes+perByte*int64(len(content))
			}
		}
		if parsed.glyphs, err = newGlyphTable(face, loader); err != nil {
			return err
		}
		parsed.Bytes += parsed.glyphs.bytes()
		slim, err := opentype.NewLoader(bytes.NewReader(opentype.WriteTTF(kept)))
		if err != nil {
			return err
		}
		parsed.Font, err = font.NewFont(slim)
		return err
	})
	return parsed, err
}

// Cmap reads only what is needed to tell which characters a font has.
func Cmap(loader *opentype.Loader) (font.Cmap, error) {
	raw, err := loader.RawTable(opentype.MustNewTag("cmap"))
	if err != nil {
		return nil, err
	}
	table, _, err := tables.ParseCmap(raw)
	if err != nil {
		return nil, err
	}
	raw, _ = loader.RawTable(opentype.MustNewTag("OS/2")) // optional
	os2, _, _ := tables.ParseOs2(raw)
	cmap, _, err := font.ProcessCmap(table, os2.FontPage())
	return cmap, err
}

func hasMarks(loader *opentype.Loader) bool {
	cmap, err := Cmap(loader)
	if err != nil {
		return false
	}
	for chars := cmap.Iter(); chars.Next(); {
		if r, _ := chars.Char(); unicode.IsMark(r) {
			return true
		}
	}
	return false
}

// Outline appends a glyph's contours, unless it is absent or damaged. Face must be of this font,
// and in no other goroutine's use.
func (p *Parsed) Outline(segments []font.Segment, face *font.Face, id uint16) (_ []font.Segment, ok bool) {
	if p.glyphs != nil {
		return p.glyphs.outline(segments, id)
	}
	outline, ok := face.GlyphDataOutline(font.GID(id))
	return append(segments, outline.Segments...), ok
}

// Draws reports whether the font has a true glyph for a character. Some map characters to a blank,
// or to a copy of the box that stands for a missing one. Damage is left for the drawing to report.
func (p *Parsed) Draws(face *font.Face, r rune) bool {
	id, ok := p.NominalGlyph(r)
	if !ok || id == 0 || id > math.MaxUint16 {
		return false
	}
	p.boxRead.Do(func() { p.box, _ = p.Outline(nil, face, 0) })
	var room [128]font.Segment
	outline, sound := p.Outline(room[:0], face, uint16(id))
	return !sound || len(outline) > 1 && !sameShape(outline, p.box)
}

// sameShape reports whether two outlines differ at most in where they lie.
func sameShape(a, b []font.Segment) bool {
	return slices.EqualFunc(a, b, func(one, other font.Segment) bool {
		from, to := a[0].Args[0], b[0].Args[0]
		return slices.EqualFunc(one.ArgsSlice(), other.ArgsSlice(), func(p, q font.SegmentPoint) bool {
			return p.X-from.X == q.X-to.X && p.Y-from.Y == q.Y-to.Y
		})
	})
}

// Top returns how far above the baseline the font says that a glyph reaches, or 0.
func (p *Parsed) Top(face *font.Face, id uint16) float32 {
	if p.glyphs != nil {
		glyph, _ := p.glyphs.glyph(p.glyphs.table(), id)
		return float32(glyph.YMax)
	}
	extents, _ := face.GlyphExtents(font.GID(id))
	return extents.YBearing
}
