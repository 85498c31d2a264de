// Package scans finds the layout of scanned pages and cuts them into crops for training.
package scans

import (
	"context"

	"foxing/datasets/scans"
	"foxing/internal/cli"
	"foxing/scan"
	"foxing/trainer/reader"
)

type inputFlags struct {
	Paths       []string `arg:"" name:"image|dir" help:"JPEG, PNG, TIFF, JPEG 2000, PDF or other image files, folders of them, or METS files."`
	RightToLeft bool     `aliases:"rtl" help:"Read the columns from right to left, as for Arabic or Hebrew."`

	Scans cli.ScanFlags `embed:""`
}

func (f inputFlags) input() (scan.Input, error) {
	input, err := f.Scans.Input(f.Paths)
	input.RightToLeft = f.RightToLeft
	return input, err
}

// pageFlags are the inputFlags of commands that can use layout files.
type pageFlags struct {
	Input     inputFlags `embed:""`
	Layout    string     `default:"auto" placeholder:"auto|detect|files" help:"auto uses a page's PAGE, ALTO or hOCR file where it has one, and otherwise detects the layout (default: auto)."`
	LayoutDir string     `placeholder:"DIR" help:"Where the layout files are, if not with the scans."`
}

func (f pageFlags) input() (scan.Input, error) {
	input, err := f.Input.input()
	if err != nil {
		return input, err
	}
	input.Layout, input.LayoutFolder = scan.LayoutSource(f.Layout), f.LayoutDir
	if err := input.Check(); err != nil {
		return input, cli.Usagef("--%w (--layout-dir names a folder of layout files)", err)
	}
	return input, nil
}

type layout struct {
	Input     inputFlags    `embed:""`
	Overlay   bool          `help:"Also draw each page with its regions numbered, as NAME.overlay.png."`
	AddToMETS bool          `name:"add-to-mets" help:"List the layouts in the METS file itself, and not in a copy beside them."`
	Files     cli.FileFlags `embed:""`
}

func (*layout) Help() string {
	return `Each file keeps its scan's folders and base name, with _0001, _0002… where a scan has several pages.

Examples:

	scans layout newspapers --out layouts
	scans layout page.tif --overlay --out .`
}

func (c *layout) Run(ctx context.Context) error {
	input, err := c.Input.input()
	if err != nil {
		return err
	}
	output, err := c.Files.Output()
	if err != nil {
		return err
	}
	return cli.FinishFiles(scan.WriteLayouts(ctx, scan.LayoutOptions{Input: input, Output: output, Overlay: c.Overlay, AddToMETS: c.AddToMETS}))
}

type crop struct {
	Input      pageFlags `embed:""`
	Stride     int       `default:"128" placeholder:"N" help:"Rows from one crop to the next, from 1 to 368 (default: 128)."`
	Validation float64   `default:"0.05" placeholder:"F" help:"The share of issues held out (default: 0.05)."`
	Issue      string    `default:"auto" placeholder:"RULE" help:"What makes an issue: auto, mets, folder, file, or a regular expression on the path (default: auto)."`
	OCR        bool      `help:"Fill the column text by reading each page that has no text in a layout file."`
	Reader     string    `placeholder:"RUN" help:"The reader for --ocr (default: the built-in one)."`

	cli.OutputFlags `embed:""`
}

func (*crop) Help() string {
	return `Examples:

	scans crop newspapers --out crops
	scans crop newspapers --layout files --layout-dir eynollah --issue '(\d{4}-\d\d-\d\d)' --out crops
	scans crop newspapers | trainer pretrain --init first-stage --steps 100000 --out second-stage`
}

func (c *crop) Run(ctx context.Context) error {
	out, err := c.Output()
	if err != nil {
		return err
	}
	input, err := c.Input.input()
	if err != nil {
		return err
	}
	options := scans.CropOptions{Input: input, Stride: c.Stride, Validation: c.Validation, Issue: c.Issue}
	if c.Stride == 0 {
		return cli.Usagef("--stride is 0; it must be at least 1")
	}
	if err := options.Check(); err != nil {
		return cli.Usagef("--%w", err)
	}
	if c.OCR || c.Reader != "" {
		options.OCR, err = reader.Open(ctx, c.Reader)
		if err != nil {
			return err
		}
	}
	return cli.Finish(scans.Crop(ctx, options, out))
}

// Program returns the commands of scans.
func Program() cli.Program {
	var commands struct {
		Read   read       `cmd:"" help:"Read the text of each page."`
		Index  index      `cmd:"" help:"Index the text of each page, to be searched."`
		Search search     `cmd:"" help:"Find passages in an index by their words and their meaning."`
		Ask    askCommand `cmd:"" help:"Put questions to each page, and write the answers as a table."`
		Layout layout     `cmd:"" help:"Find the paragraphs and reading order of each page, and write them as PAGE XML."`
		Crop   crop       `cmd:"" help:"Cut pages into 368×368 crops along their reading order."`
	}
	return cli.Program{
		Name: "scans",
		Description: `Turn scanned pages into text, layouts and training crops.

Examples:

	scans read newspapers --out text
	scans index newspapers --out index
	scans search index "sale of household furniture"
	scans layout newspapers --overlay --out layouts
	scans crop newspapers --out crops`,
		Commands:   &commands,
		HeapGrowth: 32,
	}
}
