package synth_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"foxing/internal/settings"
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/fonts"
)

// firstPage sets a sentence, over and over.
func firstPage(t *testing.T, recipe, sentence string) (p page.Page) {
	text := corpusOf(t, writeText(t, "text.txt", strings.Repeat(sentence+" ", 30)))
	fill(t, sourceOf(t, styled(t, "size: [20, 20]\n"+recipe), text).NewTypesetter(), &p, 0)
	return p
}

func TestConventionsChangeLabelsAndNoPixel(t *testing.T) {
	_, err := fonts.Open([]string{"UnifrakturMaguntia"})
	testenv.Need(t, err == nil, "the faces of `make fonts`")
	var printed page.Page
	for _, test := range []struct{ labels, want, hyphen string }{
		{"", "Das ſcho\u0364ne Reichs⸗Café", "⸗"},
		{"convention: umlauts", "ſchöne", "⸗"},
		{"convention: long-s", "ſchöne", "-"},
		{"convention: modern, hyphen: ¬", "schöne", "¬"},
		{"convention: modern, table: {ſch: sh, é: ee}", "shöne", "-"},
	} {
		p := firstPage(t, "fonts: [UnifrakturMaguntia]\nroman_fonts: [STIX Two Text Regular]\n"+
			"period: {language: de, hyphenation: 1, long_s: 1, double_hyphen: 1, small_e: 1, roman: 0.000001, labels: {"+test.labels+"}}",
			"Das schöne Hotel-Zimmer des Präsidenten im Café ist deshalb ausgebrannt.")
		if test.labels == "" {
			printed, test.want = p, "ſcho\u0364ne"
			if !slices.Contains(p.Fonts, "STIX Two Text Regular") || !strings.Contains(p.Text(), "Hotel⸗") || strings.Contains(p.Text(), "auſ") {
				t.Errorf("in %v: %s", p.Fonts, p.Text())
			}
		}
		if !bytes.Equal(p.Pix, printed.Pix) || !strings.Contains(p.Text(), test.want) || !strings.Contains(p.Text(), test.hyphen+"\n") {
			t.Errorf("%s: %s", test.labels, p.Text())
		}
		spelt := make([]string, len(p.Words))
		for _, letter := range p.AppendLetters(nil) {
			spelt[letter.Word] += letter.Text
		}
		if strings.Join(spelt, " ") != page.JoinWords(p.Words) {
			t.Errorf("%s: the letters spell %q", test.labels, spelt)
		}
	}
}

func TestGutenbergsMarksArePrintedAsAPrinterWould(t *testing.T) {
	p := firstPage(t, "fonts: [STIX Two Text Regular]\nperiod: {copy: {printers_marks: 1}}", `"It's _not_"--and the 'end'.`)
	if text := strings.ReplaceAll(p.Text(), "\n", " "); !strings.Contains(text, "“It’s not”—and the ‘end’.") || !slices.Contains(p.Fonts, "STIX Two Text Italic") {
		t.Errorf("in %v: %s", p.Fonts, text)
	}
}

func TestTheUsersPatternsPartWords(t *testing.T) {
	p := firstPage(t, "period: {hyphenation: 1, patterns: "+writeText(t, "own.tex", `\patterns{.ab 1q}`)+"}", "abaqabaqabaqaba abaqabaqaba")
	if text := p.Text(); !strings.Contains(text, "-\nq") || strings.Count(text, "-\nq") != strings.Count(text, "-\n") {
		t.Error(text)
	}
}

func TestFeaturesAndCutsChangeTheType(t *testing.T) {
	word := func(recipe string) page.Word {
		return firstPage(t, recipe, "office").Words[1]
	}
	const face = "Latin Modern Roman Regular"
	plain := word("fonts: [" + face + "]")
	if apart := word("features: [-liga]\nfonts: [" + face + "]"); len(plain.Letters) != 4 || len(apart.Letters) != 6 {
		t.Errorf("%d letters with ligatures, and %d without", len(plain.Letters), len(apart.Letters))
	}
	width, height := plain.Box.X1-plain.Box.X0, plain.Box.Y1-plain.Box.Y0
	cut := word("fonts: [Cut]\ncuts: [{name: Cut, from: " + face + ", width: 0.5, extenders: 0.4}]").Box
	if across := 2*(cut.X1-cut.X0) - width; across < -3 || across > 3 || cut.Y1-cut.Y0 > height-2 {
		t.Errorf("the cut takes %v, and its source %v", cut, plain.Box)
	}
	ink := func(weight string) float64 {
		p := firstPage(t, "fonts: [Cut]\ncuts: [{name: Cut, from: "+face+", weight: "+weight+"}]", "office")
		_, total := inkOutside(&p)
		return total
	}
	if thin, usual, fat := ink("-0.02"), ink("0"), ink("0.05"); thin > 0.9*usual || fat < 1.3*usual {
		t.Errorf("the weights have %.0f, %.0f and %.0f of ink", thin, usual, fat)
	}
}

func TestMistakesInTheNewsroomAreNamed(t *testing.T) {
	for recipe, want := range map[string]string{
		"period: {language: German}":                                    "such as en, de or fr",
		"period: {labels: {convention: modren}}":                        `did you mean "modern"`,
		"period: {labels: {table: {ſ: ''}}}":                            "neither may be empty",
		"cuts: [{name: A, from: B, features: [ligatures]}]":             "no OpenType feature",
		"period: {}\ncolumns: {width: 9, gutter: 1, titles: ['{dat}']}": `did you mean "date"`,
	} {
		style := synth.DefaultStyle()
		testenv.WantError(t, settings.Decode("test", []byte(recipe), &style), want)
	}
}
