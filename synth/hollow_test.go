package synth_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"

	"foxing/page"
	"foxing/synth"
	"foxing/synth/fonts"
)

// spoiltFont writes DejaVu Sans with a blank, or a copy of its missing-glyph box, for a character.
func spoiltFont(t *testing.T, char rune, boxed bool) string {
	t.Helper()
	loader := must(opentype.NewLoader(bytes.NewReader(dejavusans.TTF)))(t)
	var tables []opentype.Table
	content := map[string][]byte{}
	for _, tag := range loader.Tables() {
		content[tag.String()] = must(loader.RawTable(tag))(t)
		tables = append(tables, opentype.Table{Tag: tag, Content: content[tag.String()]})
	}
	glyph := func(id font.GID) []byte {
		return content["glyf"][binary.BigEndian.Uint32(content["loca"][4*id:]):binary.BigEndian.Uint32(content["loca"][4*id+4:])]
	}
	id, _ := must(font.NewFont(loader))(t).NominalGlyph(char)
	switch own, box := glyph(id), glyph(0); {
	case !boxed:
		clear(own)
	case len(own) >= len(box):
		copy(own, box)
	default:
		copy(box, own)
	}
	return writeText(t, "spoilt.ttf", string(opentype.WriteTTF(tables)))
}

func TestBlanksAndBoxesCountAsMissing(t *testing.T) {
	needNoto(t)
	for char, lender := range map[rune]string{'g': "Liberation Serif Regular", 'ᚗ': "Noto Sans Ogham Regular"} {
		for _, boxed := range []bool{false, true} {
			faces := must(fonts.Open([]string{spoiltFont(t, char, boxed)}))(t)
			var p page.Page
			p.Reset(page.Side, page.Side)
			must(synth.NewCompositor(faces).Set(&p, synth.Paragraph{Text: string(char), Face: faces.Faces()[0], Size: 20}))(t)
			listed := slices.ContainsFunc(must(faces.Files([]rune{char}))(t), func(f fonts.File) bool { return f.Name == lender })
			if !slices.Equal(p.Fonts, []string{lender}) || !listed {
				t.Errorf("%c, boxed %v, is drawn in %v; its lender is listed: %v", char, boxed, p.Fonts, listed)
			}
		}
	}
}
