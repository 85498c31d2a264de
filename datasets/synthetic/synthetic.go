// Package synthetic makes datasets of typeset and degraded pages: text, fonts and a recipe go in,
// and pages with exact labels come out.
package synthetic

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/degrade"
	"foxing/internal/option"
	"foxing/internal/reading"
	"foxing/page"
	"foxing/pipeline"
	"foxing/recipe"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

// pagesKind is what manifests call these datasets.
const pagesKind = "synthetic pages"

const skippedTally = "paragraphs skipped for characters that no font has"

// maxIndex is the last whole number that any reader of JSON keeps exact.
const maxIndex = 1 << 53

// maxStep is more than any run has readers.
const maxStep = 1 << 20

// Options says which pages to make.
type Options struct {
	Recipe *recipe.Recipe
	Text   []string // files and folders; none means the built-in sample
	Corpus corpus.Options
	Fonts  []string // folders, files or families; none means the recipe's
	Start  int64    // the index of the first page
	Count  int64    // 0 means without end, which only a stream allows
	Step   int64    // from one index to the next; 0 means 1, and only a stream allows more
	// Export, if set, makes Files the default format of a folder.
	Export Export
	// Enlarge multiplies the size of the page and of its type. The default is 1, or with Export the recipe's.
	Enlarge float64
}

// Row is the labels of one page.
type Row struct {
	Text    string
	Words   []Word
	Lines   []page.Line
	Letters []page.PlacedLetter // only where the recipe asks for letters
	Regions []page.Region       // only where the recipe has a period section
	Fonts   []string
	Effects []page.Effect
	XML     string `file:"xml"` // only with the exports PAGE and ALTO
}

// Word is a word with the upright box of its ink.
type Word struct {
	Text string
	page.Box
	Line      int32 // its place in Row.Lines
	Cut       bool  // the page's edge runs through it
	Illegible bool  // ageing has destroyed most of it
}

// Generate writes the pages. Each depends only on the recipe, the text, the fonts, the seed and its index.
func Generate(ctx context.Context, options Options, output datasets.Output) (datasets.Summary, error) {
	if options.Recipe == nil {
		return datasets.Summary{}, fmt.Errorf("the options have no Recipe; recipe.Load gives a preset")
	}
	if options.Count == 0 && output.Stream == nil {
		return datasets.Summary{}, fmt.Errorf("a folder needs a count of pages")
	}
	if options.Step = cmp.Or(options.Step, 1); options.Step < 0 || options.Step > maxStep || options.Step > 1 && output.Stream == nil {
		return datasets.Summary{}, option.Errorf("{Step|--step} must be from 1 to %d, and is only for a stream; {Part|--part} shares out a folder", maxStep)
	}
	if options.Start < 0 || options.Start > maxIndex || options.Count < 0 || options.Count > (maxIndex-options.Start)/options.Step {
		return datasets.Summary{}, option.Errorf("{Start and Count|--start and --count} must keep the indices from 0 to %d", maxIndex)
	}
	if err := options.Export.Check(output); err != nil {
		return datasets.Summary{}, err
	}
	if options.Recipe.Letters && options.Recipe.Strip != nil {
		return datasets.Summary{}, option.Errorf("{Letters|--letters} is for pages, and the recipe %s makes strips", options.Recipe.Name)
	}
	if err := options.enlarge(); err != nil {
		return datasets.Summary{}, err
	}
	set, err := options.openFonts()
	if err != nil {
		return datasets.Summary{}, err
	}
	text, err := openCorpus(ctx, options, output)
	if err != nil {
		return datasets.Summary{}, err
	}
	defer text.Close()
	source, err := synth.NewSource(text, set, options.Recipe.Typesetting)
	if err != nil {
		return datasets.Summary{}, err
	}
	if missing := set.Missing(); len(missing) > 0 && output.Warnings != nil {
		fmt.Fprintf(output.Warnings, "setting type without these fonts of the recipe, which are not installed (see `make fonts`): %s\n",
			strings.Join(missing, ", "))
	}
	if _, missing := source.Inputs(); len(missing) > 0 && output.Warnings != nil {
		fmt.Fprintf(output.Warnings, "parting words by their sound, since these hyphenation patterns are not installed (see `make fonts`): %s\n",
			strings.Join(missing, ", "))
	}
	if options.Export != "" && output.Stream == nil {
		output.Format = cmp.Or(output.Format, store.Files)
	}
	output.Workers = cmp.Or(output.Workers, affordableWorkers(options.Recipe.Typesetting, cmp.Or(output.Channels, 3)))
	job := job{options, output, text, set, source}
	if options.Recipe.Strip != nil {
		return job.strips(ctx)
	}
	if options.Export == Lines {
		return job.lines(ctx)
	}
	return job.pages(ctx)
}

// job is a run whose inputs are open.
type job struct {
	Options
	output datasets.Output
	text   *corpus.Corpus
	fonts  *fonts.Set
	source *synth.Source
}

func (j job) pages(ctx context.Context) (datasets.Summary, error) {
	dataset, err := describe[Row](j)
	if err != nil {
		return datasets.Summary{}, err
	}
	style := j.Recipe.Typesetting
	dataset.Kind, dataset.Width, dataset.Height = pagesKind, style.Width, style.Height
	dataset.Description = "Pages typeset from running text and then degraded, with the text, word boxes, line polygons " +
		"and baselines that the typesetter drew. Coordinates are pixels from the top left; `x1` and `y1` are exclusive."
	if style.Period == nil {
		dataset.Omit = append(dataset.Omit, "regions")
	}
	if j.Recipe.Letters {
		characters := string(j.text.Chars())
		dataset.Settings["characters"] = reading.Extended("", characters+style.AddedCharacters(characters))
	} else {
		dataset.Omit = append(dataset.Omit, "letters")
	}
	if j.Export == "" {
		dataset.Omit = append(dataset.Omit, "xml")
	}
	dataset.NewMaker = func() (datasets.Maker[int64, Row], error) { return j.newMaker(), nil }
	return datasets.Run(ctx, dataset, j.output)
}

func (j job) newMaker() *maker {
	m := &maker{
		seed: j.output.Seed, export: j.Export, letters: j.Recipe.Letters, typesetter: j.source.NewTypesetter(),
		degrader: degrade.New(j.Recipe.Degrade, cmp.Or(j.output.Channels, 3)),
	}
	m.degrader.Verso = m.verso
	return m
}

// affordableWorkers leaves CPUs idle where their pages would not fit in a laptop's memory together.
func affordableWorkers(style synth.Style, channels int) int {
	// A worker holds a page, its back, the buffers of the effects and of PNG, and two pages on their way out.
	const copies, budget = 12, 4 << 30
	return min(runtime.GOMAXPROCS(0), max(budget/(copies*channels*style.Width*style.Height), 1))
}

func openCorpus(ctx context.Context, options Options, output datasets.Output) (*corpus.Corpus, error) {
	const megabyte = 1_000_000
	var progress *pipeline.Progress
	var shown int64
	options.Corpus.Progress = func(done, total int64) {
		if progress == nil {
			progress = pipeline.NewProgress(output.Progress, "MB of text indexed", total/megabyte)
		}
		progress.Add(done/megabyte - shown)
		shown = done / megabyte
	}
	text, err := corpus.Open(ctx, options.Text, options.Corpus)
	if progress != nil {
		progress.Close()
	}
	if err != nil {
		return nil, err
	}
	warnings := output.Warnings
	if warnings == nil {
		warnings = io.Discard
	}
	for _, note := range text.Notes() {
		fmt.Fprintln(warnings, note)
	}
	return text, nil
}

// indices yields those of the pages, which are the dataset's units.
func (o Options) indices(yield func(int64, error) bool) {
	for i := int64(0); i != cmp.Or(o.Count, -1) && yield(o.Start+i*o.Step, nil); i++ {
	}
}

// describe gives what datasets of pages and of lines share.
func describe[R any](j job) (datasets.Dataset[int64, R], error) {
	options, style := j.Options, j.Recipe.Typesetting
	area := max(style.Width*style.Height/(page.Side*page.Side), 1) // in pages of the usual size
	dataset := datasets.Dataset[int64, R]{
		Noun: "pages", Units: options.indices, Start: options.Start, Count: options.Count,
		Batch: max(datasets.RowsPerBatch/area, 1), ShardSize: 1,
	}
	// A round number of pages that has about as many pixels as 10,000 of the usual size, or fewer.
	for dataset.ShardSize*int64(area) <= 1000 {
		dataset.ShardSize *= 10
	}
	for _, file := range j.text.Files() {
		dataset.Inputs = append(dataset.Inputs, store.Input{Name: filepath.Base(file.Path), SHA256: file.SHA256})
		dataset.Sources = append(dataset.Sources, file.Path)
	}
	for _, file := range j.source.Fonts() {
		dataset.Fonts = append(dataset.Fonts, store.Input{Name: file.Name, SHA256: file.SHA256})
	}
	others, _ := j.source.Inputs()
	for _, file := range others {
		dataset.Fonts = append(dataset.Fonts, store.Input{Name: file.Name, SHA256: file.SHA256})
		dataset.Sources = append(dataset.Sources, file.Path)
	}
	dataset.Sources = append(dataset.Sources, options.Text...)
	dataset.Settings = map[string]any{"recipe": options.Recipe.Values(), "severity": options.Recipe.Severity, "validation": j.text.Validation()}
	for name, value := range map[string]string{"text_column": options.Corpus.Column, "encoding": options.Corpus.Encoding, "export": string(options.Export)} {
		if value != "" {
			dataset.Settings[name] = value
		}
	}
	if options.Step > 1 {
		dataset.Settings["step"] = options.Step
	}
	if options.Corpus.Markdown {
		dataset.Settings["markdown"] = true
	}
	if missing := j.fonts.Missing(); len(missing) > 0 {
		dataset.Settings["missing_fonts"] = missing
	}
	return dataset, nil
}
