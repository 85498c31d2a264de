package option_test

import (
	"fmt"

	"foxing/internal/option"
)

func ExampleErrorf() {
	err := fmt.Errorf("pages: %w", option.Errorf("{Format|--format} is %q", "{a|b}"))
	fmt.Println(err)
	fmt.Println(option.Message(err))
	// Output:
	// pages: Format is "{a|b}"
	// pages: --format is "{a|b}"
}
