package synth

import (
	"context"
	"os"

	"foxing/datasets/render"
	"foxing/internal/cli"
)

type renderCommand struct {
	Tables     []string `arg:"" name:"table|-" help:"CSV, TSV, Excel, JSON Lines, Parquet or Arrow files, or folders of them; or - for an Arrow stream."`
	TextColumn []string `group:"Rows" sep:"none" placeholder:"NAME" help:"The column of texts, or of lists of words. Give two for a pair (default: text)."`
	Overflow   string   `group:"Rows" enum:"truncate,continue" default:"truncate" placeholder:"truncate|continue" help:"Whether text that does not fit is left out and marked, or goes on in further images (default: truncate)."`
	Serve      bool     `group:"Rows" help:"Answer each batch of requests on stdin at once, for a program that keeps the command open."`

	Recipe     string   `group:"Look" placeholder:"NAME|FILE" help:"Any recipe of pages or of strips (default: clean pages in one face at 16 px)."`
	Severity   *float64 `group:"Look" placeholder:"X" help:"How degraded: 0 is clean, 1 barely legible (default: 0.5, the recipe's own look)."`
	Fonts      []string `group:"Look" sep:"none" placeholder:"DIR|FILE|FAMILY" help:"Fonts to draw with. Repeat it for more (default: the recipe's)."`
	PageSize   string   `group:"Look" placeholder:"WxH" help:"The width and height of a page in pixels (default: the recipe's)."`
	PatchWidth *int     `group:"Look" placeholder:"16|32|64" help:"The width of a strip's patches in pixels (default: the recipe's)."`

	Output cli.OutputFlags `embed:""`
}

func (*renderCommand) Help() string {
	return `Each row becomes an image, with all the table's columns, and the box and the patches of each word. File names give the splits.

Examples:

	synth render reviews.csv --out pages
	synth render conll/ --text-column tokens --recipe pixel --out tagged-strips
	synth render pairs.parquet --text-column query --text-column passage --recipe newsprint --out pairs
	synth render articles.jsonl --overflow continue --recipe phd --out articles`
}

func (c *renderCommand) Run(ctx context.Context) error {
	output, err := c.Output.Output()
	if err != nil {
		return err
	}
	options := render.Options{Tables: c.Tables, TextColumns: c.TextColumn, Fonts: c.Fonts, Continue: c.Overflow == "continue"}
	if c.Recipe != "" {
		pages := pageFlags{Recipe: c.Recipe, Severity: c.Severity, PageSize: c.PageSize, Strips: stripFlags{PatchWidth: c.PatchWidth}}
		generated, err := pages.options(0, 0)
		if err != nil {
			return err
		}
		options.Recipe = generated.Recipe
	} else if c.Severity != nil || c.PageSize != "" || c.PatchWidth != nil {
		return cli.Usagef("--severity, --page-size and --patch-width change a recipe; add one, such as --recipe clean")
	}
	if cli.IsStream(c.Tables) {
		options.Tables, options.Stream = nil, os.Stdin
		if err := cli.CheckStdin(); err != nil {
			return err
		}
	}
	if !c.Serve {
		return cli.Finish(render.Build(ctx, options, output))
	}
	if options.Stream == nil || output.Stream == nil || c.TextColumn != nil || output.Part.Count > 1 {
		return cli.Usagef("--serve needs - as its input and its output, and takes no --text-column or --part")
	}
	return render.Serve(ctx, options, output)
}
