package chance_test

import (
	"fmt"

	"foxing/internal/chance"
)

func ExampleStream() {
	draw := func(index int64, purpose string) uint64 { return chance.Stream(7, index, purpose).Uint64() }
	first := draw(0, "size")
	fmt.Println(draw(0, "size") == first, draw(1, "size") == first, draw(0, "face") == first)
	// Output: true false false
}
