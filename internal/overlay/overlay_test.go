package overlay

import (
	"fmt"

	"foxing/layout"
	"foxing/page"
)

func ExampleDraw() {
	outline := page.Box{X0: 200, Y0: 200, X1: 1000, Y1: 4800}.Quad()
	picture := Draw(page.NewImage(1200, 4800, 1), &layout.Layout{Regions: []layout.Region{{Polygon: outline[:]}}})
	fmt.Println(picture.Width, picture.Height)
	fmt.Println("edge", rgb(picture.Row(1000)[3*500:]), "inside", rgb(picture.Row(1000)[3*300:]))
	// Output:
	// 600 2400
	// edge [0 114 178] inside [255 255 255]
}
