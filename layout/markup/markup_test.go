package markup

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/layout"
	"foxing/page"
)

func parseOne(t *testing.T, source string) *layout.Layout {
	t.Helper()
	pages, err := Parse([]byte(source))
	if err != nil || len(pages) != 1 {
		t.Fatalf("%d pages: %v", len(pages), err)
	}
	return pages[0]
}

func readOne(t *testing.T, name string) *layout.Layout {
	t.Helper()
	data, err := os.ReadFile(testenv.Data(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return parseOne(t, string(data))
}

func texts(l *layout.Layout) string {
	var all []string
	for _, region := range l.TextRegions() {
		all = append(all, region.Text)
	}
	return strings.Join(all, "|")
}

// countWithStandardLibrary counts the lines and words of a file.
func countWithStandardLibrary(data []byte) (lines, words int) {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.Strict, decoder.AutoClose = false, xml.HTMLAutoClose
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if e, ok := token.(xml.StartElement); ok {
			switch {
			case e.Name.Local == "TextLine" || len(e.Attr) > 0 && e.Attr[0].Value == "ocr_line":
				lines++
			case e.Name.Local == "Word" || e.Name.Local == "String":
				words++
			}
		}
	}
	return lines, words
}

func TestEveryLayoutFileIsReadInFull(t *testing.T) {
	var files []string
	for _, pattern := range []string{"formats/[ajp]*/*.xml", "formats/hocr/*.h*", "pages/*/*.xml"} {
		found, _ := filepath.Glob(testenv.Data(t, pattern))
		files = append(files, found...)
	}
	if len(files) < 50 {
		t.Fatalf("found only %d files", len(files))
	}
	for _, file := range files {
		pages, err := ReadFile(file)
		if err != nil || len(pages[0].TextRegions()) == 0 {
			t.Errorf("%s has no text region: %v", file, err)
			continue
		}
		lines, words := 0, 0
		for _, region := range pages[0].Regions {
			for _, line := range region.Lines {
				lines, words = lines+1, words+len(line.Words)
			}
		}
		data, _ := os.ReadFile(file)
		if wantLines, wantWords := countWithStandardLibrary(data); lines != wantLines || words != wantWords && wantWords > 0 {
			t.Errorf("%s: %d lines and %d words, want %d and %d", file, lines, words, wantLines, wantWords)
		}
	}
}

func TestFormatsAgreeOnOnePage(t *testing.T) {
	for first, second := range map[string]string{
		"hocr/417576986_0012.hocr":  "alto/v2-417576986_0012.xml",
		"page/RegionTypes-2010.xml": "page/RegionTypes-2013.xml",
	} {
		a, b := readOne(t, "formats/"+first), readOne(t, "formats/"+second)
		word := func(l *layout.Layout) layout.Word { return l.Regions[0].Lines[1].Words[0] }
		if a.Width != b.Width || !reflect.DeepEqual(word(a), word(b)) || word(a).Text == "" || len(a.Regions[0].Lines) != len(b.Regions[0].Lines) {
			t.Errorf("%s has %v where %s has %v", first, word(a), second, word(b))
		}
	}
}

func TestOCRopusCountsFromTheFoot(t *testing.T) {
	l := readOne(t, "formats/hocr/433934212_0017.html")
	if err := l.Fit(1640, 2856); err != nil {
		t.Fatal(err)
	}
	if line := l.Regions[1].Lines[0]; !strings.HasSuffix(line.Text, "BENEVOLO") || line.Box() != (page.Box{X0: 173, Y0: 541, X1: 1061, Y1: 606}) {
		t.Errorf("%q is at %v", line.Text, line.Box())
	}
}

func region(id, inside string) string {
	return `<p:TextRegion id="` + id + `"><p:Coords points="0,0 9,0 9,9"/>` + inside + `</p:TextRegion>`
}

func says(text string) string {
	return "<p:TextEquiv><p:Unicode>" + text + "</p:Unicode></p:TextEquiv>"
}

func TestPAGEOrder(t *testing.T) {
	l := parseOne(t, `<!-- <alto> --><p:PcGts xmlns:p="x"><p:Page imageWidth="9" imageHeight="9"><p:ReadingOrder><p:OrderedGroup>
		<p:RegionRefIndexed index="10" regionRef="b"/><p:RegionRefIndexed index="11" regionRef="gone"/>
		<p:UnorderedGroupIndexed index="2"><p:RegionRef regionRef="table"/><p:RegionRef regionRef="a"/></p:UnorderedGroupIndexed>
		</p:OrderedGroup></p:ReadingOrder><p:ImageRegion id="i"><p:Coords points="0,0 9,0 9,9"/></p:ImageRegion>`+
		region("left out", says("last"))+region("b", says("b &amp;amp; <![CDATA[<c>]]>"))+
		region("a", `<p:TextEquiv index="2"><p:Unicode>worse</p:Unicode></p:TextEquiv><p:TextEquiv index="1"><p:Unicode>a</p:Unicode></p:TextEquiv>`)+
		`<p:TableRegion id="table"><p:Coords points="0,0 9,0 9,9"/>`+region("1", says("one"))+region("2", says("two"))+
		`</p:TableRegion></p:Page></p:PcGts>`)
	if got := texts(l); got != "one|two|a|b &amp; <c>|last" || l.Regions[5].Kind != layout.Picture {
		t.Errorf("got %q", got)
	}
}

const tenthsOfMillimetres = `<?xml version="1.0" encoding="UTF-8"?>
<alto><Description><MeasurementUnit>mm10</MeasurementUnit></Description><Layout><Page WIDTH="2000" HEIGHT="3000">
<PrintSpace><ComposedBlock><TextBlock HPOS="100" VPOS="200.5" WIDTH="400" HEIGHT="99.5">
<TextLine HPOS="100" VPOS="200" WIDTH="400" HEIGHT="50" BASELINE="240">
<String CONTENT="Zürich&#39;s" HPOS="100" VPOS="200" WIDTH="100" HEIGHT="50"/><SP/><String CONTENT="Zei"/><HYP CONTENT="175"/>
</TextLine></TextBlock></ComposedBlock></PrintSpace></Page></Layout></alto>`

func TestALTOUnitsAndEncodings(t *testing.T) {
	latin, _ := charmap.ISO8859_1.NewEncoder().String(strings.Replace(tenthsOfMillimetres, "UTF-8", "ISO-8859-1", 1))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tenthsOfMillimetres)
	for _, source := range []string{tenthsOfMillimetres, "\ufeff" + tenthsOfMillimetres, latin, wide, norm.NFD.String(tenthsOfMillimetres)} {
		l := parseOne(t, source)
		if err := l.Fit(200, 300); err != nil {
			t.Fatal(err)
		}
		line := l.Regions[0].Lines[0]
		if line.Text != "Zürich's Zei-" || line.Words[0].Box() != (page.Box{X0: 10, Y0: 20, X1: 20, Y1: 25}) || line.Baseline[1].Y != 24 {
			t.Errorf("got %+v", line)
		}
	}
	if err := parseOne(t, tenthsOfMillimetres).Fit(300, 200); err == nil {
		t.Error("a layout was fitted to a page of another shape")
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	change := func(from, to string) string { return strings.Replace(tenthsOfMillimetres, from, to, 1) }
	for source, want := range map[string]string{
		change(`"200.5"`, `"200,5"`):     `line 3: <TextBlock>: "200,5" is not a coordinate`,
		change(`"200.5"`, `"NaN"`):       `"NaN" is not a coordinate`,
		change(` WIDTH="2000"`, ""):      "line 2: <Page>: has no WIDTH and HEIGHT, so its unit mm10",
		change("</TextLine>", ""):        "line 6: </TextBlock> does not close <TextLine>",
		change("</Layout></alto>", ""):   "truncated: <Layout> is not closed",
		change("ü", "\xfc"):              "line 5: the text is not in the encoding",
		`<html><div class="ocr_page"><s`: "truncated",
	} {
		if _, err := Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for _, source := range []string{"<mods/>", "<html><p>A web page</p></html>"} {
		if _, err := Parse([]byte(source)); !errors.Is(err, ErrNotLayout) {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestDamagedFilesNeverPanic(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(tenthsOfMillimetres)).Draw(t, "from")
		to := min(from+rapid.IntRange(0, 30).Draw(t, "length"), len(tenthsOfMillimetres))
		pages, err := Parse([]byte(tenthsOfMillimetres[:from] + rapid.StringMatching(`[<>/"?!a &]{0,4}`).Draw(t, "with") + tenthsOfMillimetres[to:]))
		if (err == nil) == (len(pages) == 0) {
			t.Fatalf("%d pages and error %v", len(pages), err)
		}
	})
}

func TestWrittenLayoutsReadBack(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[a-zſ<>&"';#\]]{1,9}`).Draw(t, "text")
		low, high := page.Point{X: 1, Y: 2}, page.Point{X: float32(rapid.IntRange(2, 89).Draw(t, "right")), Y: 50}
		outline := rectangle(low, high)
		line := layout.Line{Text: text, Polygon: outline, Baseline: outline[2:], RightToLeft: true, Words: []layout.Word{{Text: text, Min: low, Max: high}}}
		want := &layout.Layout{Width: 90, Height: 60, Skew: -1.25, RightToLeft: true, Regions: []layout.Region{
			{Polygon: outline, Text: text, Lines: []layout.Line{line}}, {Kind: layout.Picture, Polygon: outline}, {Kind: layout.Rule, Polygon: outline},
		}}
		written := MarshalPAGE(want, text, time.Time{})
		var standard struct {
			Page struct {
				Name string `xml:"imageFilename,attr"`
			}
		}
		if err := xml.Unmarshal(written, &standard); err != nil || standard.Page.Name != text {
			t.Fatalf("encoding/xml reads %q: %v", standard.Page.Name, err)
		}
		if got, err := Parse(written); err != nil || !reflect.DeepEqual(got[0], want) {
			t.Fatalf("got %+v, %v", got, err)
		}
		written = MarshalALTO(want, text)
		want.Regions[0].Skew, want.Skew, want.RightToLeft = want.Skew, 0, false // ALTO has neither for a page
		if got, err := Parse(written); err != nil || !reflect.DeepEqual(got[0], want) {
			t.Fatalf("got %+v from ALTO, %v", got, err)
		}
	})
}

func TestMETS(t *testing.T) {
	for file, want := range map[string]string{
		"british-library-issue": "0002647-00000 1824-02-17: 4 pages from 0002647_18240217_0001.jp2",
		"library-book":          "http://resolver.staatsbibliothek-berlin.de/SBB0000F29300010000 1839: 3 pages from OCR-D-GT-PAGE/FILE_0001_FULLTEXT.xml",
		"ndnp-issue":            "sn99021999 1887-03-09: 1 pages from 0056.tif",
		"ocr-d-workspace":       "http://kant_aufklaerung_1784-jp2: 1 pages from OCR-D-IMG/INPUT_0020.jp2",
	} {
		path := testenv.Data(t, "formats/mets/"+file+".xml")
		mets, err := ReadMETS(path)
		if err != nil || !testenv.Must(IsMETS(path)) {
			t.Fatal(file, err)
		}
		if got := fmt.Sprintf("%s: %d pages from %s", mets.Name, len(mets.Pages), mets.Pages[0][0]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnIssuesNameHasOneSpelling(t *testing.T) {
	if mets, err := parseMETS([]byte("<mets><identifier>Zu\u0308rich</identifier></mets>")); err != nil || mets.Name != "Z\u00fcrich" {
		t.Errorf("got %+q, %v", mets.Name, err)
	}
}
