// Package render draws the rows of a table one for one, as pages or strips. Each row keeps all its
// columns, and each of its words gets its box and its patches.
package render

import (
	"context"
	"fmt"
	"io"
	"maps"
	"strings"

	"foxing/datasets"
	"foxing/datasets/look"
	"foxing/internal/option"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth/strip"
)

// maxParts leaves room for the part in the index of a row that may go on.
const maxParts = 100_000

// Options say what to draw, and how.
type Options struct {
	Tables []string  // files and folders, whose names give the splits
	Stream io.Reader // an Arrow stream, in place of Tables
	// TextColumns name one column of texts or of lists of words, or two of texts. The default is text.
	TextColumns []string
	Recipe      *recipe.Recipe // nil means clean pages in one face
	Fonts       []string       // folders, files or families, in place of the recipe's
	// Continue gives further images to text that does not fit. Otherwise it is left out, and the row is marked.
	Continue bool
}

// labels are the columns of an image, besides the source's own.
type labels struct {
	Row         int64 // in its split
	Part        int32
	DrawnText   string
	TextPatches int32
	Truncated   bool
	Words       []word
	Lines       []page.Line
	Fonts       []string
	Effects     []page.Effect
}

// word is a word of a list, or as much of a text's word as is on one line.
type word struct {
	Text string
	page.Box
	Word           int32 // its place among the row's words
	Patches        []int32
	Line           int32
	Cut, Illegible bool
}

type row struct {
	labels
	Source []any
}

// job is what all workers share.
type job struct {
	Options
	look  *look.Look
	strip *strip.Style // nil for pages
}

func open(options Options, warnings io.Writer) (j *job, err error) {
	j = &job{Options: options}
	openLook := look.Open
	if options.Recipe != nil && options.Recipe.Strip != nil {
		j.strip, openLook = options.Recipe.Strip, look.OpenStrips
	}
	if j.look, err = openLook(look.Options{Recipe: options.Recipe, Fonts: options.Fonts}); err != nil {
		return nil, err
	}
	if missing := j.look.FontSet.Missing(); len(missing) > 0 && warnings != nil {
		fmt.Fprintf(warnings, "drawing without these fonts of the recipe, which are not installed: %s\n", strings.Join(missing, ", "))
	}
	return j, nil
}

func (j *job) size() (width, height int) {
	if j.strip != nil {
		return j.strip.ImageWidth(), strip.Height
	}
	return j.look.Width, j.look.Height
}

// omitted lists the columns that strips lack.
func (j *job) omitted() []string {
	if j.strip == nil {
		return nil
	}
	return []string{"lines", "fonts", "effects", "words.line", "words.cut", "words.illegible"}
}

// batch is how many rows are worth a trip between goroutines.
func (j *job) batch() int {
	width, height := j.size()
	return max(datasets.RowsPerBatch/max(width*height/(page.Side*page.Side), 1), 1)
}

// Build writes the images. Each depends only on its row's text and number, the options and the seed.
// A row that has no text, or cannot be read, is set aside.
func Build(ctx context.Context, options Options, output datasets.Output) (datasets.Summary, error) {
	if len(options.TextColumns) == 0 {
		options.TextColumns = []string{"text"}
	} else if len(options.TextColumns) > 2 {
		return datasets.Summary{}, option.Errorf("{TextColumns|--text-column} names %d columns; a row has one text or a pair", len(options.TextColumns))
	}
	j, err := open(options, output.Warnings)
	if err != nil {
		return datasets.Summary{}, err
	}
	source, err := openSource(ctx, options, output)
	if err != nil {
		return datasets.Summary{}, err
	}
	defer source.close()
	dataset := datasets.Dataset[unit, row]{
		Kind: "rendered rows", Noun: "rows", Omit: j.omitted(), Carried: source.Fields, Batch: j.batch(),
		Description: "The rows of a table, drawn one for one, with the table's own columns. `words` has the box and the patches " +
			"of each word. Coordinates are pixels from the top left; `x1` and `y1` are exclusive.",
		Inputs: source.inputs, Sources: options.Tables, Units: source.units, ClassNames: source.classNames(),
	}
	dataset.Width, dataset.Height = j.size()
	dataset.ShardSize = max(int64(10_000*dataset.Batch/datasets.RowsPerBatch), 1)
	if source.once {
		dataset.Batch = 1 // its writer may wait for the images before it sends more
	} else if dataset.Count, err = source.survey(ctx, j.look); err != nil {
		return datasets.Summary{}, err
	}
	if dataset.Settings, dataset.Fonts, err = j.look.Describe(); err != nil {
		return datasets.Summary{}, err
	}
	dataset.Settings["text_columns"], dataset.Settings["continue"] = options.TextColumns, options.Continue
	if j.strip != nil {
		maps.Copy(dataset.Settings, j.strip.Settings())
	}
	dataset.NewMaker = func() (datasets.Maker[unit, row], error) {
		return &maker{j.newArtist(output.Channels), output.Seed}, nil
	}
	return datasets.Run(ctx, dataset, output)
}

type maker struct {
	*artist
	seed uint64
}

func (m *maker) Make(_ context.Context, number int64, u unit, out *datasets.Rows[row]) error {
	if u.Fault == nil {
		u.Fault = m.take(u.texts)
	}
	if u.Fault != nil {
		out.Reject(u.Place, u.Fault)
		return nil
	}
	out.Tally(look.Replaced, m.passage.replaced)
	for im, err := range m.images(m.seed, number) {
		if err != nil {
			return fmt.Errorf("%s: %w", u.Place, err)
		}
		drawn := row{m.labels, u.Values}
		drawn.Row = u.row
		if drawn.Truncated {
			out.Tally("truncated", 1)
		}
		if err := out.Add(m.index(number), u.split, im, &drawn); err != nil {
			return err
		}
	}
	return nil
}
