package synth_test

import (
	"bytes"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/chance"
	"foxing/internal/settings"
	"foxing/internal/testenv"
	"foxing/ocr"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

// styled returns the default style with some lines of a recipe.
func styled(tb testing.TB, yaml string) synth.Style {
	tb.Helper()
	style := synth.DefaultStyle()
	if err := settings.Decode("test", []byte(yaml), &style); err != nil {
		tb.Fatal(err)
	}
	return style
}

const everyHabit = `
continue_chance: 0.5
period: {leading: [1.1, 1.3], indent: [1, 2], hyphenation: 1, long_s: 0.5, column_rules: 0.5, rules: 0.7, headlines: 0.7,
  headline_size: [1, 2], drop_capitals: 0.5, small_capitals: 0.4, italics: 0.03, letterspacing: 0.02,
  wander: [0, 0.06], jitter: [0, 0.05], uneven_spaces: [0, 0.5]}
`

const newspaper = "columns: {width: [10, 24], gutter: [0.6, 1.6], bands: [1, 3], masthead: 0.5, banners: 0.3}\n"

// checkRegions holds the regions to having every line once and in order, and to enclosing them.
func checkRegions(t interface{ Fatalf(string, ...any) }, p *page.Page) {
	next := int32(0)
	for _, region := range p.Regions {
		if region.FirstLine != next || (region.EndLine == next) != (region.Type == page.Separator || region.Type == page.Picture) {
			t.Fatalf("%+v follows line %d", region, next)
		}
		next = region.EndLine
		bounds := page.Bounds(region.Polygon)
		for _, line := range p.Lines[region.FirstLine:region.EndLine] {
			if box := page.Bounds(line.Polygon); box.Union(bounds) != bounds {
				t.Fatalf("%q at %v leaves its region %v", line.Text, box, bounds)
			}
		}
	}
	if int(next) != len(p.Lines) {
		t.Fatalf("the regions have %d of %d lines", next, len(p.Lines))
	}
}

func checkPeriodPage(t interface{ Fatalf(string, ...any) }, p *page.Page) {
	checkBoxes(t, p)
	checkRegions(t, p)
	lines := make([][]page.Word, len(p.Lines))
	for _, word := range p.Words {
		lines[word.Line] = append(lines[word.Line], word)
		if quads := p.Ink(nil, int(word.Start), int(word.Start)+len(strings.TrimSuffix(word.Text, "-"))); len(quads) == 0 && word.Text != "-" {
			t.Fatalf("%+v has no letters", word)
		}
	}
	for i, line := range p.Lines {
		if line.Text != page.JoinWords(lines[i]) {
			t.Fatalf("line %q has the words %+v", line.Text, lines[i])
		}
	}
}

func TestPeriodPagesOfAnySizeHaveTrueLabels(t *testing.T) {
	text, faces := must(corpus.Open(t.Context(), nil, corpus.Options{}))(t), must(fonts.Open(nil))(t)
	styles := []synth.Style{styled(t, everyHabit), styled(t, everyHabit+newspaper)}
	testenv.Property(t, func(t *rapid.T) {
		style := rapid.SampledFrom(styles).Draw(t, "style")
		style.Width, style.Height = rapid.IntRange(70, 900).Draw(t, "width"), rapid.IntRange(70, 900).Draw(t, "height")
		source, err := synth.NewSource(text, faces, style)
		if err != nil {
			t.Fatal(err)
		}
		typesetter, index := source.NewTypesetter(), rapid.Int64Range(0, 1e6).Draw(t, "index")
		var p, again page.Page
		for _, step := range []struct {
			into  *page.Page
			index int64
		}{{&p, index}, {&again, index + 1}, {&again, index}} {
			if _, err := typesetter.Fill(step.into, 0, step.index); err != nil || len(step.into.Lines) == 0 {
				t.Fatalf("%d lines, error %v", len(step.into.Lines), err)
			}
		}
		if !bytes.Equal(p.Pix, again.Pix) || !reflect.DeepEqual(p.Words, again.Words) {
			t.Fatal("the page differs on a used typesetter")
		}
		checkPeriodPage(t, &p)
	})
}

func TestAnyTextInAnyPeriodStyleHasTrueLabels(t *testing.T) {
	parts := []string{
		"Brig", "ßs", "ǆ", "ſ", "Office", "İ", "-", "—", "(", "12", " ", " ", " ", " ", "e\u0301", "\u0301", "Жук", "אב",
		"\u200b", "\u202e", "ﬁ", strings.Repeat("Mississippi", 9),
	}
	random := chance.Stream(0, 0, "text")
	var lines strings.Builder
	for i := range 200 {
		for range 80 {
			lines.WriteString(parts[random.IntN(len(parts))])
		}
		if i%10 == 0 {
			lines.WriteString("\U0010FFFD") // which no font has
		}
		lines.WriteString("\n\n")
	}
	text := must(corpus.Open(t.Context(), []string{writeText(t, "odd.txt", lines.String())}, corpus.Options{}))(t)
	faces, styles := must(fonts.Open(nil))(t), []synth.Style{styled(t, everyHabit), styled(t, everyHabit+newspaper)}
	testenv.Property(t, func(t *rapid.T) {
		style := rapid.SampledFrom(styles).Draw(t, "style").Loosened(rapid.Float64Range(0, 4).Draw(t, "play"))
		size := rapid.IntRange(6, 90).Draw(t, "size")
		style.Size, style.Inset, style.Margin = [2]int{size, size}, 0, rapid.IntRange(0, 20).Draw(t, "margin")
		style.Width, style.Height = rapid.IntRange(16, 500).Draw(t, "width"), rapid.IntRange(16, 500).Draw(t, "height")
		style.Period.Leading.Low = rapid.Float64Range(0, 1).Draw(t, "leading")
		source, err := synth.NewSource(text, faces, style)
		if err != nil {
			t.Skip(err)
		}
		var p page.Page
		if _, err := source.NewTypesetter().Fill(&p, 0, rapid.Int64Range(0, 1e6).Draw(t, "index")); err != nil {
			t.Fatal(err)
		}
		checkPeriodPage(t, &p)
	})
}

func TestPeriodPagesInTwelveLanguages(t *testing.T) {
	needNoto(t)
	style := styled(t, everyHabit+newspaper+"width: 700\nheight: 600\nsize: [13, 14]")
	for _, path := range must(filepath.Glob(testenv.Data(t, "text/udhr/*.txt")))(t) {
		source := newSource(t, style, nil, path)
		typesetter := source.NewTypesetter()
		var p page.Page
		for index := range int64(6) {
			fill(t, typesetter, &p, index)
			checkPeriodPage(t, &p)
			for _, name := range p.Fonts {
				if !slices.ContainsFunc(source.Fonts(), func(f fonts.File) bool { return f.Name == name }) {
					t.Fatalf("%s is drawn with but not listed", name)
				}
			}
		}
	}
}

// bare leaves what no habit of a printer changes.
func bare(text string) string {
	return strings.NewReplacer(" ", "", "\n", "", "-", "").Replace(strings.ToUpper(text))
}

func TestColumnsInReadingOrderGiveTheTextBack(t *testing.T) {
	text := must(corpus.Open(t.Context(), nil, corpus.Options{}))(t)
	var whole string
	for i := range text.Len() {
		whole += bare(must(text.Text(i))(t))
	}
	style := styled(t, everyHabit+"width: 900\nheight: 400\nsize: [14, 16]\ncolumns: {width: 14, gutter: 1}")
	style.ContinueChance = 1
	typesetter := newSource(t, style, nil).NewTypesetter()
	var p page.Page
	seen := map[page.RegionType]int{}
	for index := range int64(40) {
		fill(t, typesetter, &p, index)
		var read string
		for _, region := range p.Regions {
			seen[region.Type]++
			for _, line := range p.Lines[region.FirstLine:region.EndLine] {
				if region.Type != page.Heading {
					read += bare(line.Text)
				}
			}
		}
		start := strings.Index(whole, read[:100])
		if rest := whole[max(start, 0):]; start < 0 || !strings.HasPrefix(rest, read) && !strings.HasPrefix(read, rest) { // the corpus may end
			t.Fatalf("page %d does not read as the text:\n%s", index, p.Text())
		}
	}
	if seen[page.Heading] == 0 || seen[page.DropCapital] == 0 || seen[page.Separator] == 0 {
		t.Errorf("the pages have only %v", seen)
	}
}

func TestEachHabitShowsAndOnlyWhenAskedFor(t *testing.T) {
	pages := func(period string) (pixels []uint8, text string, faces []string) {
		style := styled(t, "size: [18, 18]\ncontinue_chance: 0.5\nperiod: {"+period+"}")
		typesetter := newSource(t, style, []string{"Latin Modern Roman Regular"}).NewTypesetter()
		var p page.Page
		for index := range int64(8) {
			fill(t, typesetter, &p, index)
			pixels, text, faces = append(pixels, p.Pix...), text+p.Text()+"\n", append(faces, p.Fonts...)
		}
		return pixels, text, faces
	}
	plain, plainText, _ := pages("")
	for _, play := range []string{"wander: 0.08", "jitter: 0.05", "uneven_spaces: 0.5"} {
		if pixels, text, _ := pages(play); bytes.Equal(pixels, plain) || text[:400] != plainText[:400] {
			t.Errorf("%s moves nothing, or changes the text", play)
		}
	}
	if _, text, _ := pages("long_s: 1"); strings.Contains(plainText, "ſ") || !strings.Contains(text, "ſh") || strings.Contains(text, "ſ ") {
		t.Errorf("long s: %s", text)
	}
	if _, text, _ := pages("hyphenation: 1"); strings.Count(text, "-\n") < strings.Count(plainText, "-\n")+10 {
		t.Errorf("hyphenation: %s", text)
	}
	if _, _, faces := pages("italics: 0.1"); !slices.Contains(faces, "Latin Modern Roman Italic") {
		t.Errorf("italics: %v", faces)
	}
}

func TestWordsArePartedBetweenSyllables(t *testing.T) {
	face := must(fonts.Open([]string{"Liberation Serif Regular"}))(t)
	compositor := synth.NewCompositor(face)
	for _, want := range []string{
		"wal-nut", "run-ning", "walk-ing", "moved", "pro-gram", "no-thing", "Men-schen-recht", "Ver-ſamm-lung",
		"pu-blique", "ра-бо-тать", "1234567", "(sud-denly),", "some-one", "every-one", "care-ful", "move-ment", "lonely",
	} {
		word, found := strings.ReplaceAll(want, "-", ""), map[int]bool{}
		for width := 40; width < 200; width++ {
			var p page.Page
			p.Reset(width, 200)
			must(compositor.Set(&p, synth.Paragraph{Text: "a " + word, Face: face.Faces()[0], Size: 16, Hyphenate: true}))(t)
			if first := p.Lines[0].Text; strings.HasSuffix(first, "-") {
				found[len(first)-len("a -")] = true
			}
		}
		var got strings.Builder
		for at, r := range word {
			if found[at] {
				got.WriteByte('-')
			}
			got.WriteRune(r)
		}
		if got.String() != want {
			t.Errorf("got %s, not %s", got.String(), want)
		}
	}
}

func TestTesseractReadsPeriodPages(t *testing.T) {
	testenv.Program(t, "tesseract")
	reader := must(ocr.Open(t.Context(), ocr.Options{Scale: 2, Block: true}))(t)
	defer reader.Close()
	style := styled(t, everyHabit+"width: 600\nheight: 600\nsize: [22, 24]\ncolumns: {width: 30, gutter: 1}")
	style.Period.LongS, style.Period.DropCapitals, style.Period.Letterspacing = 0, 0, 0 // its English model knows none of them
	typesetter := newSource(t, style, []string{"STIX Two Text Regular"}).NewTypesetter()
	var p page.Page
	var errors ocr.Errors
	for index := range int64(5) {
		fill(t, typesetter, &p, index)
		errors = errors.Add(ocr.CharacterErrors(p.Text(), ocr.Text(must(reader.Read(t.Context(), p.Image))(t))))
	}
	if t.Logf("character error rate %.2f%% over %d characters", 100*errors.Rate(), errors.Length); errors.Rate() >= 0.02 {
		t.Error("that is not under 2%")
	}
}
