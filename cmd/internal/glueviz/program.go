// Package glueviz builds Visual GLUE: text classification and regression tasks as pictures.
package glueviz

import (
	"context"

	"github.com/alecthomas/kong"

	"foxing/datasets/glue"
	"foxing/datasets/look"
	"foxing/internal/cli"
)

type build struct {
	Task string   `placeholder:"NAME|all" help:"cola, sst2, mrpc, stsb, qqp, mnli, qnli, rte, wnli, all, or a name for your own table (default: the data's name)."`
	Data []string `required:"" sep:"none" placeholder:"PATH" help:"The GLUE folder, one task's folder, or your own TSV, CSV, Excel, JSON Lines, Parquet or Arrow tables. May be repeated."`
	More []string `arg:"" optional:"" name:"path" help:"More files, as from --data *.csv."`
	OCR  bool     `name:"ocr" help:"Add Tesseract's reading of each image as the column ocr_text."`

	TextColumn  []string `group:"Your own table" sep:"none" placeholder:"NAME" help:"The column of a text; give it twice for pairs."`
	LabelColumn string   `group:"Your own table" placeholder:"NAME" help:"The column of the labels."`
	Classes     []string `group:"Your own table" placeholder:"A,B,…" help:"The classes, in the order of their numbers (default: those found, sorted)."`
	Regression  bool     `group:"Your own table" help:"The labels are measurements, even if they are whole numbers."`
	Validation  float64  `group:"Your own table" placeholder:"F" help:"Hold out this share of each class's training rows (default: 0)."`

	Render     string `group:"Strips" enum:",page,strip" default:"" placeholder:"page|strip" help:"Draw each row on a page, or on one line by --recipe ptp or pixel (default: page, and ptp for strips)."`
	StripWidth int    `group:"Strips" placeholder:"N" help:"In pixels (default: 4096 for cola, sst2, mrpc, stsb and wnli; else 8192)."`
	PatchWidth int    `group:"Strips" placeholder:"16|32|64" help:"The width of a patch in pixels (default: the recipe's)."`

	cli.LookFlags   `embed:""`
	cli.OCRFlags    `embed:""`
	cli.OutputFlags `embed:""`
}

func (*build) Help() string {
	return `A file's name gives its split: train, dev (written as validation) or test. Any other file is for training.

Examples:

	glueviz build --task all --data glue_data --out visual-glue
	glueviz build --task mrpc --data glue_data --noisy --copies 4 --out mrpc
	glueviz build --task rte --data glue_data --render strip --out rte-strips
	glueviz build --data letters.csv --validation 0.1 --out letters`
}

func (b *build) Run(ctx context.Context) error {
	out, err := b.Output()
	if err != nil {
		return err
	}
	options := glue.Options{
		Task: b.Task, Data: append(b.Data, b.More...), TextColumns: b.TextColumn, LabelColumn: b.LabelColumn,
		Classes: b.Classes, Regression: b.Regression, Validation: b.Validation,
		Strip: glue.StripOptions{Width: b.StripWidth, PatchWidth: b.PatchWidth},
	}
	options.Look, err = b.look()
	if err != nil {
		return err
	}
	reading, err := b.OCROptions(ctx)
	if err != nil {
		return err
	}
	if b.OCR || b.Reader != "" {
		options.OCR = &reading
	}
	if err := options.Check(out); err != nil {
		return cli.Usagef("%w", err)
	}
	return cli.Finish(glue.Build(ctx, options, out))
}

// look lets a recipe imply the way to render, and the other way round.
func (b *build) look() (look.Options, error) {
	if b.Render == "strip" && b.Recipe == "" {
		b.Recipe = "ptp"
	}
	options, err := b.Look()
	if strips := options.Recipe != nil && options.Recipe.Strip != nil; err == nil && b.Render != "" && strips != (b.Render == "strip") {
		err = cli.Usagef("the recipe %s does not suit --render %s; ptp and pixel make strips, which are not degraded", options.Recipe.Name, b.Render)
	}
	return options, err
}

// Program returns the commands of glueviz.
func Program() cli.Program {
	var commands struct {
		Build build `cmd:"" help:"Draw each row of a task as an image."`
	}
	return cli.Program{
		Name: "glueviz",
		Description: `Build Visual GLUE: text classification and regression tasks as pictures.

Examples:

	glueviz build --task all --data glue_data --out visual-glue`,
		Commands: &commands,
		Options:  []kong.Option{cli.Choices("task", append(glue.Tasks(), glue.All))},
	}
}
