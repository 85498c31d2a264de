package objective_test

import (
	"fmt"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/preset"
)

func ExampleMasked_Mask() {
	phd := objective.NewMasked(testenv.Must(preset.Load("phd-tiny")).Network, 0, objective.Exact)
	mask, hidden := phd.Mask(feed.Sample{Image: page.NewImage(page.Side, page.Side, 1)}), 0
	for _, masked := range mask {
		if masked {
			hidden++
		}
	}
	fmt.Println(hidden, "of", len(mask))
	// Output: 149 of 529
}
