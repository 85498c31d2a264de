package detect_test

import (
	"fmt"
	"image"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"

	"foxing/layout/detect"
	"foxing/page"
)

func ExampleDetector_Layout() {
	im := page.NewImage(700, 500, 1)
	pen := font.Drawer{Dst: im.Std().(draw.Image), Src: image.Black, Face: inconsolata.Bold8x16}
	lines := []string{"The brig arrived from Jamaica with", "sugar and coffee on Tuesday, after", "a passage of some forty-nine days."}
	for _, x := range []int{50, 370} {
		for row := range 21 {
			pen.Dot = fixed.P(x, 60+18*row)
			pen.DrawString(lines[row%len(lines)])
		}
	}
	var detector detect.Detector
	for _, region := range detector.Layout(im).TextRegions() {
		fmt.Println(region.Box())
	}
	// Output:
	// {43 43 327 428}
	// {363 43 647 429}
}
