package synth

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"foxing/datasets"
	"foxing/datasets/synthetic"
	"foxing/internal/cli"
	"foxing/internal/plural"
	"foxing/internal/preview"
	"foxing/synth/strip"
)

// More than this cannot be taken in at a glance, or opened by a picture viewer.
const maxSheetCount, maxSheetScale = 400, 8

// The default sheet is a screenful, or two broadsheets.
const usualSheetCount, usualSheetPixels = 12, 25_000_000

type previewCommand struct {
	Dataset string `arg:"" optional:"" help:"A dataset folder, a Parquet or Arrow file, or - for a stream on stdin. Without it, pages are made afresh."`

	Out    string `group:"Sheet" short:"o" default:"sheet.png" placeholder:"FILE" help:"The PNG to write (default: sheet.png)."`
	Labels bool   `group:"Sheet" help:"Draw word and answer boxes (red), line polygons (green), regions (purple) and baselines (blue)."`
	Count  *int64 `group:"Sheet" short:"n" placeholder:"N" help:"How many pages (default: 12, or fewer if they are large)."`
	Start  int64  `group:"Sheet" placeholder:"N" help:"The index of the first page, or how many of a dataset's rows to pass over."`
	Split  string `group:"Sheet" placeholder:"NAME" help:"The dataset's split (default: train)."`
	Scale  int    `group:"Sheet" default:"1" placeholder:"N" help:"Enlarge the pages N times."`

	Pages    pageFlags `embed:""`
	Seed     uint64    `group:"Pages" placeholder:"N" help:"Seed of all random choices (default: 0)."`
	Channels int       `group:"Pages" enum:"1,3" default:"3" placeholder:"1|3" help:"1 for grey pages, 3 for RGB (default: 3)."`
}

func (*previewCommand) Help() string {
	return `The patches that hold a Visual SQuAD answer are always shaded.

Examples:

	synth preview --recipe mine.yaml --text book.txt --out sheet.png
	synth preview parquet --labels --scale 2 --count 4 --out sheet.png
	synth preview visual-squad --split validation --out sheet.png`
}

func (c *previewCommand) Run(ctx context.Context) error {
	switch {
	case !strings.EqualFold(filepath.Ext(c.Out), ".png"):
		return cli.Usagef("--out is %q; a sheet's name must end in .png", c.Out)
	case c.count(1) < 1 || c.count(1) > maxSheetCount || c.Scale < 1 || c.Scale > maxSheetScale || c.Start < 0:
		return cli.Usagef("--count must be from 1 to %d, --scale from 1 to %d, and --start 0 or more", maxSheetCount, maxSheetScale)
	case c.Dataset != "" && (!reflect.ValueOf(c.Pages).IsZero() || c.Seed != 0):
		return cli.Usagef("a dataset is shown as it is: leave out %s, or the flags that make pages", c.Dataset)
	case c.Dataset == "" && c.Split != "":
		return cli.Usagef("--split needs a dataset")
	}
	file, err := preview.Reserve(c.Out, slices.Concat([]string{c.Dataset, c.Pages.Recipe}, c.Pages.Text, c.Pages.Fonts))
	if err != nil {
		return err
	}
	samples, err := c.samples(ctx)
	if err != nil {
		return err
	}
	if len(samples) > 0 {
		samples = samples[:min(int64(len(samples)), c.count(samples[0].Image.Width*samples[0].Image.Height))]
	}
	if preview.Pixels(samples) > c.look().MaxPixels() {
		return errSheetTooLarge
	}
	if err := file.Save(samples, c.look()); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", c.Out, plural.Count(len(samples), "pages"))
	return nil
}

var errSheetTooLarge = fmt.Errorf("%w: lower --count or --scale", preview.ErrTooLarge)

func (c *previewCommand) look() preview.Look { return preview.Look{Labels: c.Labels, Scale: c.Scale} }

// count returns how many pages of some size to show.
func (c *previewCommand) count(pixels int) int64 {
	if c.Count != nil {
		return *c.Count
	}
	return int64(min(max(usualSheetPixels/max(pixels, 1), 1), usualSheetCount))
}

func (c *previewCommand) samples(ctx context.Context) ([]preview.Sample, error) {
	selection := preview.Selection{Split: c.Split, Skip: c.Start, Count: c.count(1), MaxPixels: c.look().MaxPixels()}
	if c.Dataset == "-" {
		return preview.ReadStream(os.Stdin, selection)
	} else if c.Dataset != "" {
		return preview.Read(c.Dataset, selection)
	}
	options, err := c.Pages.options(c.Start, 0)
	if err != nil {
		return nil, err
	}
	pixels := options.Recipe.Typesetting.Width * options.Recipe.Typesetting.Height
	pixels = int(float64(pixels) * max(options.Enlarge*options.Enlarge, 1))
	if style := options.Recipe.Strip; style != nil {
		pixels = style.ImageWidth() * strip.Height
	}
	options.Count = c.count(pixels)
	if options.Count*int64(pixels) > selection.MaxPixels {
		return nil, errSheetTooLarge
	}
	var stream bytes.Buffer
	output := datasets.Output{Stream: &stream, Seed: c.Seed, Channels: c.Channels, Warnings: os.Stderr}
	if _, err := synthetic.Generate(ctx, options, output); err != nil {
		return nil, err
	}
	return preview.ReadStream(&stream, preview.Selection{Count: options.Count})
}
