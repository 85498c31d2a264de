package report_test

import (
	"fmt"

	"foxing/page"
	"foxing/trainer/internal/report"
)

func ExampleSaliency() {
	spot := report.Spot{Box: page.Box{X0: 16, Y0: 16, X1: 32, Y1: 32}, Strength: 0.9}
	shaded := report.Saliency(page.NewImage(64, 64, 1), []report.Spot{spot}, nil)
	fmt.Println("outside", shaded.At(0, 0), "inside", shaded.At(20, 20))
	// Output: outside {255 255 255 255} inside {255 210 120 255}
}
