package page_test

import (
	"math"
	"slices"
	"testing"

	"foxing/page"
)

func TestRegionsKeepTheirLinesWhenOthersLeaveThePage(t *testing.T) {
	var p page.Page
	p.Reset(100, 100)
	for _, tops := range [][]int32{{0}, {20, 40}, {60, 80}} {
		first := len(p.Lines)
		for _, top := range tops {
			p.AddLine("", page.Box{X0: 10, Y0: top, X1: 90, Y1: top + 10}, float32(top+8))
		}
		p.AddRegion(page.Paragraph, first)
		p.AddRule(page.Box{X0: 10, Y0: tops[len(tops)-1] + 12, X1: 90, Y1: tops[len(tops)-1] + 13})
	}
	p.MoveLabels(func(at page.Point) page.Point { return page.Point{X: at.X, Y: at.Y - 35} })
	var got [][2]int32
	for _, region := range p.Regions {
		got = append(got, [2]int32{region.FirstLine, region.EndLine})
	}
	if want := [][2]int32{{0, 1}, {1, 1}, {1, 3}, {3, 3}}; !slices.Equal(got, want) {
		t.Errorf("the regions have the lines %v, not %v", got, want)
	}
	if box := page.Bounds(p.Regions[0].Polygon); box != (page.Box{X0: 10, Y0: 0, X1: 90, Y1: 15}) {
		t.Errorf("the first region is at %v", box)
	}
}

func TestStraighten(t *testing.T) {
	var p page.Page
	var line page.Image
	p.Reset(200, 100)
	for i := range p.Pix {
		p.Pix[i] = uint8(i * 7)
	}
	p.AddLine("", page.Box{X0: 20, Y0: 40, X1: 180, Y1: 60}, 55)
	const border = 3
	p.Straighten(&line, p.Lines[0])
	for y := range 20 + 2*border {
		if !slices.Equal(line.Row(y), p.Row(40 - border + y)[20-border:180+border]) {
			t.Fatalf("row %d of an upright line is not the page's", y)
		}
	}

	// A black bar on the baseline is bent with its label, and must come out level.
	bend := func(x float32) float32 { return 10*float32(math.Sin(float64(x)/40)) + (x-100)/10 }
	p.Fill(page.White)
	for x := 20; x < 180; x++ {
		for y := 50; y < 55; y++ {
			p.Row(y + int(math.Round(float64(bend(float32(x)+0.5)))))[x] = 0
		}
	}
	p.BendLabels(func(at page.Point) page.Point { return page.Point{X: at.X, Y: at.Y + bend(at.X)} }, 8)
	p.Straighten(&line, p.Lines[0])
	level := 0
	for y := range line.Height {
		if slices.Max(line.Row(y)[10:line.Width-10]) < 64 {
			level++
		}
	}
	if level < 3 || line.Height > 30 {
		t.Errorf("%d rows of the bar are level, in a line %d tall", level, line.Height)
	}
}
