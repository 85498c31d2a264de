package synth

import (
	"context"
	"os"

	"foxing/internal/cli"
	"foxing/internal/fit"
	"foxing/trainer/reader"
)

type fitCommand struct {
	Paths     []string  `arg:"" name:"scan|dir" help:"Scanned pages in any format that Foxing reads, or folders of them. They need no labels."`
	Out       string    `required:"" short:"o" placeholder:"FILE.yaml" help:"The recipe. FILE.ttc gets the scans' own letters, and FILE.png a sheet to judge it by."`
	Shape     fit.Shape `placeholder:"column|crop|page" help:"What the recipe makes: pieces of a column or whole pages at the scans' resolution, or crops like those of scans crop (default: column)."`
	Pages     int       `default:"12" placeholder:"N" help:"The most pages to look at, spread evenly over the scans (default: 12)."`
	Fonts     []string  `sep:"none" placeholder:"DIR|FILE|FAMILY" help:"Fonts to choose the nearest from. Repeat it for more (default: those of the built-in recipes)."`
	NoLetters bool      `help:"Set type in the nearest faces alone, and take no letters from the scans."`
	Text      []string  `sep:"none" placeholder:"PATH" help:"Text to set while fitting, for a script that the reader does not know (default: what it reads in the scans)."`
	Model     string    `placeholder:"RUN" help:"A reader that trainer pretrain has made (default: the built-in one, for English, German and French)."`

	Scans     cli.ScanFlags `embed:""`
	Overwrite bool          `help:"Also replace Foxing's files that were edited since. Other files are never replaced."`
	Workers   int           `placeholder:"N" help:"Parallel workers (default: the CPUs available). Never changes the output."`
	Quiet     bool          `short:"q" help:"Show no progress and no summary."`
}

func (*fitCommand) Help() string {
	return `It measures the size and the pitch of the type, the columns, the ink, the paper and the binarisation. It makes fonts of the letters that it can read, and finds the nearest faces for the rest.

Examples:

	synth fit newspapers/ --out mine.yaml
	synth generate --recipe mine.yaml --text books/ --export lines --out lines
	synth fit newspapers/ --shape crop --out crops.yaml`
}

func (c *fitCommand) Run(ctx context.Context) error {
	input, err := c.Scans.Input(c.Paths)
	if err != nil {
		return err
	}
	options := fit.Options{
		Input: input, Shape: c.Shape, Pages: c.Pages, Fonts: c.Fonts, Text: c.Text, NoLetters: c.NoLetters,
		Out: c.Out, Overwrite: c.Overwrite, Workers: c.Workers, Warnings: os.Stderr,
	}
	if !c.Quiet {
		options.Progress = os.Stderr
	}
	if err := options.Check(); err != nil {
		return cli.Usagef("%w", err)
	}
	if err := cli.CheckWorkers(c.Workers); err != nil {
		return err
	}
	model, err := reader.Open(ctx, c.Model)
	if err != nil {
		return err
	}
	defer model.Close()
	options.Model = model
	return cli.FinishFiles(fit.Run(ctx, options))
}
