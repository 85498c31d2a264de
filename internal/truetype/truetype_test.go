package truetype

import (
	"bytes"
	"image"
	"testing"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

func bar(width int) Glyph {
	return Glyph{Contours: [][]image.Point{{{X: 10, Y: -20}, {X: 10, Y: 700}, {X: width, Y: 700}, {X: width, Y: -20}}}, Advance: width + 10}
}

var file = Collection([]Font{
	{Family: "First", Glyphs: map[string]Glyph{"a": bar(100)}},
	{Family: "Zweite ß", Glyphs: map[string]Glyph{" ": {Advance: 250}, "t": bar(200), "ſ": bar(300), "ſt": bar(400), "ſſ": bar(500), "ch": bar(600)}},
})

func TestAnotherParserFindsTheOutlines(t *testing.T) {
	collection, err := sfnt.ParseCollection(file)
	if err != nil {
		t.Fatal(err)
	}
	second, err := collection.Font(1)
	if err != nil {
		t.Fatal(err)
	}
	name, _ := second.Name(nil, sfnt.NameIDFamily)
	id, _ := second.GlyphIndex(nil, 'ſ')
	box, advance, err := second.GlyphBounds(nil, id, fixed.I(UnitsPerEm), 0)
	if err != nil || name != "Zweite ß" || box != fixed.R(10, -700, 300, 20) || advance != fixed.I(310) {
		t.Errorf("%s has a long s in %v that advances by %v: %v", name, box, advance, err)
	}
}

func TestAShaperTiesThePairs(t *testing.T) {
	faces, err := font.ParseTTC(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	text := harfbuzz.NewBuffer()
	text.AddRunes([]rune("ſſ ſtt"), 0, -1)
	text.GuessSegmentProperties()
	text.Shape(harfbuzz.NewFont(faces[1]), nil)
	want := []int32{510, 250, 410, 210}
	if len(text.Pos) != len(want) {
		t.Fatalf("%d glyphs", len(text.Pos))
	}
	for i, place := range text.Pos {
		if place.XAdvance != want[i] {
			t.Errorf("glyph %d advances by %d, not %d", i, place.XAdvance, want[i])
		}
	}
}
