package scans

import (
	"context"
	"os"

	"foxing/datasets/serve"
	"foxing/internal/cli"
	"foxing/scan"
	"foxing/trainer/reader"
)

type read struct {
	Input  pageFlags     `embed:""`
	Model  string        `placeholder:"RUN" help:"A reader that trainer pretrain has made (default: the built-in one, for English, German and French)."`
	Lines  bool          `help:"Each image is one line of text."`
	Export string        `placeholder:"page|alto|lines" help:"What to write beside each page's text: PAGE or ALTO XML, or line images with .gt.txt (default: page)."`
	Files  cli.FileFlags `embed:""`
}

func (*read) Help() string {
	return `Each page gets NAME.txt and NAME.xml, which keep its scan's folders. Running the same command again reads only new and changed scans. With - for both the input and --out, requests and answers are Arrow streams.

Examples:

	scans read newspapers --out text
	scans read book.pdf --model my-reader --export alto --out text
	scans read line-images --lines --out text`
}

func (c *read) Run(ctx context.Context) error {
	input, err := c.Input.input()
	if err != nil {
		return err
	}
	output, err := c.Files.OutputFor(input.Paths)
	if err != nil {
		return err
	}
	options := scan.ReadOptions{Input: input, Output: output, Lines: c.Lines, Export: c.Export}
	if err := options.Check(); err != nil {
		return cli.Usagef("--%w", err)
	}
	model, err := reader.Open(ctx, c.Model)
	if err != nil {
		return err
	}
	defer model.Close()
	options.Model = model
	if cli.IsStream(input.Paths) {
		return serve.Read(ctx, os.Stdin, os.Stdout, options)
	}
	return cli.FinishFiles(scan.Read(ctx, options))
}
