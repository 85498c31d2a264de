package preset_test

import (
	"fmt"

	"foxing/internal/testenv"
	"foxing/trainer/internal/preset"
)

func ExampleLoad() {
	phd := testenv.Must(preset.Load("phd"))
	fmt.Printf("%d layers, %d steps of %d pages\n", phd.Network.Layers, phd.Pretrain.Steps, phd.Pretrain.Batch)
	// Output: 12 layers, 1000000 steps of 176 pages
}
