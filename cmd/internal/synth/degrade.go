package synth

import (
	"cmp"
	"context"
	"os"

	"foxing/datasets/serve"
	"foxing/internal/cli"
	"foxing/scan"
)

type degradeCommand struct {
	Paths    []string `arg:"" name:"image|dir" help:"JPEG, PNG, TIFF, JPEG 2000, PDF or other image files, or folders of them; or - for an Arrow stream of images."`
	Recipe   string   `placeholder:"NAME|FILE" help:"The recipe whose effects to apply (default: newsprint)."`
	Severity *float64 `placeholder:"X" help:"How degraded: 0 is as given, 1 barely legible (default: 0.5, the recipe's own look)."`
	Copies   int      `default:"1" placeholder:"N" help:"Differently aged copies of each page, named NAME-1, NAME-2… (default: 1)."`
	Seed     uint64   `placeholder:"N" help:"Seed of all random choices (default: 0)."`
	Channels int      `enum:"1,3" default:"3" placeholder:"1|3" help:"1 for grey images, 3 to allow colour (default: 3)."`
	Export   string   `placeholder:"lines" help:"Write the transcribed lines of each page, with .gt.txt, in place of the page."`

	Scans cli.ScanFlags `embed:""`
	Files cli.FileFlags `embed:""`
}

func (*degradeCommand) Help() string {
	return `Each page becomes a PNG with its scan's folders and base name. A PAGE or ALTO file beside the scan is copied with its coordinates moved as the pixels were. A JSON file lists the effects, and the words that they destroyed.

Examples:

	synth degrade ground-truth --copies 5 --out aged
	synth degrade ground-truth --copies 5 --export lines --out lines
	synth degrade page.tif --severity 0.8 --channels 1 --out aged
	synth generate --recipe clean | synth degrade - --out - | python train.py`
}

func (c *degradeCommand) Run(ctx context.Context) error {
	if err := cli.CheckCopies(c.Copies); err != nil {
		return err
	}
	if c.Export != "" && c.Export != "lines" {
		return cli.Usagef("--export is %q; it must be lines, since a page's PAGE or ALTO file comes with it anyway", c.Export)
	}
	input, err := c.Scans.Input(c.Paths)
	if err != nil {
		return err
	}
	options := scan.DegradeOptions{Input: input, Copies: c.Copies, Channels: c.Channels, Seed: c.Seed, Lines: c.Export != ""}
	options.Output, err = c.Files.OutputFor(c.Paths)
	if err != nil {
		return err
	}
	options.Recipe, err = cli.LoadRecipe(cmp.Or(c.Recipe, defaultRecipe), c.Severity)
	if err != nil {
		return err
	}
	if options.Recipe.Strip != nil {
		return cli.Usagef("the recipe %s makes strips, and has no effects", options.Recipe.Name)
	}
	if cli.IsStream(c.Paths) {
		if c.Copies > 1 || c.Export != "" {
			return cli.Usagef("--copies and --export are for files; in a stream, send an image again with another index")
		}
		return serve.Degrade(ctx, os.Stdin, os.Stdout, options)
	}
	return cli.FinishFiles(scan.Degrade(ctx, options))
}
