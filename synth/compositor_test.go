package synth_test

import (
	"bytes"
	"cmp"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"codeberg.org/go-fonts/latin-modern/lmroman10regular"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/fonts"
)

// set draws one paragraph on a fresh page.
func set(t *testing.T, family string, paragraph synth.Paragraph) (*page.Page, synth.Extent) {
	t.Helper()
	faces := must(fonts.Open([]string{family}))(t)
	paragraph.Face, paragraph.Size = faces.Faces()[0], cmp.Or(paragraph.Size, 20)
	paragraph.Left, paragraph.Right, paragraph.Top = 8, 8, 2
	p := new(page.Page)
	p.Reset(page.Side, page.Side)
	return p, must(synth.NewCompositor(faces).Set(p, paragraph))(t)
}

func width(t *testing.T, family, text string) int32 {
	t.Helper()
	p, _ := set(t, family, synth.Paragraph{Text: text})
	return p.Words[0].Box.X1 - p.Words[0].Box.X0
}

func TestKerningLigaturesAndJoining(t *testing.T) {
	const family, nonJoiner = "Latin Modern Roman", "\u200c"
	if kerned, apart := width(t, family, "AVAVAVAV"), width(t, family, "AAAAVVVV"); kerned > apart-10 {
		t.Errorf("kerned text is %d wide, and unkerned %d", kerned, apart)
	}
	if p, _ := set(t, family, synth.Paragraph{Text: "office"}); len(p.Words[0].Letters) != len("o_ce") {
		t.Errorf("office has the letters %v", p.Words[0].Letters)
	}
	if joined, apart := width(t, family, "ببببب"), width(t, family, strings.Repeat("ب"+nonJoiner, 5)); joined > apart*2/3 {
		t.Errorf("joined Arabic is %d wide, and unjoined %d", joined, apart)
	}
}

func TestJustifiedLinesReachBothMargins(t *testing.T) {
	needNoto(t)
	for _, phrase := range []string{"the brig came in on the tide ", "כל אדם זכאי לחיים ", "人人有权享有生命、自由和人身安全。"} {
		p, _ := set(t, "Liberation Serif", synth.Paragraph{Text: strings.Repeat(phrase, 8) + "end", Justify: true})
		for _, line := range p.Lines[:len(p.Lines)-1] {
			slack := int32(3)
			if strings.HasSuffix(line.Text, "。") || strings.HasSuffix(line.Text, "、") { // small in a wide space
				slack = 16
			}
			if box := page.Bounds(line.Polygon); box.X0 < 6 || box.X0 > 11 || box.X1 > 362 || box.X1 < 360-slack {
				t.Errorf("%q spans %v", line.Text, box)
			}
			if strings.HasPrefix(line.Text, "。") || strings.HasPrefix(line.Text, "、") {
				t.Errorf("%q begins with a stop", line.Text)
			}
		}
		if top := page.Bounds(p.Lines[0].Polygon).Y0; top != 2 {
			t.Errorf("the ink begins at row %d", top)
		}
	}
}

func TestThaiBreaksBetweenSyllables(t *testing.T) {
	needNoto(t)
	syllables := strings.Fields("ทุก คน มี สิท ธิ ที่ จะ เข้า ถึง บริ การ สา ธาร ณะ ใน ประ เทศ ของ ตน โดย เส มอ ภาค")
	for size := 13.0; size < 40; size++ {
		p, _ := set(t, "Liberation Serif", synth.Paragraph{Text: strings.Repeat(strings.Join(syllables, ""), 2), Size: size})
		for _, line := range p.Lines[1:] {
			if !slices.ContainsFunc(syllables, func(s string) bool { return strings.HasPrefix(line.Text, s) }) && !line.Cut {
				t.Errorf("at size %v a line begins %q", size, line.Text)
			}
		}
	}
}

func TestMixedDirections(t *testing.T) {
	for text, want := range map[string]string{
		"one אב גד two":       "one גד אב two",
		"אב one two גד":       "גד one two אב",
		"אב 12 34 גד":         "גד 34 12 אב",
		"one אב 12 גד 34 two": "one 34 גד 12 אב two",
	} {
		p, _ := set(t, "Liberation Serif", synth.Paragraph{Text: text})
		if p.Text() != text {
			t.Errorf("%q is labelled %q", text, p.Text())
		}
		slices.SortFunc(p.Words, func(a, b page.Word) int { return int(a.Box.X0 - b.Box.X0) })
		if got := page.JoinWords(p.Words); got != want {
			t.Errorf("from the left, %q shows %q; want %q", text, got, want)
		}
	}
	p, _ := set(t, "Liberation Serif", synth.Paragraph{Text: "one two אב גד"})
	if quads := p.Ink(nil, 0, len("one two אב")); len(quads) != 2 {
		t.Errorf("a range with a word in its midst has the ink %v", quads)
	}
}

func TestBoldIsDarkerWithOrWithoutABoldFace(t *testing.T) {
	for _, family := range []string{"Liberation Serif", "DejaVu Serif"} {
		regular, _ := set(t, family, synth.Paragraph{Text: "Sentence"})
		bold, _ := set(t, family, synth.Paragraph{Text: "Sentence", Bold: []synth.Span{{Start: 0, End: 8}}})
		_, light := inkOutside(regular)
		if _, heavy := inkOutside(bold); heavy < 1.2*light {
			t.Errorf("%s: bold has %.2f times the ink", family, heavy/light)
		}
	}
}

func TestAnyTextIsSetWithTrueLabels(t *testing.T) {
	faces := must(fonts.Open(nil))(t)
	compositor := synth.NewCompositor(faces)
	parts := []string{
		"brig", "office", "W", "j", ",", "-", "—", "(", "12", " ", " ", " ", "\n", "\u00a0", "é", "e\u0301", "\u0301", "Жук", "אב", "عربي", "٣",
		"क्षि", "ที่จะ", "人权。", "\u200b", "\u200f", "\u202e", "\x00", "\xff", "𝔄", "\U0010FFFD", strings.Repeat("m", 70),
	}
	testenv.Property(t, func(t *rapid.T) {
		between := func(low, high int, name string) int { return rapid.IntRange(low, high).Draw(t, name) }
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 60).Draw(t, "text"), "")
		paragraph := synth.Paragraph{
			Text: text, Bold: []synth.Span{{Start: between(0, 20, "bold"), End: between(0, 20, "regular")}}, Offset: 5,
			Face: faces.Faces()[between(0, len(faces.Faces())-1, "face")], Size: float64(between(8, 40, "size")),
			Left: between(0, 9, "left"), Right: between(0, 9, "right"), Top: between(0, 9, "top"),
			Justify: rapid.Bool().Draw(t, "justify"), WholeLines: rapid.Bool().Draw(t, "whole"),
		}
		var p page.Page
		p.Reset(between(4, 300, "width"), between(4, 300, "height"))
		measured, _ := compositor.Measure(p.Width, p.Height, paragraph)
		measured.Lines = append([]synth.Span{}, measured.Lines...)
		extent, err := compositor.Set(&p, paragraph)
		if _, missing := errors.AsType[*synth.MissingError](err); missing {
			if _, ink := inkOutside(&p); ink > 0 || len(p.Words)+len(p.Lines) > 0 {
				t.Fatal("a refused paragraph left a trace")
			}
			return
		}
		extent.Lines = append([]synth.Span{}, extent.Lines...)
		if err != nil || !reflect.DeepEqual(measured, extent) || paragraph.WholeLines && extent.Cut {
			t.Fatalf("measured %+v, set %+v, error %v", measured, extent, err)
		}
		checkBoxes(t, &p)
		lines, from := make([][]page.Word, len(p.Lines)), 0
		for _, word := range p.Words {
			start := int(word.Start) - paragraph.Offset
			if start < from || !strings.HasPrefix(text[start:extent.End], word.Text) {
				t.Fatalf("%+v is not in its place", word)
			}
			from, lines[word.Line] = start+len(word.Text), append(lines[word.Line], word)
			if quads := p.Ink(nil, int(word.Start), from+paragraph.Offset); !slices.Equal(quads, []page.Quad{word.Box.Quad()}) {
				t.Fatalf("%+v has the ink %v", word, quads)
			}
		}
		for i, line := range p.Lines {
			if line.Text != page.JoinWords(lines[i]) {
				t.Fatalf("line %q has the words %+v", line.Text, lines[i])
			}
		}
		if all := extent.End == len(text) && !slices.ContainsFunc(p.Lines, func(l page.Line) bool { return l.Cut }); all &&
			p.Width > 100 && strings.Count(p.Text(), "m") != strings.Count(text, "m") {
			t.Fatalf("%q lost letters", p.Text())
		}
	})
}

func TestADamagedFontIsReportedOrDrawsButNeverCrashes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 120 {
		data := bytes.Clone([][]byte{liberationserifregular.TTF, lmroman10regular.TTF}[trial%2])
		spoilt := data[random.IntN(len(data)):]
		for i := range min(len(spoilt), 1<<(trial%16)) {
			spoilt[i] = byte(random.Uint32())
		}
		path := writeText(t, "damaged.ttf", string(data))
		faces, err := fonts.Open([]string{path})
		if err == nil {
			var p page.Page
			p.Reset(page.Side, page.Side)
			_, err = synth.NewCompositor(faces).Set(&p, synth.Paragraph{Text: "The office of a quick brown fox, é 12.", Face: faces.Faces()[0], Size: 20})
			if err == nil && len(p.Words) == 0 {
				t.Errorf("trial %d drew nothing and said nothing", trial)
			}
		}
		if err != nil && !strings.Contains(err.Error(), path+" is not a usable font") {
			t.Errorf("trial %d: %v", trial, err)
		}
	}
}
