package synth

import (
	"cmp"
	"context"
	"os"
	"strconv"
	"strings"

	"foxing/datasets/synthetic"
	"foxing/internal/cli"
	"foxing/synth"
	"foxing/synth/corpus"
)

// defaultCount is enough to look at and to try a loader on, and takes about a second.
const defaultCount = 1000

// endlessValidation is held out of a stream without end, which feeds a trainer. Only the writer can
// keep text apart: every page is new, but the same paragraphs come round again and again.
const endlessValidation = 0.05

const defaultRecipe = "newsprint"

// pageFlags say what pages are made of.
type pageFlags struct {
	Text       []string `group:"Pages" sep:"none" placeholder:"PATH" help:"Text, JSON Lines, CSV, Excel, Parquet or Arrow: a file or a folder, plain or compressed. Repeat it for more (default: a built-in sample)."`
	TextColumn string   `group:"Pages" placeholder:"NAME" help:"The column or key that holds the text (default: text)."`
	Encoding   string   `group:"Pages" placeholder:"NAME" help:"The encoding of text that is not UTF-8, such as latin1."`
	Markdown   bool     `group:"Pages" help:"Read all text as Markdown, as .md files are: headings, line breaks, tables and tabs are kept."`
	Recipe     string   `group:"Pages" placeholder:"NAME|FILE" help:"How pages are typeset and degraded (default: newsprint)."`
	Severity   *float64 `group:"Pages" placeholder:"X" help:"How degraded: 0 is clean, 1 barely legible (default: 0.5, the recipe's own look)."`
	PageSize   string   `group:"Pages" placeholder:"WxH" help:"The width and height of a page in pixels, such as 3000x4000 (default: the recipe's)."`
	Enlarge    *float64 `group:"Pages" placeholder:"X" help:"Make the page and its type X times as large (default: 1; with --export and no --page-size, the recipe's export_scale)."`
	Fonts      []string `group:"Pages" sep:"none" placeholder:"DIR|FILE|FAMILY" help:"Fonts to draw with. Repeat it for more (default: the recipe's)."`
	Validation *float64 `group:"Pages" placeholder:"F" help:"The share of documents whose pages make the validation split (default: 0, or 0.05 in a stream without end)."`

	Period periodFlags `embed:""`
	Strips stripFlags  `embed:""`
}

func (f *pageFlags) options(start, count int64) (synthetic.Options, error) {
	text := corpus.Options{Column: f.TextColumn, Encoding: f.Encoding, Markdown: f.Markdown}
	if f.Validation != nil {
		text.Validation = *f.Validation
	}
	if !(text.Validation >= 0 && text.Validation < 1) {
		return synthetic.Options{}, cli.Usagef("--validation is %g; it must be a share from 0 up to 1, such as 0.05", text.Validation)
	}
	if start < 0 {
		return synthetic.Options{}, cli.Usagef("--start is %d; it cannot be negative", start)
	}
	scale := 0.0
	switch {
	case f.Enlarge != nil && !(*f.Enlarge > 0):
		return synthetic.Options{}, cli.Usagef("--enlarge is %g; it must be more than 0", *f.Enlarge)
	case f.Enlarge != nil:
		scale = *f.Enlarge
	case f.PageSize != "":
		scale = 1
	}
	loaded, err := cli.LoadRecipe(cmp.Or(f.Recipe, defaultRecipe), f.Severity)
	if err == nil {
		err = f.Strips.apply(loaded)
	}
	if err == nil {
		err = f.Period.apply(loaded)
	}
	if err == nil && f.PageSize != "" {
		if loaded.Strip != nil {
			return synthetic.Options{}, cli.Usagef("--page-size is for pages; a strip's width is set in its recipe")
		}
		err = resize(&loaded.Typesetting, f.PageSize)
	}
	return synthetic.Options{
		Recipe: loaded, Text: f.Text, Fonts: f.Fonts, Start: start, Count: count,
		Corpus: text, Enlarge: scale,
	}, err
}

func resize(style *synth.Style, size string) error {
	width, height, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(size), "×", "x"), "x")
	var widthErr, heightErr error
	style.Width, widthErr = strconv.Atoi(width)
	style.Height, heightErr = strconv.Atoi(height)
	if widthErr != nil || heightErr != nil {
		return cli.Usagef("--page-size is %q; it must be a width and a height in pixels, such as 3000x4000", size)
	}
	if err := style.Validate(); err != nil {
		return cli.Usagef("--page-size %s: %v", size, err)
	}
	return nil
}

type generateCommand struct {
	Pages   pageFlags        `embed:""`
	Count   *int64           `group:"Pages" short:"n" placeholder:"N" help:"How many pages (default: 1000, or without end into a pipe)."`
	Start   int64            `group:"Pages" placeholder:"N" help:"The index of the first page (default: 0)."`
	Step    int64            `group:"Pages" placeholder:"N" help:"Stream only every Nth page, so that N readers with different starts share the pages (default: 1)."`
	Export  synthetic.Export `group:"Output" placeholder:"page|alto|lines" help:"Ground truth for OCR: PAGE or ALTO XML for each page, or line images with .gt.txt in place of pages. The default format is then files."`
	Letters bool             `group:"Output" help:"Add a column with the text, the box and the word of every letter."`
	Output  cli.OutputFlags  `embed:""`
}

func (*generateCommand) Help() string {
	return `A page depends only on the recipe, the text, the fonts, the seed and its index. Running the same command again keeps the finished shards and makes the rest.

Examples:

	synth generate --out parquet
	synth generate --text books/ --validation 0.05 --count 100000 --out pages
	synth generate --recipe broadsheet --count 100 --export page --out ground-truth
	synth generate --recipe ptp --text books/ --out strips
	synth generate --text wikipedia/ --count 10000000 --part 3/64 --out pages
	synth generate --recipe phd --text books/ | trainer pretrain --model phd-tiny --steps 1000 --out run`
}

func (c *generateCommand) Run(ctx context.Context) error {
	output, err := c.Output.Output()
	if err != nil {
		return err
	}
	if err := c.Export.Check(output); err != nil {
		return cli.Usagef("%w", err)
	}
	count := int64(defaultCount)
	if c.Count != nil {
		if count = *c.Count; count < 1 {
			return cli.Usagef("--count is %d; it must be at least 1", count)
		}
	} else if output.Stream != nil && !stdoutIsFile() { // an endless stream would fill the disk
		count = 0
	}
	options, err := c.Pages.options(c.Start, count)
	if err != nil {
		return err
	}
	options.Export, options.Step = c.Export, c.Step
	if c.Letters && c.Export == synthetic.Lines {
		return cli.Usagef("--letters is for pages, and does not go with --export lines")
	}
	options.Recipe.Letters = options.Recipe.Letters || c.Letters
	if count == 0 && c.Pages.Validation == nil {
		options.Corpus.Validation, options.Corpus.ValidationIfPossible = endlessValidation, true
	}
	return cli.Finish(synthetic.Generate(ctx, options, output))
}

func stdoutIsFile() bool {
	info, err := os.Stdout.Stat()
	return err == nil && info.Mode().IsRegular()
}
