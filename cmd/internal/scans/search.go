package scans

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"golang.org/x/term"

	"foxing/internal/cli"
	"foxing/internal/files"
	"foxing/internal/hitpage"
	"foxing/internal/textindex"
)

type search struct {
	Index string   `arg:"" name:"dir" help:"The folder that scans index made."`
	Words []string `arg:"" optional:"" name:"query" help:"Words, a subject or a question."`
	Exact bool     `help:"Find these words in this order. Case, accents, long s and punctuation do not count."`
	Top   int      `default:"10" placeholder:"N" help:"How many hits (default: 10)."`
	Out   string   `short:"o" placeholder:"hits.html" help:"Also write the hits as one page, with a picture of each."`
	Serve bool     `help:"Search in a browser on this machine."`
	Port  int      `placeholder:"N" help:"The port for --serve (default: a free one)."`
	Model string   `placeholder:"NAME|DIR" help:"The model that made the index, if it has moved."`
}

func (*search) Help() string {
	return `On a terminal the hits are a list. Into a pipe or a file they go as JSON lines.

Examples:

	scans search index "sale of household furniture" --out hits.html
	scans search index "ten dollars reward" --exact --top 1000 > hits.jsonl
	scans search index --serve`
}

func (c *search) check(query textindex.Query) error {
	switch {
	case c.Serve && (c.Words != nil || c.Exact || c.Out != ""):
		return cli.Usagef("--serve takes its queries in the browser, and goes with no query, --exact or --out")
	case c.Port != 0 && !c.Serve:
		return cli.Usagef("--port goes with --serve")
	case c.Port < 0 || c.Port > math.MaxUint16:
		return cli.Usagef("--port is %d; it must be from 1 to %d", c.Port, math.MaxUint16)
	case c.Top < 1:
		return cli.Usagef("--top is %d; it must be at least 1", c.Top)
	case c.Serve:
		return nil
	case c.Words == nil:
		return cli.Usagef("give a query, or --serve")
	}
	if err := query.Check(); err != nil {
		return cli.Usagef("%w", err)
	}
	return nil
}

func (c *search) Run(ctx context.Context) error {
	query := textindex.Query{Text: strings.Join(c.Words, " "), Exact: c.Exact, Top: c.Top}
	if err := c.check(query); err != nil {
		return err
	}
	var guard files.Guard
	if c.Out != "" {
		if err := guard.Check(c.Out); err != nil {
			return err
		}
	}
	index, err := textindex.Open(ctx, c.Index)
	if err != nil {
		return err
	}
	defer index.Close()
	index.Models, index.Model = sentenceModels(os.Stderr), c.Model
	if c.Serve {
		return hitpage.Serve(ctx, index, c.Port, c.Top, func(url string) { fmt.Printf("Search %s at %s until you press Ctrl-C\n", c.Index, url) })
	}
	result, err := index.Search(ctx, query)
	if err != nil {
		return err
	}
	var problems []string
	if c.Out != "" {
		err := guard.Replace(c.Out, func(w io.Writer) (err error) {
			problems, err = hitpage.Write(ctx, w, query, result)
			return err
		})
		if err != nil {
			return err
		}
	}
	if err := list(query, result.Hits); err != nil {
		return err
	}
	if summary := hitpage.Summary(result); summary != "" {
		fmt.Fprintln(os.Stderr, summary)
	}
	if len(problems) > 0 {
		fmt.Fprintf(os.Stderr, "%s lacks some pictures:\n%s\n", c.Out, strings.Join(problems, "\n"))
		return cli.ErrRejects
	}
	return nil
}

func list(query textindex.Query, hits []textindex.Hit) error {
	const narrowest, widest = 40, 110
	out := int(os.Stdout.Fd())
	if !term.IsTerminal(out) {
		return hitpage.WriteJSON(os.Stdout, hits)
	}
	width, _, _ := term.GetSize(out)
	if width < narrowest { // or unknown
		width = 80
	}
	colour := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return hitpage.Terminal{Width: min(width-1, widest), Colour: colour}.Write(os.Stdout, query, hits)
}
