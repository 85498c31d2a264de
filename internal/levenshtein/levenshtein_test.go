package levenshtein_test

import (
	"fmt"

	"foxing/internal/levenshtein"
)

func ExampleDistance() {
	fmt.Println(levenshtein.Distance([]rune("kitten"), []rune("sitting")))
	// Output: 3
}
