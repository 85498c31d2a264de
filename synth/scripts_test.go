package synth_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"foxing/internal/pixel"
	"foxing/internal/proofread"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

func TestPagesInAnyLanguageKeepWordsApartAndInOrder(t *testing.T) {
	proofread.EachLanguage(t, func(t *testing.T, language proofread.Language) {
		text := must(corpus.Open(t.Context(), []string{language.Path}, corpus.Options{}))(t)
		order := proofread.Order{RightToLeft: language.RightToLeft}
		for _, name := range []string{"newsprint", "phd"} {
			style := must(must(recipe.Load(name))(t).AtSeverity(0))(t).Typesetting
			typesetter := must(synth.NewSource(text, must(style.OpenFonts(nil))(t), style))(t).NewTypesetter()
			var p page.Page
			for index := range int64(16) {
				fill(t, typesetter, &p, index)
				proofread.CheckApart(t, &p)
				order.Add(t, &p)
			}
		}
		order.Check(t)
	})
}

func TestStripsInAnyLanguageAreWholeAndInOrder(t *testing.T) {
	proofread.EachLanguage(t, func(t *testing.T, language proofread.Language) {
		random, order := rand.New(rand.NewPCG(1, 2)), proofread.Order{RightToLeft: language.RightToLeft}
		for _, name := range []string{"pixel", "ptp"} {
			style := must(recipe.Load(name))(t).Strip
			set := must(style.OpenFonts(nil))(t)
			compositor := synth.NewCompositor(set)
			for _, paragraph := range language.Paragraphs {
				var p page.Page
				p.Reset(16*(16+random.IntN(200)), page.PatchSide)
				columns := slices.Clone(p.Pix)
				must(compositor.FitLine(synth.Line{
					Text: paragraph, Face: set.Faces()[0], Em: style.Em, Left: style.Margin, Right: p.Width, RightEdge: p.Width,
				}))(t)
				must(compositor.DrawLine(columns, style.Baseline))(t)
				if whole, drawn := compositor.LabelLine(&p); drawn != whole {
					t.Errorf("%s draws %d of the %d ink of %q", name, drawn, whole, p.Text())
				}
				pixel.Transpose(p.Pix, columns, p.Height, p.Width)
				proofread.CheckApart(t, &p)
				order.Add(t, &p)
			}
		}
		order.Check(t)
	})
}

// pages returns some pages of a text that is repeated to fill them.
func pages(t *testing.T, style, text string, count int) []page.Page {
	t.Helper()
	path := writeText(t, "text.txt", strings.Repeat(strings.Repeat(text+" ", 1+300/len([]rune(text)))+"\n", 6))
	typesetter := newSource(t, styled(t, style), []string{"Liberation Serif Regular"}, path).NewTypesetter()
	filled := make([]page.Page, count)
	for i := range filled {
		fill(t, typesetter, &filled[i], int64(i))
	}
	return filled
}

func TestLetterspacingPartsLettersInEitherDirection(t *testing.T) {
	for _, text := range []string{"editor", "העיתון", "בְּרֵאשִׁית"} {
		plain, _ := set(t, "Liberation Serif", synth.Paragraph{Text: text})
		spaced, _ := set(t, "Liberation Serif", synth.Paragraph{Text: text, Letterspaced: []synth.Span{{End: len(text)}}})
		step := func(p *page.Page, i int) int32 {
			letters := p.Words[0].Letters
			return max(letters[i].Ink.X0-letters[i-1].Ink.X0, letters[i-1].Ink.X0-letters[i].Ink.X0)
		}
		for i := 1; i < len(plain.Words[0].Letters); i++ {
			if step(spaced, i) <= step(plain, i) {
				t.Errorf("letter %d of %s follows after %d pixels, and unspaced after %d", i, text, step(spaced, i), step(plain, i))
			}
		}
		if box := spaced.Words[0].Box; box.X0 < 8 || box.X1 > page.Side-8 {
			t.Errorf("%s is at %v, in a margin", text, box)
		}
	}
}

func TestMarksStandOnTheirLettersAndWordsKeepTheirFaces(t *testing.T) {
	for _, family := range []string{"Liberation Serif", "STIX Two Text", "STIX Two Text Italic", "Latin Modern Roman", "DejaVu Serif"} {
		for marked, above := range map[string]bool{
			"u\u0364": true, "u\u0366": true, "u\u035b": true, "u\u0304\u0364": true, "u\u0483": true, "ȕ": true, "u\u0359": false, "ṷ": false,
		} {
			bare, _ := set(t, family, synth.Paragraph{Text: "nun", Size: 40, Baseline: 60})
			p, _ := set(t, family, synth.Paragraph{Text: "n" + marked + "n", Size: 40, Baseline: 60})
			want, got := bare.Words[0].Letters, p.Words[0].Letters
			if len(got) != 3 || p.Fonts[0] != bare.Fonts[0] || got[0].Ink != want[0].Ink || int(got[1].End) != 1+len(marked) {
				t.Fatalf("%s sets n%sn in %v as %v", family, marked, p.Fonts, got)
			}
			const slant, leastMark = 5, 5
			letter, base := got[1].Ink, want[1].Ink
			grown, kept := base.Y0-letter.Y0, letter.Y1-base.Y1
			if !above {
				grown, kept = kept, grown
			}
			if letter.X0 < base.X0-slant || letter.X1 > base.X1+slant || grown < leastMark || kept != 0 {
				t.Errorf("%s sets %s at %v, and u at %v", family, marked, letter, base)
			}
		}
	}
}

func TestAPartOfAParagraphKeepsItsDirection(t *testing.T) {
	for _, style := range []string{"{}", everyHabit, everyHabit + newspaper + "width: 700\n"} {
		for text, rightToLeft := range map[string]bool{"בעיר London 1897 New York, גר (שם)": true, "in ירושלים העתיקה 12 or תל אביב.": false} {
			order := proofread.Order{RightToLeft: rightToLeft}
			for _, p := range pages(t, style, text, 10) {
				order.Add(t, &p)
			}
			order.Check(t)
		}
	}
}

func TestParagraphsKeepStepInAnyScript(t *testing.T) {
	needNoto(t)
	for _, text := range []string{"הראשון נדפס", "مرحبا بكم", "सभी मनुष्य", "ทุกคน มี"} {
		steps := 0
		for _, p := range pages(t, "{size: [14, 14], continue_chance: 1, period: {leading: [1, 1]}}", text, 4) {
			y := func(line int32) float32 { return p.Lines[line].Baseline[0].Y }
			if first := p.Regions[0].EndLine; first > 1 && int(first) < len(p.Lines) {
				steps++
				if y(first)-y(first-1) != y(1)-y(0) {
					t.Errorf("%s: paragraphs are %v apart, and lines %v", text, y(first)-y(first-1), y(1)-y(0))
				}
			}
		}
		if steps == 0 {
			t.Errorf("%s: no page has two paragraphs", text)
		}
	}
}

func TestTightLinesKeepClearOfEachOther(t *testing.T) {
	for _, p := range pages(t, "period: {leading: [0.7, 0.8], jitter: [0, 0.05]}", "Ấy gjpq U\u0364bel HỆ", 6) {
		proofread.CheckApart(t, &p)
	}
}

func TestLabelsHoldNoCharacterThatLeavesNoTrace(t *testing.T) {
	const text = "mill\u200e \u202abaker\u202c a\u200bb\u2060c \u2067אב\u2069 \u200b end\u200c Auf\u200clage"
	words := []string{"mill", "baker", "abc", "אב", "end", "Auf\u200clage"}
	for _, style := range []string{"{}", "period: {}"} {
		for _, p := range pages(t, style, text, 3) {
			for _, word := range p.Words {
				if !slices.ContainsFunc(words, func(whole string) bool { return strings.Contains(whole, word.Text) }) {
					t.Errorf("%+q is a word", word.Text)
				}
				if last := word.Letters[len(word.Letters)-1]; int(last.End-word.Start) != len(word.Text) {
					t.Errorf("%+q has the letters %v", word.Text, word.Letters)
				}
			}
			if strings.Join(strings.Fields(p.Text()), " ") != page.JoinWords(p.Words) || !strings.Contains(p.Text(), words[5]) {
				t.Errorf("the page reads %+q", p.Text())
			}
		}
	}
}

func TestGreekCapitalsHaveNoAccents(t *testing.T) {
	face := must(fonts.Open(nil))(t).Faces()[0]
	for text, want := range map[string]string{
		"Ὁ γέρων ἁλιεὺς": "Ο ΓΕΡΩΝ ΑΛΙΕΥΣ", "τῇ ᾤκει": "ΤΗΙ ΩΙΚΕΙ", "προϊέναι ΐ": "ΠΡΟΪΕΝΑΙ Ϊ", "Μάιος άυλος είναι": "ΜΑΪΟΣ ΑΫΛΟΣ ΕΙΝΑΙ",
		"été straße": "ÉTÉ STRASSE",
	} {
		if got, _ := synth.Capitals(text, face); got != want {
			t.Errorf("%s is %s in capitals, not %s", text, got, want)
		}
	}
	for _, p := range pages(t, "{continue_chance: 0, period: {headlines: 1, small_capitals: 1}}", "ἡμεῖς ἐσμὲν πρῶτοι", 8) {
		for _, word := range p.Words {
			if strings.ContainsAny(word.Text, "ΜΡ") && !strings.Contains("ΗΜΕΙΣ. ΕΣΜΕΝ. ΠΡΩΤΟΙ.", word.Text) {
				t.Errorf("%s is in capitals", word.Text)
			}
		}
	}
}

func TestSignsThatScriptsShareAreFound(t *testing.T) {
	needNoto(t)
	for _, text := range []string{"ᠬᠦᠮᠦᠨ᠂ ᠪᠦᠷ᠃", "ᚠᚢᚦ᛫ᚨᚱ᛬", "ᜠᜡ᜵ ᜢ᜶", "अ\u1cdaग्नि", "ꦲꦤꧏ"} {
		if p := pages(t, "{}", text, 1)[0]; !strings.Contains(p.Text(), text) {
			t.Errorf("%s is set as %s", text, p.Text())
		}
	}
}

func TestAPageCanBeHeldToOneSideOfTheSplit(t *testing.T) {
	text := must(corpus.Open(t.Context(), nil, corpus.Options{Validation: 0.3}))(t)
	for _, style := range []string{"{}", "period: {}"} {
		typesetter := must(synth.NewSource(text, must(fonts.Open(nil))(t), styled(t, style)))(t).NewTypesetter()
		var free, held page.Page
		for index := range int64(12) {
			side := index%2 == 0
			if must(typesetter.FillFromSide(&held, 0, index, side))(t).Validation != side {
				t.Errorf("page %d is from the other side", index)
			}
			if fill(t, typesetter, &free, index).Validation == side && !slices.Equal(free.Pix, held.Pix) {
				t.Errorf("page %d differs though it was on that side", index)
			}
		}
	}
}
