package scans

import (
	"context"
	"io"
	"os"

	"foxing/internal/cli"
	"foxing/internal/textindex"
	"foxing/trainer/reader"
	"foxing/trainer/text"
)

type index struct {
	Input      pageFlags `embed:""`
	Out        string    `required:"" short:"o" placeholder:"DIR" help:"The folder of the index."`
	Model      string    `placeholder:"NAME|DIR|none" help:"The sentence model that gives passages their meaning, or none to index wording alone (default: the index's own, or sentence-transformers/all-MiniLM-L6-v2)."`
	Reader     string    `placeholder:"RUN" help:"The reader for pages that have no text in a layout file (default: the built-in one)."`
	DropOthers bool      `help:"Drop all scans from the index that this command does not name, and not only deleted ones."`
	Workers    int       `placeholder:"N" help:"Parallel workers (default: the CPUs available)."`
	Quiet      bool      `short:"q" help:"Show no progress and no summary."`
}

func (*index) Help() string {
	return `A page's text is that of its PAGE, ALTO or hOCR file, or else it is read. Running the command again adds new and changed scans, drops deleted ones, and finishes an interrupted run.

Examples:

	scans index newspapers --out index
	scans index newspapers --layout detect --out index
	scans index zeitungen --model sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --out index`
}

func (c *index) Run(ctx context.Context) error {
	input, err := c.Input.input()
	if err != nil {
		return err
	}
	output, err := (&cli.FileFlags{Out: c.Out, Workers: c.Workers, Quiet: c.Quiet}).Output()
	if err != nil {
		return err
	}
	model, err := reader.Open(ctx, c.Reader)
	if err != nil {
		return err
	}
	defer model.Close()
	return cli.FinishFiles(textindex.Update(ctx, textindex.UpdateOptions{
		Input: input, Folder: c.Out, Reader: model, DropOthers: c.DropOthers,
		Models: sentenceModels(output.Progress), Model: c.Model, DefaultModel: text.EmbeddingModel,
		Workers: c.Workers, Progress: output.Progress, Warnings: os.Stderr,
	}))
}

// sentenceModels shows downloads on a log, which may be nil.
func sentenceModels(log io.Writer) textindex.Models {
	return func(ctx context.Context, name string) (textindex.Model, error) {
		return text.OpenEmbedder(ctx, name, log)
	}
}
