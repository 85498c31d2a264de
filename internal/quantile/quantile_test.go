package quantile_test

import (
	"fmt"

	"foxing/internal/quantile"
)

func Example() {
	fmt.Println(quantile.Bin([]int{0, 5, 0, 3, 2}, 0.5), quantile.Bin([]int{0, 5, 0, 3, 2}, 0.51), quantile.Bin([]int{}, 0.5))
	fmt.Println(quantile.Of([]int{40, 10, 30, 20}, 0.5), quantile.Of([]int{40, 10, 30, 20}, 1), quantile.Of([]int{}, 1))
	fmt.Println(quantile.Median([]int{40, 10, 30, 20}), quantile.Median([]int{3, 1, 2}))
	// Output:
	// 1 3 0
	// 20 40 0
	// 30 2
}
