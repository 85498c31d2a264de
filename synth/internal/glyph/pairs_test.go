package glyph

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-text/typesetting/language"

	"foxing/internal/testenv"
	"foxing/synth/fonts"
)

func load(tb testing.TB, specs ...string) (loaded []*Font) {
	tb.Helper()
	set, err := fonts.Open(specs)
	if err != nil {
		tb.Fatal(err)
	}
	for _, face := range set.Faces() {
		font, err := Load(face)
		if err != nil {
			tb.Fatal(err)
		}
		loaded = append(loaded, font)
	}
	return loaded
}

func TestPairsAgreeWithShapingWholeWords(t *testing.T) {
	words := strings.Fields("AVATAR Toy. office waffle fjord Yö T.V. 1/2 --- ``quoted'' ?` l·l ij")
	for _, name := range []string{"gutenberg/11-0.txt", "udhr/udhr_fra.txt", "udhr/udhr_vie.txt", "udhr/udhr_rus.txt", "udhr/udhr_ell_monotonic.txt"} {
		text, err := os.ReadFile(testenv.Data(t, "text/"+name))
		if err != nil {
			t.Fatal(err)
		}
		words = append(words, strings.Fields(string(text))...)
	}
	slices.Sort(words)
	words = slices.Compact(words)
	for _, font := range append(load(t), load(t, "DejaVu Sans", "Latin Modern Roman Caps")...) {
		shaper, paired := font.takeShaper(), 0
		for _, word := range words {
			got, width, size := font.ShapeWord(nil, word)
			if size == 0 {
				continue
			}
			paired++
			script := language.Latin
			for _, r := range word {
				if language.LookupScript(r).Strong() {
					script = language.LookupScript(r)
				}
			}
			want := shaper.shape(nil, word, script, false)
			same := slices.EqualFunc(got, want, func(a, b Glyph) bool { return a.ID == b.ID && a.At == b.At && a.X == b.X && a.Y == b.Y })
			for _, g := range want {
				width -= g.Advance
			}
			if !same || width != 0 {
				t.Errorf("%s sets %q as %v, but its shaper as %v", font.Face.Name, word, got, want)
			}
		}
		if paired < len(words)/2 {
			t.Errorf("%s sets only %d of %d words by pairs", font.Face.Name, paired, len(words))
		}
	}
}
