package cloud_test

import (
	"context"
	"fmt"
	"os"

	"foxing/cloud"
	"foxing/datasets"
)

func ExampleEnable() {
	ctx := context.Background()
	cloud.Enable(ctx, os.Stderr)
	report, err := datasets.Verify(ctx, "s3://my-bucket/pages", nil)
	fmt.Println(report, err)
}
