package pipeline_test

import (
	"context"
	"fmt"
	"strings"

	"foxing/pipeline"
)

func ExampleMap() {
	newWorker := func() (func(context.Context, string) (string, error), error) {
		return func(_ context.Context, word string) (string, error) { return strings.ToUpper(word), nil }, nil
	}
	err := pipeline.Map(context.Background(), 4, pipeline.Each([]string{"in", "their", "order"}), newWorker,
		func(word string) error {
			fmt.Println(word)
			return nil
		})
	fmt.Println(err)
	// Output:
	// IN
	// THEIR
	// ORDER
	// <nil>
}
