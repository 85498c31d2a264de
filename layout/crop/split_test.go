package crop

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"foxing/layout"
	"foxing/page"
)

// printLines returns lines 40 apart, and draws each as a bar whose level is its text.
func printLines(im page.Image, first, count, x0, x1, y int) (lines []layout.Line) {
	for n := first; n < first+count; n, y = n+1, y+40 {
		lines = append(lines, layout.Line{Text: fmt.Sprint(n), Polygon: outline(x0, y, x1, y+24)})
		for row := y; row < y+24; row++ {
			fill(im.Row(row)[x0:x1], []uint8{uint8(3 * n)})
		}
	}
	return lines
}

// expectShown checks that the crops hold the lines from 0 to count in order, and show the ends of each.
func expectShown(t *testing.T, im page.Image, region layout.Region, count int) {
	t.Helper()
	next := 0
	for _, crop := range crops(im, &layout.Layout{Regions: []layout.Region{region}}, 300) {
		for text := range strings.FieldsSeq(*crop.Text) {
			var n int
			_, _ = fmt.Sscan(text, &n)
			widest := 0
			for y := range crop.Height {
				widest = max(widest, strings.Count(string(crop.Row(y)), string([]byte{uint8(3 * n)})))
			}
			if n > next || widest < page.Side*9/10 {
				t.Fatalf("line %d is shown %d wide where %d is due", n, widest, next)
			}
			next = max(next, n+1)
		}
	}
	if next != count {
		t.Errorf("%d of %d lines", next, count)
	}
}

func TestARegionOfTwoColumnsIsReadInItsFilesOrder(t *testing.T) {
	im := page.NewImage(900, 1400, 1)
	lines := slices.Concat(
		printLines(im, 0, 1, 50, 850, 20), printLines(im, 1, 30, 50, 430, 60), printLines(im, 31, 30, 470, 850, 60), printLines(im, 61, 1, 50, 850, 1260),
	)
	expectShown(t, im, layout.Region{Polygon: outline(0, 0, 900, 1400), Lines: lines}, 62)
}

func TestACaptionStaysWithItsParagraphAndKeepsItsOrder(t *testing.T) {
	im := page.NewImage(900, 400, 1)
	region := layout.Region{Polygon: outline(50, 20, 850, 300), Lines: append(printLines(im, 0, 6, 400, 850, 20), printLines(im, 6, 2, 50, 300, 100)...)}
	crop := crops(im, &layout.Layout{Regions: []layout.Region{region}}, DefaultStride)[0]
	if len(crop.Regions) != 1 || strings.ReplaceAll(*crop.Text, "\n", "") != "01234567" {
		t.Errorf("%q in %v", *crop.Text, crop.Regions)
	}
}

func TestLinesOutsideTheirRegionAreShown(t *testing.T) {
	im := page.NewImage(900, 900, 1)
	lines := printLines(im, 0, 20, 50, 450, 20)
	for _, polygon := range [][]page.Point{outline(50, 135, 450, 530), outline(50, 20, 300, 810), outline(600, 0, 800, 100)} {
		expectShown(t, im, layout.Region{Polygon: polygon, Lines: lines}, 20)
	}
}

func TestARegionIsLevelledByItsOwnAngle(t *testing.T) {
	im := page.NewImage(500, 500, 1)
	for y := 100; y < 100+page.Side; y++ {
		clear(im.Row(y)[100:120]) // the first line of text that runs up the page
	}
	l := &layout.Layout{Skew: 1, Regions: []layout.Region{{Polygon: outline(100, 100, 400, 100+page.Side), Skew: 90}}}
	crop := crops(im, l, DefaultStride)[0]
	if slices.Max(crop.Row(10)[2:page.Side-2]) > 0 || slices.Min(crop.Row(30)) < page.White {
		t.Error("the line does not lie along the top")
	}
}
