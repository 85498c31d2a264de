// Package synthetic makes datasets of typeset and degraded pages: text, fonts and a recipe go in,
// and pages with exact labels come out.
package synthetic

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"foxing/datasets"
	"foxing/datasets/recipe"
	"foxing/datasets/store"
	"foxing/degrade"
	"foxing/page"
	"foxing/pipeline"
	"foxing/synth"
	"foxing/synth/corpus"
)

// Kind is what manifests call these datasets.
const Kind = "synthetic pages"

// maxIndex is the last whole number that any reader of JSON keeps exact.
const maxIndex = 1 << 53

// Options says which pages to make.
type Options struct {
	Recipe *recipe.Recipe
	Text   []string // files and folders; none means the built-in sample
	Corpus corpus.Options
	Fonts  []string // folders, files or families; none means the recipe's
	Start  int64    // the index of the first page
	Count  int64    // 0 means without end, which only a stream allows
}

// Row is the labels of one page.
type Row struct {
	Text    string
	Words   []Word
	Lines   []page.Line
	Fonts   []string
	Effects []page.Effect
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
	if options.Count == 0 && output.Stream == nil {
		return datasets.Summary{}, fmt.Errorf("a folder needs a count of pages")
	}
	if options.Start < 0 || options.Count < 0 || options.Start > maxIndex-options.Count {
		return datasets.Summary{}, fmt.Errorf("--start and --count must keep the indices from 0 to %d", maxIndex)
	}
	set, err := options.Recipe.Typesetting.OpenFonts(options.Fonts)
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
	dataset, err := describe(options, text, source)
	if err != nil {
		return datasets.Summary{}, err
	}
	channels := 3
	if output.Channels == 1 {
		channels = 1
	}
	if channels == 3 && (output.Stream != nil || output.Format == store.Arrow) {
		dataset.Batch /= 2 // bare RGB pages waiting for their turn are most of the memory
	}
	dataset.NewMaker = func() (datasets.Maker[int64, Row], error) {
		m := &maker{
			seed: output.Seed, typesetter: source.NewTypesetter(),
			degrader: degrade.New(options.Recipe.Degrade, channels),
		}
		m.degrader.Verso = m.verso
		return m, nil
	}
	return datasets.Run(ctx, dataset, output)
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

// describe gives all of the dataset but its maker.
func describe(options Options, text *corpus.Corpus, source *synth.Source) (datasets.Dataset[int64, Row], error) {
	count := options.Count
	if count == 0 {
		count = -1
	}
	style := options.Recipe.Typesetting
	dataset := datasets.Dataset[int64, Row]{
		Kind: Kind, Noun: "pages", Width: style.Width, Height: style.Height,
		Description: "Pages typeset from running text and then degraded, with the text, word boxes, line polygons " +
			"and baselines that the typesetter drew. Coordinates are pixels from the top left; `x1` and `y1` are exclusive.",
		Units: pipeline.Numbers(options.Start, count), Start: options.Start, Count: options.Count,
		Batch: datasets.RowsPerBatch,
	}
	for _, file := range text.Files() {
		dataset.Inputs = append(dataset.Inputs, store.Input{Name: filepath.Base(file.Path), SHA256: file.SHA256})
	}
	for _, file := range source.Fonts() {
		dataset.Fonts = append(dataset.Fonts, store.Input{Name: file.Name, SHA256: file.SHA256})
	}
	// The recipe's values, not its text: a new comment is no reason to refuse to resume.
	var values any
	err := yaml.Unmarshal([]byte(options.Recipe.Source), &values)
	dataset.Settings = map[string]any{"recipe": values, "severity": options.Recipe.Severity, "validation": options.Corpus.Validation}
	for name, value := range map[string]string{"text_column": options.Corpus.Column, "encoding": options.Corpus.Encoding} {
		if value != "" {
			dataset.Settings[name] = value
		}
	}
	return dataset, err
}

type maker struct {
	seed       uint64
	typesetter *synth.Typesetter
	degrader   *degrade.Degrader
	page       page.Page
	row        Row
	back       page.Page
	heldOut    bool // whether page is
}

// verso typesets another page, to show through. No held-out text shows through a training page.
func (m *maker) verso(_, _ int, _ float64, seed uint64) page.Image {
	const tries = 8 // then the back stays blank
	for try := range int64(tries) {
		if drawn, err := m.typesetter.Fill(&m.back, seed, try); err == nil && (m.heldOut || !drawn.Validation) {
			return m.back.Image
		}
	}
	return page.Image{}
}

func (m *maker) Make(_ context.Context, index, _ int64, out *datasets.Rows[Row]) error {
	p := &m.page
	drawn, err := m.typesetter.Fill(p, m.seed, index)
	if err != nil {
		return fmt.Errorf("page %d: %w", index, err)
	}
	m.heldOut = drawn.Validation
	m.degrader.Apply(p, m.seed, index)
	out.Tally("paragraphs skipped for characters that no font has", int64(drawn.Skipped))

	m.row = Row{Text: p.Text(), Words: m.row.Words[:0], Lines: p.Lines, Fonts: p.Fonts, Effects: p.Effects}
	for i := range p.Words {
		word := &p.Words[i]
		m.row.Words = append(m.row.Words, Word{word.Text, word.Box, word.Line, word.Cut, word.Illegible()})
	}
	split := store.Train
	if drawn.Validation {
		split = store.Validation
	}
	return out.Add(index, split, p.Image, &m.row)
}
