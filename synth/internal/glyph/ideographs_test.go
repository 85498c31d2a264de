package glyph

import (
	"os"
	"slices"
	"testing"

	"github.com/go-text/typesetting/language"
	"pgregory.net/rapid"

	"foxing/internal/testenv"
)

func TestCharactersAloneAgreeWithShapingWholePhrases(t *testing.T) {
	const file = "/usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc"
	_, err := os.Stat(file)
	testenv.Need(t, err == nil, "fonts-noto-cjk")
	font := load(t, file)[0]
	shaper, alone, refused := font.takeShaper(), 0, 0
	phrases := rapid.StringOfN(rapid.RuneFrom([]rune("人权宣言一国,;.()1，。、「」《》—ァアトのくし")), 1, 6, -1)
	testenv.Property(t, func(t *rapid.T) {
		for range 20 {
			phrase := phrases.Draw(t, "phrase")
			script := rapid.SampledFrom([]language.Script{language.Han, language.Katakana}).Draw(t, "script")
			got, _, ok := font.ShapeAlone(nil, phrase, script)
			if !ok {
				refused++
				continue
			}
			if want := shaper.shape(nil, phrase, script, false); !slices.Equal(got, want) {
				t.Fatalf("%q is set as %v, but by the shaper as %v", phrase, got, want)
			}
			alone++
		}
	})
	if refused == 0 || alone < refused {
		t.Errorf("%d phrases were set a character at a time, and %d were not", alone, refused)
	}
}
