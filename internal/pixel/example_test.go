package pixel_test

import (
	"fmt"

	"foxing/internal/pixel"
)

func ExampleBlur() {
	sharp, soft := []uint8{255, 255, 0, 255, 255}, make([]uint8, 5)
	pixel.Blur(soft, sharp, 5, 1, 1)
	fmt.Printf("%d\n", soft)
	// Output: [255 191 128 191 255]
}
