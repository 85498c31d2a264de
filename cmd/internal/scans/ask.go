package scans

import (
	"context"

	"foxing/internal/ask"
	"foxing/internal/cli"
	"foxing/trainer/reader"
	"foxing/trainer/text"
)

type askCommand struct {
	Input     pageFlags     `embed:""`
	Question  []string      `sep:"none" placeholder:"TEXT" help:"What to ask. Repeat it for more."`
	Questions string        `placeholder:"FILE" help:"A text file with a question on each line, or a table with a column question."`
	Model     string        `placeholder:"NAME|DIR" help:"A text model that answers questions (default: deepset/tinyroberta-squad2)."`
	Reader    string        `placeholder:"RUN" help:"The reader for pages that have no text in a layout file (default: the built-in one)."`
	Files     cli.FileFlags `embed:""`
}

func (*askCommand) Help() string {
	return `The answers go into answers.csv, and each gets a picture. An advert has one answer to a question or none; a whole page may have several. Running the same command again asks only new and changed scans.

Examples:

	scans ask adverts --question "What reward is offered?" --out answers
	scans ask newspapers --questions questions.txt --out answers`
}

func (c *askCommand) Run(ctx context.Context) (err error) {
	var options ask.Options
	if options.Input, err = c.Input.input(); err != nil {
		return err
	}
	if options.Output, err = c.Files.Output(); err != nil {
		return err
	}
	if len(c.Question) == 0 && c.Questions == "" {
		return cli.Usagef("give --question TEXT or --questions FILE")
	}
	if options.Questions, err = ask.Questions(c.Question, c.Questions); err != nil {
		return err
	}
	model, err := reader.Open(ctx, c.Reader)
	if err != nil {
		return err
	}
	defer model.Close()
	options.Reader = model
	if options.Model, err = text.OpenAnswerer(ctx, c.Model, options.Progress); err != nil {
		return err
	}
	defer options.Model.Close()
	return cli.FinishFiles(ask.Scans(ctx, options))
}
