// Package squadviz builds Visual SQuAD: questions above pictures of their contexts, with the answers' patches.
package squadviz

import (
	"cmp"
	"context"
	"strings"

	"foxing/datasets/squad"
	"foxing/internal/cli"
	"foxing/trainer/reader"
)

type build struct {
	Data       []string `required:"" sep:"none" placeholder:"PATH..." help:"SQuAD 1.1 or 2.0 JSON, Hugging Face's flat form, or a table of transcriptions and attributes; or a folder of them."`
	More       []string `arg:"" optional:"" name:"file" help:"More files, as from --data *.json."`
	Align      string   `placeholder:"exact|tesseract|reader|files" help:"Where answers' positions come from (default: exact for typeset text; for a scan its layout file, or else Tesseract)."`
	Balance    bool     `help:"As many rows with an answer as without, from one window of each question."`
	PatchCover float64  `placeholder:"F" help:"A patch counts when the answer covers more than this share of it (default: 0; the authors' code has 0.3)."`

	Scans     string   `group:"Real scans" placeholder:"DIR" help:"Use each context's scan from this folder, instead of typesetting it."`
	Test      *float64 `group:"Real scans" placeholder:"F" help:"The share of the scans to hold out as the split test (default: 0.2)."`
	Question  []string `group:"Tables of attributes" sep:"none" placeholder:"COLUMN=TEXT" help:"The question that a column answers. May be repeated (default: every column, by its heading)."`
	Questions string   `group:"Tables of attributes" placeholder:"FILE" help:"The same from a table with the columns column and question."`

	cli.LookFlags   `embed:""`
	cli.OCRFlags    `embed:""`
	cli.OutputFlags `embed:""`
}

// paperTest is the share that PHD holds out of its historical set.
const paperTest = 0.2

func (*build) Help() string {
	return `A file's name gives its split: train, dev (written as validation) or test. Any other file is for training.

Examples:

	squadviz build --data train-v2.0.json dev-v2.0.json --noisy --out visual-squad
	squadviz build --data dev-v2.0.json --align tesseract --balance --out as-in-the-paper
	squadviz build --data adverts.csv --scans adverts/ --questions questions.csv --out runaways`
}

func (b *build) Run(ctx context.Context) error {
	out, err := b.Output()
	if err != nil {
		return err
	}
	options, err := b.options(ctx)
	if err != nil {
		return err
	}
	if err := options.Check(); err != nil {
		return cli.Usagef("%w", err)
	}
	return cli.Finish(squad.Build(ctx, options, out))
}

func (b *build) options(ctx context.Context) (options squad.Options, err error) {
	options = squad.Options{
		Data: append(b.Data, b.More...), Align: squad.Alignment(b.Align), Balance: b.Balance, PatchCover: b.PatchCover,
		Scans: b.Scans, Test: paperTest,
	}
	if b.Test != nil {
		options.Test = *b.Test
		if b.Scans == "" {
			return options, cli.Usagef("--test holds out scans, so it needs --scans")
		}
	}
	if b.Questions != "" {
		options.Attributes, err = squad.ReadAttributes(b.Questions)
		if err != nil {
			return options, err
		}
	}
	for _, pair := range b.Question {
		column, question, found := strings.Cut(pair, "=")
		if !found {
			return options, cli.Usagef(`--question takes a column and its question, as in "Age=How old is the person?", not %q`, pair)
		}
		options.Attributes = append(options.Attributes, squad.Attribute{Column: column, Question: question})
	}
	if options.Align == squad.Reader {
		b.Reader = cmp.Or(b.Reader, reader.BuiltIn)
	} else if b.Reader != "" && b.Scans == "" {
		options.Align = cmp.Or(options.Align, squad.Reader)
	}
	options.OCR, err = b.OCROptions(ctx)
	if err != nil {
		return options, err
	}
	options.Look, err = b.Look()
	return options, err
}

// Program returns the commands of squadviz.
func Program() cli.Program {
	var commands struct {
		Build build `cmd:"" help:"Draw each question above its context, and label the answer's patches."`
	}
	return cli.Program{
		Name: "squadviz",
		Description: `Build Visual SQuAD: questions above pictures of their contexts, with the answers' patches.

Examples:

	squadviz build --data train-v2.0.json dev-v2.0.json --noisy --out visual-squad`,
		Commands: &commands,
	}
}
