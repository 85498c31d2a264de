package plural_test

import (
	"fmt"

	"foxing/internal/plural"
)

func ExampleCount() {
	fmt.Println(plural.Count(0, "pages"), "/", plural.Count(1, "rows of tests"), "/", plural.Count(1, "MB"))
	// Output: 0 pages / 1 row of tests / 1 MB
}
