package strip_test

import (
	"fmt"

	"foxing/synth/strip"
)

func ExampleDraw() {
	style := strip.Style{
		Width: 1024, PatchWidth: 16, Font: "Liberation Sans", Em: 13.9, Baseline: 12, Prefix: "Start:", Newline: "//", EndPatch: true,
	}
	drawn, err := strip.Draw(style, "The quick fox\nfoxed the page.")
	fmt.Println(drawn.Text, drawn.Image.Width, drawn.Patches, err)
	// Output: Start: The quick fox//foxed the page. 1024 15 <nil>
}
