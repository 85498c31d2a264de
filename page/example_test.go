package page_test

import (
	"fmt"

	"foxing/page"
)

func ExamplePage_MoveLabels() {
	var p page.Page
	p.Reset(100, 40)
	box := page.Box{X0: 10, Y0: 10, X1: 50, Y1: 20}
	p.Words = append(p.Words, page.Word{Text: "brig", Box: box, Quad: box.Quad()})

	p.MoveLabels(func(at page.Point) page.Point { return page.Point{X: at.X + 60, Y: at.Y} })
	fmt.Println(p.Words[0].Box, p.Words[0].Cut)
	// Output: {70 10 100 20} true
}
