package synth

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"foxing/datasets"
)

type verifyCommand struct {
	Dataset string `arg:"" help:"A folder that any Foxing command wrote."`
	Parts   int64  `placeholder:"N" help:"The N of --part I/N, to be told which parts to run again."`
}

func (*verifyCommand) Help() string {
	return `The exit status is 0 if the dataset is whole, and 1 if a shard is missing or damaged.

Examples:

	synth verify parquet
	synth verify pages --parts 64`
}

func (c *verifyCommand) Run(ctx context.Context) error {
	report, err := datasets.Verify(ctx, c.Dataset, os.Stderr)
	if err != nil {
		return err
	}
	_, err = fmt.Println(report)
	return cmp.Or(report.Err(c.Parts), err)
}
