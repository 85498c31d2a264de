package reading

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/layout"
	"foxing/page"
)

var latin = NewAlphabet("abcdefghilnorstuſT-,.12אבג")

// scoresOf gives each character two frames and a blank. In "{ce}", c is a little likelier than e.
func scoresOf(text string) Scores {
	s := Scores{Classes: latin.Size()}
	frame := func(chances map[Class]float64) {
		for class := range Class(s.Classes) {
			s.Values = append(s.Values, float32(math.Log(max(chances[class], 1e-6))))
		}
	}
	for letters := []rune(text); len(letters) > 0; letters = letters[1:] {
		chances := map[Class]float64{latin.Classes(string(letters[0]))[0]: 0.99}
		if letters[0] == '{' {
			chances = map[Class]float64{latin.classes[letters[1]]: 0.55, latin.classes[letters[2]]: 0.45}
			letters = letters[3:]
		}
		frame(chances)
		frame(chances)
		frame(map[Class]float64{Blank: 0.99})
	}
	return s
}

func spelt(letters []Letter) string {
	var text strings.Builder
	for _, letter := range letters {
		text.WriteRune(latin.Letter(letter.Class))
	}
	return text.String()
}

func TestAnyFramesThatTheTargetsAllowSpellTheMarks(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		var marks []Mark
		var want []Class
		at := float32(40) // room for a crowd to spread
		for range rapid.IntRange(1, 20).Draw(t, "letters") {
			at += rapid.Float32Range(0, 5).Draw(t, "step")
			marks = append(marks, Mark{Class(rapid.IntRange(2, 4).Draw(t, "class")), at})
			want = append(want, marks[len(marks)-1].Class)
		}
		targets := Targets{make([]Class, 200), make([]int32, 200)}
		targets.Set(marks)
		path := make([]Class, 200)
		for frame, length := range targets.Windows {
			if length > 0 {
				first := rapid.IntRange(0, int(length)-1).Draw(t, "first")
				end := rapid.IntRange(first+1, int(length)).Draw(t, "end")
				copy(path[frame+first:frame+end], targets.Classes[frame+first:])
			}
		}
		if got := slices.DeleteFunc(slices.Compact(path), func(c Class) bool { return c == Blank }); !slices.Equal(got, want) {
			t.Fatalf("the frames spell %v, not %v", got, want)
		}
	})
}

func TestMarksOutsideTheRowAreLeftOut(t *testing.T) {
	targets := Targets{make([]Class, 8), make([]int32, 8)}
	targets.Set([]Mark{{3, -9}, {4, 4.5}, {5, 20}})
	if want := []Class{0, 0, 0, 4, 4, 4, 0, 0}; !slices.Equal(targets.Classes, want) {
		t.Errorf("got %v, want %v", targets.Classes, want)
	}
}

func TestTheLanguageSettlesDoubtsAndLeavesTheRest(t *testing.T) {
	language := testenv.Must(NewLanguage([]byte("\ufeffthe\t900\r\nhouse\t50\r\nhouses\t9\r\n\r\nCastle\r\n")))
	for _, c := range [][2][]string{
		{{"th{ce} houſ{ce}"}, {"the houſe"}},
		{{"{ec}astle"}, {"castle"}},
		{{"Thc dgrn"}, {"Thc dgrn"}},
		{{"hou-", "s{ce}s"}, {"hou-", "ses"}},
	} {
		decoder := Decoder{Alphabet: latin, Language: language}
		for i, line := range c[0] {
			if got := spelt(decoder.Letters(scoresOf(line))); got != c[1][i] {
				t.Errorf("%q was read as %q, not %q", line, got, c[1][i])
			}
		}
	}
	if got := spelt(scoresOf("th{ce}").Likeliest()); got != "thc" {
		t.Errorf("without a language got %q", got)
	}
	_, err := NewLanguage([]byte("the\t9\nhouse\tmany\n"))
	testenv.WantError(t, err, "line 2", "many")
}

func TestAVocabularyHasWholeWordsOnly(t *testing.T) {
	v := Vocabulary{}
	v.Add([]Word{{Text: "ning"}, {Text: "Houſe,"}, {Text: "hou-"}, {Text: "ses"}, {Text: "HOUSE"}, {Text: "cu", Cut: true}, {Text: "l’an"}})
	if got, want := string(v.Text()), "an\t1\nhouse\t2\nl\t1\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAListOfWordsMayHaveAnyLineEnds(t *testing.T) {
	if v, err := ParseVocabulary([]byte("a\t3\rb\t2\r\nc\t1\n")); err != nil || string(v.Text()) != "a\t3\nb\t2\nc\t1\n" {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestNumbersKeepTheirOrderInAHebrewLine(t *testing.T) {
	letters, rightToLeft := inReadingOrder(scoresOf("אב 12 גבא").Likeliest(), latin)
	if got, want := spelt(letters), "אבג 12 בא"; got != want || !rightToLeft {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAKnownTextIsAlignedWithItsLine(t *testing.T) {
	scores := scoresOf("the ſun ſets")
	truths, agreed := scores.Align(" the  sum sets\n", latin)
	for i, truth := range truths {
		if int(truth.Middle)/3 != i {
			t.Errorf("%q, letter %d, is at frame %g", truth.Text, i, truth.Middle)
		}
	}
	if len(truths) != 12 || truths[6].Text != "m" || agreed != 1 {
		t.Errorf("got %v, agreeing in %g", truths, agreed)
	}
	if _, agreed := scores.Align("cold air", latin); agreed > 0.3 {
		t.Errorf("another line's text agrees in %g", agreed)
	}
	if truths, _ := scores.Align(strings.Repeat("a", 30), latin); truths != nil {
		t.Errorf("a text too long for the line was aligned")
	}
}

// comb draws a line of stems, every fourth with an ascender, that drops by a slope.
func comb(band int, slope float64, ink, paper uint8) page.Image {
	im := page.NewImage(60*band, 5*band, 1)
	im.Fill(paper)
	for x := band; x < 59*band; x++ {
		foot := 2*band + band/2 + int(slope*float64(x-30*band))
		top := foot - band
		if x/(band/2)%4 == 0 {
			top -= band / 2
		}
		for y := top; y < foot && x%(band/2) < band/4; y++ {
			im.Row(y)[x] = ink
		}
	}
	return im
}

func TestAStripIsTheSameAtAnySizeSlopeAndContrast(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		paper := rapid.IntRange(120, 255).Draw(t, "paper")
		band := rapid.IntRange(12, 40).Draw(t, "band")
		im := comb(band, rapid.Float64Range(-0.01, 0.01).Draw(t, "slope"), uint8(rapid.IntRange(0, paper-20).Draw(t, "ink")), uint8(paper))
		top, foot := int32(band/2), int32(3*band+band/2)
		corners := page.Box{X1: int32(im.Width), Y0: top, Y1: foot}.Quad()
		strip, ok := new(Cutter).Cut(im, page.Line{Polygon: corners[:], Baseline: corners[:2]}, Slip{})
		if !ok {
			t.Fatalf("no strip")
		}
		for slab := range 4 {
			first, end := findBand(inkByRow(strip.Image, slab, 4), usualDensity)
			if math.Abs(float64(end-baseline)) > 2 || math.Abs(float64(end-first-bandHeight)) > 2 {
				t.Fatalf("in quarter %d the band is rows %d to %d", slab, first, end)
			}
		}
	})
}

func TestABlankLineHasNoStrip(t *testing.T) {
	im := comb(20, 0, 250, 255)
	corners := im.Bounds().Quad()
	if _, ok := new(Cutter).Cut(im, page.Line{Polygon: corners[:], Baseline: corners[:2]}, Slip{}); ok {
		t.Error("paper with a faint pattern gave a strip")
	}
}

func TestACommaJoinsItsWord(t *testing.T) {
	im := comb(20, 0, 0, 255)
	corners := im.Bounds().Quad()
	strip, _ := new(Cutter).Cut(im, page.Line{Polygon: corners[:], Baseline: corners[:2]}, Slip{})
	var line layout.Line
	strip.Transcribe(&line, scoresOf(" no , sir .12").Likeliest(), latin)
	if want := "no, sir .12"; line.Text != want {
		t.Errorf("got %q, want %q", line.Text, want)
	}
}

func FuzzLanguage(f *testing.F) {
	f.Add([]byte("the\t900\nhouse\n"))
	f.Fuzz(func(t *testing.T, words []byte) {
		if language, err := NewLanguage(words); err == nil {
			decoder := Decoder{Alphabet: latin, Language: language}
			if got := spelt(decoder.Letters(scoresOf("a"))); !strings.Contains(got, "a") {
				t.Errorf("a clear a was read as %q", got)
			}
		}
	})
}
