package crop_test

import (
	"fmt"

	"foxing/layout"
	"foxing/layout/crop"
	"foxing/page"
)

func ExampleCutter_Crops() {
	left, right := page.Box{X1: 736, Y1: 600}.Quad(), page.Box{X0: 750, X1: 1486, Y1: 500}.Quad()
	l := &layout.Layout{Regions: []layout.Region{{Polygon: left[:]}, {Polygon: right[:]}}}
	var cutter crop.Cutter
	for window := range cutter.Crops(page.NewImage(1500, 600, 1), l, crop.DefaultStride) {
		fmt.Println(window.Offset, window.Regions)
	}
	// Output:
	// 0 [{{0 0 736 600} 0 300} {{750 0 1486 136} 300 368}]
	// 128 [{{0 256 736 600} 0 172} {{750 0 1486 392} 172 368}]
	// 182 [{{0 364 736 600} 0 118} {{750 0 1486 500} 118 368}]
}
