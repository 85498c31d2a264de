package layout_test

import (
	"fmt"

	"foxing/layout"
	"foxing/page"
)

func ExampleLayout_Fit() {
	// Coordinates in 1200ths of an inch, for a scan at 150 dpi.
	l := layout.Layout{Width: 12000, Height: 24000, Regions: []layout.Region{{Polygon: []page.Point{{X: 1200, Y: 2400}, {X: 3600, Y: 4800}}}}}
	fmt.Println(l.Fit(1500, 3000), l.Regions[0].Box())
	// Output: <nil> {150 300 450 600}
}
