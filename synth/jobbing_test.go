package synth_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/internal/vips"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

const jobbing = `
continue_chance: 0.3
size: [11, 15]
display_fonts: [Narrow, Fat]
cuts: [{name: Narrow, from: Liberation Sans Bold, width: 0.6}, {name: Fat, from: Latin Modern Roman Bold, weight: 0.05, extenders: 0.7}]
period: {leading: [1.1, 1.3], hyphenation: 1, long_s: 0.3, rules: 0.7, headlines: 0.7, headline_size: [1, 2], decks: 0.5, ornaments: 0.4,
  other_sizes: 0.5, adverts: 0.3, tables: 0.4, pictures: 0.2, jitter: [0, 0.05], copy: {printers_marks: 1}}
`

const structured = "# Sales by Auction\n\nA *fine* lot of **oak**,\nwell seasoned.\n\nFirst line\\\nSecond line\n\n" +
	"| Article | Price |\n| --- | --: |\n| Flour | 7.25 |\n| Salt &amp; pepper | 0.40 |\n\n" +
	"> ## Boots\n>\n> Fine calf\t$4.50\n> Kip\t$2.75\n>\n> Apply within.\n"

func sourceOf(t testenv.T, style synth.Style, text *corpus.Corpus, faces ...string) *synth.Source {
	if len(faces) > 0 {
		style.Fonts = faces
	}
	source, err := synth.NewSource(text, testenv.Must(style.OpenFonts(nil)), style)
	testenv.Check(t, err)
	return source
}

func corpusOf(t *testing.T, paths ...string) *corpus.Corpus {
	return must(corpus.Open(t.Context(), paths, corpus.Options{}))(t)
}

// textsOf returns the text of each region of a type.
func textsOf(p *page.Page, kind page.RegionType) (texts []string) {
	for _, region := range p.Regions {
		if region.Type == kind {
			texts = append(texts, (&page.Page{Lines: p.Lines[region.FirstLine:region.EndLine]}).Text())
		}
	}
	return texts
}

func TestAdvertsTablesAndPicturesHaveTrueLabels(t *testing.T) {
	texts := []*corpus.Corpus{
		corpusOf(t), corpusOf(t), corpusOf(t, writeText(t, "a.md", structured)),
		corpusOf(t, writeText(t, "rtl.txt", strings.Repeat("אבג דה וזחט 12 יכל. ", 40))),
	}
	styles := []synth.Style{styled(t, jobbing), styled(t, jobbing+newspaper)}
	faces, seen := must(styles[0].OpenFonts(nil))(t), map[page.RegionType]int{}
	testenv.Property(t, func(t *rapid.T) {
		style := rapid.SampledFrom(styles).Draw(t, "style")
		style.Width, style.Height = 60+rapid.IntRange(0, 26).Draw(t, "width")*23%600, 60+rapid.IntRange(0, 26).Draw(t, "height")*23%600
		style.Width, style.Height = 720-style.Width, 720-style.Height // most draws are small, and small pages have no adverts
		source := testenv.Must(synth.NewSource(texts[rapid.IntRange(0, len(texts)-1).Draw(t, "text")], faces, style))
		typesetter, index := source.NewTypesetter(), rapid.Int64Range(0, 1e6).Draw(t, "index")
		var p, again page.Page
		testenv.Must(typesetter.Fill(&p, 0, index))
		testenv.Must(typesetter.Fill(&again, 0, index))
		if len(p.Lines) == 0 || !bytes.Equal(p.Pix, again.Pix) || !reflect.DeepEqual(p.Words, again.Words) {
			t.Fatal("the page is empty, or differs on a used typesetter")
		}
		checkPeriodPage(t, &p)
		for _, region := range p.Regions {
			seen[region.Type]++
			for _, word := range p.Words {
				if region.FirstLine == region.EndLine && !word.Box.Intersect(page.Bounds(region.Polygon)).Empty() && region.Type == page.Picture {
					t.Fatalf("%q lies on a picture", word.Text)
				}
			}
		}
		for _, name := range p.Fonts {
			if !slices.ContainsFunc(source.Fonts(), func(f fonts.File) bool { return f.Name == name }) {
				t.Fatalf("%s is drawn with but not listed", name)
			}
		}
	})
	for _, kind := range []page.RegionType{page.Advert, page.Table, page.Picture, page.Caption, page.Header} {
		if seen[kind] == 0 {
			t.Errorf("the pages have only %v", seen)
		}
	}
}

func TestMarkdownKeepsItsStructure(t *testing.T) {
	style := styled(t, "height: 500\nsize: [14, 14]\nperiod: {leading: 1.2}")
	typedOnAMac := strings.ReplaceAll(structured, "# ", "#\u00a0")
	var p page.Page
	fill(t, sourceOf(t, style, corpusOf(t, writeText(t, "a.md", typedOnAMac)), "STIX Two Text Regular").NewTypesetter(), &p, 0)
	leaders := regexp.MustCompile(` \.{3,}`)
	for kind, want := range map[page.RegionType][]string{
		page.Heading:   {"Sales by Auction"},
		page.Paragraph: {"A fine lot of oak, well seasoned.", "First line\nSecond line"},
		page.Table:     {"Article Price\nFlour 7.25\nSalt & pepper 0.40"},
		page.Advert:    {"Boots\nFine calf $4.50\nKip $2.75\nApply within."},
	} {
		got := textsOf(&p, kind)
		for i := range want {
			if i >= len(got) || leaders.ReplaceAllString(got[i], "") != want[i] {
				t.Errorf("%s: got %q, want %q", kind, got, want)
			}
		}
	}
	if !slices.Contains(p.Fonts, "STIX Two Text Italic") || !slices.Contains(p.Fonts, "STIX Two Text Bold") {
		t.Errorf("the stresses are lost: %v", p.Fonts)
	}
}

func TestMastheadsHaveTrueDatesAndTheUsersTitle(t *testing.T) {
	const sheet = "width: 900\nheight: 500\nsize: [12, 12]\nperiod: {language: en}\ncolumns: {width: 20, gutter: 1, masthead: 1"
	typesetter := sourceOf(t, styled(t, sheet+`, titles: ["Star & No. 1"], dateline: ["No. {number}", "{date}"]}`), corpusOf(t)).NewTypesetter()
	var p page.Page
	for index := range int64(5) {
		fill(t, typesetter, &p, index)
		parts := textsOf(&p, page.Header)
		if len(parts) != 3 || parts[0] != "Star & No. 1" || !regexp.MustCompile(`^No\. \d+$`).MatchString(parts[1]) {
			t.Fatalf("the masthead is %q", parts)
		}
		if day, err := time.Parse("Monday, January 2, 2006", parts[2]); err != nil || !strings.HasPrefix(parts[2], day.Weekday().String()) {
			t.Errorf("%s is no date: %v", parts[2], err)
		}
	}
}

func TestAPictureKeepsTheTonesOfTheUsersImage(t *testing.T) {
	testenv.Need(t, vips.Available() == nil, "libvips")
	ramp, file := image.NewGray(image.Rect(0, 0, 200, 100)), new(bytes.Buffer)
	for i := range ramp.Pix {
		ramp.Pix[i] = uint8(40 + i%200)
	}
	testenv.Check(t, png.Encode(file, ramp))
	folder := filepath.Dir(writeText(t, "ramp.png", file.String()))
	source := sourceOf(t, styled(t, fmt.Sprintf("period: {pictures: 1, picture_folder: %q}", folder)), corpusOf(t))
	if files, _ := source.Inputs(); !slices.ContainsFunc(files, func(f fonts.File) bool { return f.Name == "ramp.png" }) {
		t.Errorf("the picture is not among %v", files)
	}
	var p page.Page
	for index := range int64(6) {
		fill(t, source.NewTypesetter(), &p, index)
		box, thirds := page.Bounds(p.Regions[0].Polygon), [3]int{}
		for y := box.Y0; y < box.Y1; y++ {
			for x, level := range p.Row(int(y))[box.X0:box.X1] {
				thirds[3*x/int(box.X1-box.X0)] += int(level)
			}
		}
		if p.Regions[0].Type != page.Picture || 5*thirds[0] > 4*thirds[1] || 5*thirds[1] > 4*thirds[2] {
			t.Errorf("page %d: a %s with the light %v", index, p.Regions[0].Type, thirds)
		}
	}
}
