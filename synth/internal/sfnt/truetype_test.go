package sfnt_test

import (
	"slices"
	"testing"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"

	"foxing/synth/fonts"
	"foxing/synth/internal/sfnt"
)

func TestOutlinesAgreeWithThoseOfGoText(t *testing.T) {
	set, err := fonts.Open([]string{"Liberation Serif", "Liberation Sans", "DejaVu Serif", "DejaVu Sans"},
		"IM FELL English", "Libre Caslon Text", "UnifrakturMaguntia", "Noto Serif Devanagari", "Noto Naskh Arabic")
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for _, face := range set.Faces() {
		parsed, err := sfnt.Parse(face)
		if err != nil {
			t.Fatal(err)
		}
		var whole *font.Font
		if err := face.WithTables(func(loader *opentype.Loader, _ int64) (err error) {
			whole, err = font.NewFont(loader)
			return err
		}); err != nil {
			t.Fatal(err)
		}
		theirs, ours := font.NewFace(whole), font.NewFace(parsed.Font)
		for id := range uint16(parsed.Glyphs + 1) { // and one that is absent
			want, wantOK := theirs.GlyphDataOutline(font.GID(id))
			extents, _ := theirs.GlyphExtents(font.GID(id))
			if got, ok := parsed.Outline(nil, ours, id); ok != wantOK || !slices.Equal(got, want.Segments) || parsed.Top(ours, id) != extents.YBearing {
				t.Fatalf("glyph %d of %s is %v, not %v", id, face.Name, got, want.Segments)
			}
			compared++
		}
	}
	if t.Log(compared, "glyphs"); compared < 10_000 {
		t.Error("too few")
	}
}
