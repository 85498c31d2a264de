package markup

import (
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"foxing/internal/testenv"
	"foxing/layout"
	"foxing/page"
)

func between(x0, y0, x1, y1 float32) []page.Point {
	return rectangle(page.Point{X: x0, Y: y0}, page.Point{X: x1, Y: y1})
}

func expectIn(t *testing.T, written []byte, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(string(written), want) {
			t.Errorf("%s is not in\n%s", want, written)
		}
	}
}

func TestConfidencesAndDirectionsAreWritten(t *testing.T) {
	words := []layout.Word{{Text: "א", Max: page.Point{X: 9, Y: 9}, Confidence: 0.25}}
	l := &layout.Layout{Width: 99, Height: 99, Regions: []layout.Region{{Polygon: between(0, 0, 50, 50), Lines: []layout.Line{
		{Text: "א", Polygon: between(0, 0, 9, 9), Words: words, RightToLeft: true, Confidence: 0.5},
		{Text: "A", Polygon: between(0, 20, 9, 29), Confidence: 0.75},
	}}}}
	expectIn(t, MarshalPAGE(l, "", time.Time{}), `conf="0.250"`, `conf="0.500"`, `id="r1" readingDirection="right-to-left"`, `_l2" readingDirection="left-to-right"`)
	expectIn(t, MarshalALTO(l, ""), `WC="0.250" CONTENT="א"`, `WC="0.750" CONTENT="A"`, `"4.3"`, `BASEDIRECTION="rtl"`, `BASEDIRECTION="ltr"`)
}

func TestWordsAreTrimmedAndRegionsGrow(t *testing.T) {
	words := []layout.Word{{Min: page.Point{X: 20, Y: 7}, Max: page.Point{X: 40, Y: 33}}}
	l := &layout.Layout{Width: 99, Height: 99, Regions: []layout.Region{
		{Polygon: between(10, 10, 50, 30), Lines: []layout.Line{{Polygon: between(10, 10, 60, 30), Words: words}}},
		{Kind: layout.Rule, Polygon: between(-5, 50, 120, 50.2)},
	}}
	got := parseOne(t, string(MarshalPAGE(l, "", time.Time{}))).Regions
	boxes := [...]page.Box{got[0].Box(), got[0].Lines[0].Words[0].Box(), got[1].Box()}
	if boxes != [...]page.Box{{X0: 10, Y0: 10, X1: 60, Y1: 30}, {X0: 20, Y0: 10, X1: 40, Y1: 30}, {X0: 0, Y0: 50, X1: 98, Y1: 51}} {
		t.Errorf("the region, the word and the rule are at %v", boxes)
	}
	if words[0].Polygon != nil || l.Regions[0].Box().X1 != 50 {
		t.Error("writing changed the layout")
	}
}

func TestARegionGrowsForALineThatCrossesItsNotch(t *testing.T) {
	notched := []page.Point{{X: 0, Y: 0}, {X: 90, Y: 0}, {X: 90, Y: 90}, {X: 0, Y: 90}, {X: 0, Y: 50}, {X: 70, Y: 50}, {X: 70, Y: 44}, {X: 0, Y: 44}}
	w := writer{size: page.Point{X: 100, Y: 100}}
	for corners, line := range map[int][]page.Point{4: between(10, 30, 60, 60), 8: between(10, 10, 90, 44)} {
		if got := w.nested(layout.Region{Polygon: notched, Lines: []layout.Line{{Polygon: line}}}).Polygon; len(got) != corners {
			t.Errorf("around %v the region is %v", line, got)
		}
	}
}

func TestAFileGroupIsAddedOnce(t *testing.T) {
	const source = `<m:mets xmlns:m="http://www.loc.gov/METS/">
  <m:fileSec>
    <m:fileGrp USE="IMG"><m:file ID="i"><m:FLocat LOCREF="i.png"/></m:file></m:fileGrp>
    <m:fileGrp USE="GT"><m:file ID="g" MIMETYPE="` + pageMediaType + `"><m:FLocat LOCREF="g.xml"/></m:file></m:fileGrp>
  </m:fileSec>
  <m:structMap><m:div TYPE="page">
    <m:fptr FILEID="i"/>
    <m:fptr FILEID="g"/>
    <m:div TYPE="area"/>
  </m:div></m:structMap>
</m:mets>`
	group := FileGroup{Name: "NEW", Files: map[int]string{0: `a&"b.xml`}}
	once := testenv.Must(group.AddTo([]byte(source)))
	if twice := testenv.Must(group.AddTo([]byte(string(once)))); string(twice) != string(once) {
		t.Errorf("adding it again makes\n%s\nof\n%s", twice, once)
	}
	group.Relocate = func(reference string) string { return "../" + reference }
	for want, written := range map[string][]byte{`i.png g.xml a&"b.xml`: once, `../i.png a&"b.xml`: testenv.Must(group.AddTo([]byte(source)))} {
		testenv.Check(t, xml.Unmarshal(written, new(struct{})))
		expectIn(t, written, "<m:fptr FILEID=\"NEW_0001\"/>\n    <m:div")
		if mets := testenv.Must(parseMETS(written)); strings.Join(mets.Pages[0], " ") != want || strings.Join(mets.Files, " ") != want {
			t.Errorf("got %+v from\n%s", mets, written)
		}
	}
}
