package synthetic_test

import (
	"context"
	"fmt"
	"io"

	"foxing/datasets"
	"foxing/datasets/synthetic"
	"foxing/recipe"
)

func ExampleGenerate() {
	clean, err := recipe.Load("clean")
	if err != nil {
		fmt.Println(err)
		return
	}
	options := synthetic.Options{Recipe: clean, Count: 20}
	summary, err := synthetic.Generate(context.Background(), options, datasets.Output{Stream: io.Discard, Seed: 1})
	fmt.Println(summary.Rows, err)
	// Output: map[train:20] <nil>
}
