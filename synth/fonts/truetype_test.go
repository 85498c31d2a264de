package fonts

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
)

func TestOutlinesAgreeWithThoseOfGoText(t *testing.T) {
	faces := slices.Clone(builtIn().all)
	for _, face := range installedFaces() {
		if strings.Contains(face.path, "foxing") || strings.HasPrefix(face.Name, "Noto Serif De") || strings.HasPrefix(face.Name, "Noto Naskh") {
			faces = append(faces, face)
		}
	}
	compared := 0
	for _, face := range faces {
		parsed, err := face.Parse()
		if err != nil {
			t.Fatal(err)
		}
		if parsed.glyphs == nil {
			continue
		}
		var whole *font.Font
		if err := face.withTables(func(loader *opentype.Loader, _ int64) (err error) {
			whole, err = font.NewFont(loader)
			return err
		}); err != nil {
			t.Fatal(err)
		}
		theirs := font.NewFace(whole)
		for id := range uint16(len(parsed.glyphs.offsets)) { // and one that is absent
			want, wantOK := theirs.GlyphDataOutline(font.GID(id))
			extents, _ := theirs.GlyphExtents(font.GID(id))
			if got, ok := parsed.Outline(nil, nil, id); ok != wantOK || !slices.Equal(got, want.Segments) || parsed.Top(nil, id) != extents.YBearing {
				t.Fatalf("glyph %d of %s is %v, not %v", id, face.Name, got, want.Segments)
			}
			compared++
		}
	}
	if t.Log(compared, "glyphs"); compared < 10_000 {
		t.Error("too few")
	}
}
