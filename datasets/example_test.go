package datasets_test

import (
	"context"
	"fmt"
	"io"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/page"
	"foxing/pipeline"
)

func ExampleRun() {
	type swatch struct{ Name string }
	dataset := datasets.Dataset[string, swatch]{
		Kind: "swatches", Width: 16, Height: 16, Units: pipeline.Each([]string{"black", "grey"}),
		NewMaker: func() (datasets.Maker[string, swatch], error) {
			im := page.NewImage(16, 16, 1)
			return datasets.MakerFunc[string, swatch](func(_ context.Context, number int64, name string, out *datasets.Rows[swatch]) error {
				im.Fill(uint8(128 * number))
				return out.Add(number, store.Train, im, &swatch{name})
			}), nil
		},
	}
	summary, err := datasets.Run(context.Background(), dataset, datasets.Output{Stream: io.Discard})
	fmt.Println(summary.Rows, err)
	// Output: map[train:2] <nil>
}
