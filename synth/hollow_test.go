package synth_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"

	"foxing/page"
	"foxing/synth"
	"foxing/synth/fonts"
)

// editedFont writes DejaVu Sans with changes to its tables.
func editedFont(t *testing.T, edit func(content map[string][]byte)) string {
	t.Helper()
	loader := must(opentype.NewLoader(bytes.NewReader(dejavusans.TTF)))(t)
	var tables []opentype.Table
	content := map[string][]byte{}
	for _, tag := range loader.Tables() {
		content[tag.String()] = must(loader.RawTable(tag))(t)
		tables = append(tables, opentype.Table{Tag: tag, Content: content[tag.String()]})
	}
	edit(content)
	return writeText(t, "edited.ttf", string(opentype.WriteTTF(tables)))
}

// spoiltFont has a blank, or a copy of its missing-glyph box, for a character.
func spoiltFont(t *testing.T, char rune, boxed bool) string {
	t.Helper()
	id, _ := must(font.ParseTTF(bytes.NewReader(dejavusans.TTF)))(t).NominalGlyph(char)
	return editedFont(t, func(content map[string][]byte) {
		start := func(id font.GID) uint32 { return binary.BigEndian.Uint32(content["loca"][4*id:]) }
		switch own, box := content["glyf"][start(id):start(id+1)], content["glyf"][:start(1)]; {
		case !boxed:
			clear(own)
		case len(own) >= len(box):
			copy(own, box)
		default:
			copy(box, own)
		}
	})
}

func TestAFontThatStatesNoHeightsHasTheUsualLeading(t *testing.T) {
	path := editedFont(t, func(content map[string][]byte) { clear(content["hhea"][4:10]) })
	p, _ := set(t, path, synth.Paragraph{Text: strings.Repeat("some more ", 9), Size: 20})
	if step := p.Lines[1].Baseline[0].Y - p.Lines[0].Baseline[0].Y; step < 18 || step > 24 {
		t.Errorf("the lines are %v apart", step)
	}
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
