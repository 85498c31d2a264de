package preview_test

import (
	"fmt"
	"image/color"
	"testing"

	"foxing/internal/preview"
	"foxing/page"
)

func ExampleSheet() {
	sample := preview.Sample{Split: "train", Image: page.NewImage(page.Side, page.Side, 1)}
	sheet, err := preview.Sheet([]preview.Sample{sample, sample}, preview.Look{})
	fmt.Println(sheet.Bounds().Size(), err)
	// Output: (760,400) <nil>
}

func TestOverlaysLieWhereTheLabelsSay(t *testing.T) {
	sample := preview.Sample{Image: page.NewImage(64, 48, 1)}
	sample.AnswerPatches = []int{5, 99} // the second is off the page
	sample.Words = []page.Box{{X0: 40, Y0: 4, X1: 60, Y1: 10}}
	for _, look := range []preview.Look{{Scale: 1}, {Scale: 1, Labels: true}, {Scale: 3, Labels: true}} {
		sheet, err := preview.Sheet([]preview.Sample{sample}, look)
		if err != nil {
			t.Fatal(err)
		}
		const margin = 8
		marked := func(x, y int) bool {
			return sheet.RGBAAt(margin+x*look.Scale, margin+y*look.Scale) != color.RGBA{255, 255, 255, 255}
		}
		if !marked(16, 16) || !marked(31, 31) || marked(15, 16) || marked(32, 31) {
			t.Errorf("%+v: patch 5 is not what is shaded", look)
		}
		if marked(60, 6) != look.Labels || marked(50, 10) != look.Labels || marked(59, 9) {
			t.Errorf("%+v: the word's outline is wrong", look)
		}
	}
}
