package markup

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"foxing/layout"
	"foxing/page"
)

func altoFile(inside string) string {
	return `<alto><MeasurementUnit>pixel</MeasurementUnit><Layout><Page WIDTH="900" HEIGHT="900"><PrintSpace>` + inside + `</PrintSpace></Page></Layout></alto>`
}

func block(attributes, inside string) string {
	return `<TextBlock HPOS="0" VPOS="0" WIDTH="500" HEIGHT="20" ` + attributes + `><TextLine>` + inside + `</TextLine></TextBlock>`
}

// word returns a String that is 40 wide and 20 high.
func word(content string, x int) string {
	return fmt.Sprintf(`<String CONTENT="%s" HPOS="%d" VPOS="0" WIDTH="40" HEIGHT="20"/>`, content, x)
}

func pageFile(attributes, inside string) string {
	return `<p:PcGts><p:Page imageWidth="900" imageHeight="900" ` + attributes + `>` + inside + `</p:Page></p:PcGts>`
}

func hocrFile(inside string) string {
	return `<html><body><div class="ocr_page" title='image "a; bbox 1.png"; bbox 0 0 900 900'>` + inside + `</div></body></html>`
}

func hocr(class, title, inside string) string {
	return `<span class="` + class + `" title="` + title + `">` + inside + `</span>`
}

func hocrWordAt(text string, x, y int) string {
	return hocr("ocrx_word", fmt.Sprint("bbox ", x, " ", y, " ", x+40, " ", y+20), text)
}

func hocrLineOf(inside string) string { return hocr("ocr_line", "bbox 0 0 500 20", inside) }

func expectTexts(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := texts(parseOne(t, c[0])); got != c[1] {
			t.Errorf("got %q, want %q from %s", got, c[1], c[0])
		}
	}
}

func TestSpacesAreWhereTheFileHasThem(t *testing.T) {
	expectTexts(t, [][2]string{
		{altoFile(block("", word("sold", 0)+word(",", 42)+"<SP/>"+word("says", 84))), "sold, says"},
		{altoFile(block("", word("no", 0)+word("marks", 42))), "no marks"},
		{altoFile(block("", word("mark", 0)+word("lost", 50)+"<SP/><SP/>"+word("here", 92)+"<SP/>")), "mark lost here"},
		{altoFile(block("", word("a ", 0)+word("b", 40)+word(" ", 80)+word("c", 80)+"<SP/>")), "a b c"},
		{altoFile(block("", word("人", 0)+word("人", 40)+word("。", 80)+word("A", 120))), "人人。 A"},
		{hocrFile(hocrLineOf(hocrWordAt("sold", 0, 0) + hocrWordAt(",", 40, 0) + "\n" + hocrWordAt("says", 82, 0) + ".")), "sold, says."},
		{hocrFile(hocrLineOf(hocrWordAt("minified", 0, 0) + hocrWordAt("New York", 40, 0))), "minified New York"},
	})
}

func TestALineEndsInOneHyphen(t *testing.T) {
	for _, c := range [][3]string{
		{"Zei⸗", "⸗", "Zei⸗"}, {"Zei", "⸗", "Zei⸗"}, {"Zei¬", "-", "Zei¬"}, {"Zei", "&#173;", "Zei-"}, {"Zei&#173;", "", "Zei-"}, {"Zei-", "175", "Zei-"},
	} {
		line := parseOne(t, altoFile(block("", word(c[0], 0)+`<HYP CONTENT="`+c[1]+`"/>`))).Regions[0].Lines[0]
		if line.Text != c[2] || line.Words[0].Text != c[2] {
			t.Errorf("%q gives %+v", c, line)
		}
	}
	expectTexts(t, [][2]string{{hocrFile(hocrLineOf(hocrWordAt("Zei&shy;", 0, 0))), "Zei-"}})
}

func TestRejectedReadingsAreLeftOut(t *testing.T) {
	choice := `<span class="alternatives"> <del class="alt">lather</del> <ins class="alt">father</ins> </span>`
	tesseract := `f<span class='ocrx_cinfo' id='lstm_choices_1_1_1'><span class='ocrx_cinfo' id='choice_1_1_1'>l</span></span>ather`
	expectTexts(t, [][2]string{
		{hocrFile(hocrLineOf(hocrWordAt(choice, 0, 0))), "father"},
		{hocrFile(hocrLineOf("my " + choice)), "my father"},
		{hocrFile(hocrLineOf(hocrWordAt(tesseract, 0, 0))), "father"},
		{hocrFile(hocrLineOf(`<span class="alternatives"><ins>` + hocrWordAt("into", 0, 0) + `</ins><del>` + hocrWordAt("in", 0, 0) + `</del></span>`)), "into"},
		{hocrFile(hocrLineOf("<del>struck</del> out")), "struck out"},
		{altoFile(block("", `<String CONTENT="father"><ALTERNATIVE>lather</ALTERNATIVE></String>`)), "father"},
	})
}

func TestTextIsKeptWhateverHoldsIt(t *testing.T) {
	const box = "bbox 0 0 500 60"
	glyphs := `<p:Word><p:Glyph>` + says("o") + `</p:Glyph><p:Glyph>` + says("x") + `</p:Glyph></p:Word>`
	expectTexts(t, [][2]string{
		{hocrFile(hocr("ocr_carea", box, hocr("ocr_header", box, "Heading")+hocr("ocr_par", "", hocrLineOf("body")))), "Heading|body"},
		{hocrFile(hocr("ocr_photo", box, hocr("ocr_caption", box, "A brig")) + hocr("ocr_title", box, "Title")), "A brig|Title"},
		{hocrFile(hocrWordAt("in", 0, 0) + hocrWordAt("no", 50, 0) + hocrWordAt("line", 0, 30)), "in no\nline"},
		{hocrFile(hocr("ocr_par", box, "one\n two<br>three")), "one two\nthree"},
		{hocrFile(hocr("ocr_par", box, hocr("ocr_line", "", "no")+hocr("ocr_line", "", "boxes"))), "no\nboxes"},
		{hocrFile(hocr("ocr_line", "", hocrWordAt("placed", 0, 0)) + hocr("ocr_noise", box, "~")), "placed"},
		{pageFile("", region("r", "<p:TextLine>"+glyphs+"</p:TextLine>")), "ox"},
		{pageFile("", `<p:UnknownRegion><p:Coords points="0,0 9,9"/><p:TextLine>`+says("odd")+`</p:TextLine></p:UnknownRegion>`), "odd"},
		{altoFile(block("", `<String CONTENT=""><Glyph CONTENT="o"/><Glyph CONTENT="x"/></String>`)), "ox"},
	})
}

func TestEveryKindOfOrderIsFollowed(t *testing.T) {
	named := func(id, next string) string { return block(`ID="`+id+`" IDNEXT="`+next+`"`, word(id, 0)) }
	line := func(attributes, text string) string {
		return "<p:TextLine " + attributes + ">" + says(text) + "</p:TextLine>"
	}
	custom := func(index int, text string) string {
		return strings.Replace(region(text, says(text)), " id=", fmt.Sprintf(` custom="readingOrder {index:%d;}" id=`, index), 1)
	}
	hebrew := func(x int, text string) string {
		return fmt.Sprintf(`<p:Word><p:Coords points="%d,0 %d,9"/>%s</p:Word>`, x, x+9, says(text))
	}
	expectTexts(t, [][2]string{
		{altoFile(named("c", "") + named("b", "c") + named("a", "b") + named("d", "on-the-next-page")), "a|b|c|d"},
		{altoFile(named("z", "") + `<ComposedBlock ID="g" IDNEXT="z">` + named("y", "") + named("x", "y") + `</ComposedBlock>`), "x|y|z"},
		{altoFile(named("b", "") + `<Illustration ID="i" IDNEXT="b"/>` + named("a", "i")), "a|b"},
		{altoFile(named("a", "c") + named("b", "a") + named("c", "b")), "a|c|b"},
		{altoFile(`<ElementRef REF="s"/><ElementRef REF="a"/>` + named("a", "") + block("", `<String ID="s" CONTENT="first"/>`)), "first|a"},
		{pageFile("", custom(10, "b")+custom(9, "a")), "a|b"},
		{pageFile("", region("r", line(`index="1"`, "b")+line(`index="0"`, "a"))), "a\nb"},
		{pageFile(`readingDirection="right-to-left"`, region("r", "<p:TextLine>"+hebrew(0, "ב")+hebrew(20, "א")+"</p:TextLine>")), "א ב"},
		{pageFile(`readingDirection="right-to-left"`, region("r", "<p:TextLine>"+hebrew(20, "א")+hebrew(0, "ב")+"</p:TextLine>")), "א ב"},
		{hocrFile(hocr("ocr_carea", "order 2", hocrLineOf("b")) + hocr("ocr_carea", "order 1", hocrLineOf("a"))), "a|b"},
	})
}

func TestRegionsKeepTheirOwnAngle(t *testing.T) {
	for _, source := range []string{
		altoFile(block(`ROTATION="90"`, word("a", 0))),
		altoFile(`<ComposedBlock ROTATION="90.0">` + block("", word("a", 0)) + `</ComposedBlock>`),
		pageFile("", `<p:TableRegion orientation="90">`+region("r", says("a"))+`</p:TableRegion>`),
		pageFile("", `<p:TextRegion orientation="2" readingOrientation="88"><p:Coords points="0,0 9,9"/></p:TextRegion>`),
		hocrFile(hocr("ocr_line", "bbox 0 0 20 500; textangle 90", "a")),
	} {
		if got := parseOne(t, source).Regions[0].Skew; got != 90 {
			t.Errorf("a skew of %g from %s", got, source)
		}
	}
}

func TestEveryKindOfOutlineIsRead(t *testing.T) {
	shaped := func(figure string) string { return altoFile("<TextBlock><Shape>" + figure + "</Shape></TextBlock>") }
	baseline := func(y int) string {
		return fmt.Sprintf(`<p:TextLine><p:Baseline points="10,%d 110,%[1]d"/>%s</p:TextLine>`, y, says("some twenty letters"))
	}
	for _, source := range []string{
		shaped(`<Polygon POINTS="(10,20) (110,20) (110,60)"/>`),
		shaped(`<Polygon POINTS="(10 20), (110 20), (110 60)"/>`),
		shaped(`<Ellipse HPOS="60" VPOS="40" HLENGTH="100" VLENGTH="40"/>`),
		altoFile(`<TextBlock WIDTH="0"><TextLine><String CONTENT="a"><Shape><Polygon POINTS="10 20 110 20 110 60"/></Shape></String></TextLine></TextBlock>`),
		pageFile("", "<p:TextRegion>"+baseline(35)+baseline(55)+"</p:TextRegion>"),
		pageFile("", `<p:TextRegion><p:Coords points="10,20 110,60"/></p:TextRegion>`),
		hocrFile(hocr("ocr_line", "poly 10 20 110 20 110 60", "a")),
	} {
		if got := parseOne(t, source).Regions; len(got) != 1 || got[0].Box() != (page.Box{X0: 10, Y0: 20, X1: 110, Y1: 60}) {
			t.Errorf("got %+v from %s", got, source)
		}
	}
	line := parseOne(t, hocrFile(hocr("ocr_line", "bbox 10 20 110 60; baseline -0.125 -4", "a"))).Regions[0].Lines[0]
	if !slices.Equal(line.Baseline, []page.Point{{X: 10, Y: 56}, {X: 110, Y: 43.5}}) {
		t.Errorf("the baseline is %v", line.Baseline)
	}
}

func TestTextWithNoPlaceIsAnError(t *testing.T) {
	for _, source := range []string{
		pageFile("", "<p:TextRegion>"+says("a")+"</p:TextRegion>"),
		altoFile(`<TextBlock><TextLine><String CONTENT="a"/></TextLine></TextBlock>`),
		hocrFile(hocr("ocr_line", "", "a")),
	} {
		if _, err := Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), "has text, but no coordinates") {
			t.Errorf("got %v from %s", err, source)
		}
	}
}

func TestALTOWithNoUnitIsInTenthsOfMillimetres(t *testing.T) {
	space := func(name string, x, width int) string {
		return fmt.Sprintf(`<%s HPOS="%d" VPOS="0" WIDTH="%d" HEIGHT="2000"/>`, name, x, width)
	}
	file := func(spaces string) []byte {
		return []byte("<alto><Page>" + spaces + block("", word("a", 0)) + "</Page></alto>")
	}
	for _, spaces := range []string{space("PrintSpace", 0, 1000), space("LeftMargin", 0, 100) + space("RightMargin", 900, 100) + space("PrintSpace", 100, 800)} {
		l := parseOne(t, string(file(spaces)))
		if err := l.Fit(2000, 4000); err != nil || l.Regions[0].Box().X1 != 1000 {
			t.Errorf("%s: %v, %v", spaces, l.Regions[0].Box(), err)
		}
		drawing, _ := ReadDrawing(file(spaces))
		if shapes, err := drawing.Shapes(0, 2000, 4000); err != nil || page.Bounds(shapes.Points).X1 != 2000 {
			t.Errorf("%s: the shapes have another scale, %v", spaces, err)
		}
	}
	if _, err := Parse(file(space("PrintSpace", 100, 800))); err == nil || !strings.Contains(err.Error(), "mm10") {
		t.Errorf("a page of unknown size gives %v", err)
	}
}

func TestDirectionsAreInherited(t *testing.T) {
	for _, source := range []string{
		altoFile(block(`BASEDIRECTION="rtl"`, word("a", 0))),
		pageFile(`readingDirection="right-to-left"`, region("r", "<p:TextLine/>")),
		hocrFile(`<p class="ocr_par" dir="rtl">` + hocrLineOf("a") + "</p>"),
	} {
		if !slices.ContainsFunc(parseOne(t, source).Regions[0].Lines, func(l layout.Line) bool { return l.RightToLeft }) {
			t.Errorf("left to right in %s", source)
		}
	}
}

func TestMETSPagesInEveryForm(t *testing.T) {
	const one = `<file ID="1"><FLocat xlink:href="a"/></file><file ID="2"><FLocat xlink:href="b"/></file>`
	const two = `<file ID="1"><FLocat LOCREF="a"/></file><file ID="2"><FLocat LOCREF="b"/></file>`
	const pages = `<div><div TYPE="page" ORDER="10"><fptr FILEID="2"/></div><div TYPE="page" ORDER="9"><fptr FILEID="1"/></div></div>`
	for source, want := range map[string]string{
		one + "<structMap>" + pages + "</structMap>":                        "[[a] [b]]",
		one + `<structMap TYPE="LOGICAL">` + pages + "</structMap>":         "[[a] [b]]",
		two + "<structSec><structMap>" + pages + "</structMap></structSec>": "[[a] [b]]",
		two: "[[a] [b]]",
		strings.Replace(one, "<FLocat", `<FLocat xlink:href="url"/><FLocat`, 1) + "<structMap>" + pages + "</structMap>": "[[url a] [b]]",
	} {
		if mets, err := parseMETS([]byte("<mets>" + source + "</mets>")); err != nil || fmt.Sprint(mets.Pages) != want {
			t.Errorf("got %v, %v from %s", mets.Pages, err, source)
		}
	}
}
