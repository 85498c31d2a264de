package scans_test

import (
	"context"
	"fmt"

	"foxing/datasets"
	"foxing/datasets/scans"
	"foxing/scan"
)

func ExampleCrop() {
	options := scans.CropOptions{Input: scan.Input{Paths: []string{"newspapers"}}, Validation: 0.05}
	summary, err := scans.Crop(context.Background(), options, datasets.Output{Folder: "crops"})
	fmt.Println(summary.Rows, err)
}
