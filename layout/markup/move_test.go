package markup_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"foxing/internal/testenv"
	"foxing/layout"
	"foxing/layout/markup"
	"foxing/page"
)

func moved(t *testing.T, source string, n, width, height int, warp func(page.Point) page.Point) string {
	t.Helper()
	shapes, err := testenv.Must(markup.ReadDrawing([]byte(source))).Shapes(n, width, height)
	if err != nil {
		t.Fatal(err)
	}
	points := slices.Clone(shapes.Points)
	for i, point := range points {
		points[i] = warp(point)
	}
	return string(shapes.Marshal(points, `a&"b.png`))
}

func TestOnlyCoordinatesAndTheImageChange(t *testing.T) {
	shift := func(p page.Point) page.Point { return page.Point{X: p.X - 3, Y: p.Y + 2} }
	for _, c := range []struct {
		n        int
		from, to string
	}{{
		0,
		`<PcGts><!-- kept --><Page imageFilename='x.tif' imageWidth="100" imageHeight="50"><AlternativeImage filename="b.tif"/>
		<TextRegion id="r" custom="a&amp;b"><Coords points = "1,5 90,5 90,49"/><Coords><Point x="10" y="20"/></Coords></TextRegion></Page></PcGts>`,
		`<PcGts><!-- kept --><Page imageFilename='a&amp;&#34;b.png' imageWidth="100" imageHeight="50">
		<TextRegion id="r" custom="a&amp;b"><Coords points = "0,7 87,7 87,50"/><Coords><Point x="7" y="22"/></Coords></TextRegion></Page></PcGts>`,
	}, {
		1, // of two pages, in Latin-1, with ten units to a pixel
		`<?xml version="1.0" encoding="ISO-8859-1"?><alto><fileName>x.tif</fileName><Page ID="1"></Page><Page WIDTH="1000" HEIGHT="500">
		<TextLine HPOS="100" VPOS="100.0" WIDTH="300" HEIGHT="50" BASELINE="140"><String CONTENT="` + "\xe4" + `"/><SP HPOS="200" VPOS="100" WIDTH="9"/></TextLine>
		<TextLine BASELINE="100 200 400 200"/></Page></alto>`,
		`<?xml version="1.0" encoding="UTF-8"?><alto><fileName>a&amp;&#34;b.png</fileName><Page WIDTH="1000" HEIGHT="500">
		<TextLine HPOS="70" VPOS="120" WIDTH="300" HEIGHT="50" BASELINE="160"><String CONTENT="ä"/><SP HPOS="170" VPOS="120" WIDTH="9"/></TextLine>
		<TextLine BASELINE="70 220 370 220"/></Page></alto>`,
	}} {
		if got := moved(t, c.from, c.n, 100, 50, shift); got != c.to {
			t.Errorf("got\n%s\nwant\n%s", got, c.to)
		}
	}
}

func TestABentSideGainsCorners(t *testing.T) {
	got := moved(t, `<PcGts><Page><Baseline points="0,10 80,10"/></Page></PcGts>`, 0, 100, 50, func(p page.Point) page.Point {
		return page.Point{X: p.X, Y: p.Y + 10 - max(p.X-40, 40-p.X)/4}
	})
	if !strings.Contains(got, `"0,10 36,19 44,19 80,10"`) {
		t.Error(got)
	}
}

func TestRealFilesFollowAWarp(t *testing.T) {
	const shrunk = 0.9
	shrink := func(p page.Point) page.Point { return page.Point{X: p.X * shrunk, Y: p.Y * shrunk} }
	paths, _ := filepath.Glob(filepath.Join(testenv.Data(t, "formats"), "[ap][la]*", "*.xml")) // alto and page
	if len(paths) == 0 {
		t.Fatal("no files")
	}
	lines := func(l *layout.Layout) (texts []string, boxes []page.Box) {
		for _, region := range l.Regions {
			texts, boxes = append(texts, region.Text), append(boxes, region.Box())
			for _, line := range region.Lines {
				boxes = append(boxes, line.Box())
			}
		}
		return texts, boxes
	}
	for _, path := range paths {
		source, unread := os.ReadFile(path)
		before, unparsed := markup.Parse(slices.Clone(source))
		if err := errors.Join(unread, unparsed); err != nil {
			t.Fatal(err)
		}
		width, height := int(before[0].Width), int(before[0].Height)
		if width == 0 {
			width, height = 10000, 10000
		}
		after, err := markup.Parse([]byte(moved(t, string(source), 0, width, height, shrink)))
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		before[0].Move(shrink)
		wantTexts, want := lines(before[0])
		texts, got := lines(after[0])
		if !reflect.DeepEqual(texts, wantTexts) || len(got) != len(want) {
			t.Fatalf("%s: the text changed", path)
		}
		for i, box := range got {
			for k, corner := range box.Quad() {
				if other := want[i].Quad()[k]; math.Hypot(float64(corner.X-other.X), float64(corner.Y-other.Y)) > 1.5 {
					t.Fatalf("%s: got %v, want %v", path, box, want[i])
				}
			}
		}
	}
}
