package verso_test

import (
	"fmt"
	"slices"

	"foxing/synth/verso"
)

func ExampleNew() {
	back := verso.New()(200, 100, 16, 1)
	fmt.Println(back.Width, back.Height, "inked:", slices.Min(back.Pix) < 128)
	// Output: 200 100 inked: true
}
