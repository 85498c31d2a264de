package scan

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"foxing/degrade"
	"foxing/internal/chance"
	"foxing/internal/files"
	"foxing/internal/png"
	"foxing/layout"
	"foxing/layout/markup"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth/verso"
)

// DegradeOptions say which images to age, and how.
type DegradeOptions struct {
	Input
	Output
	Recipe   *recipe.Recipe // only its effects are used
	Copies   int            // of each page, each aged differently; the default is 1
	Channels int            // 1 for grey, or 3 (the default) to allow colour
	Seed     uint64
	// Lines writes each line that a page's layout file has the text of, with a .gt.txt, in place of the page.
	Lines bool
}

// Degrade ages every page and writes it as a PNG under the scan's own folders and base name. Beside
// it go the scan's PAGE or ALTO file, moved with the pixels, and a JSON record. A copy depends only on
// the page, its name, the recipe, the seed and its number.
func Degrade(ctx context.Context, options DegradeOptions) (Summary, error) {
	scans, err := options.Find()
	if err != nil {
		return Summary{}, err
	}
	if err := options.apartFrom(scans, "aged copies"); err != nil {
		return Summary{}, err
	}
	r := options.Recipe
	settings := []any{filepath.Base(r.Name), r.Severity, r.Values(), options.Seed, max(options.Copies, 1)}
	if options.Lines {
		settings = append(settings, "lines")
	}
	return options.run(ctx, job{
		noun: "aged copies", settings: settings,
		reader: Reader{Input: options.Input, Grey: options.Channels == 1, unstretched: true}, scans: scans,
		newMaker: func() (maker, error) {
			a := &ager{DegradeOptions: options, degrader: degrade.New(options.Recipe.Degrade, cmp.Or(options.Channels, 3))}
			return a.write, nil
		},
	})
}

// ager is one worker.
type ager struct {
	DegradeOptions
	degrader *degrade.Degrader
	drawn    string // the file that drawing holds
	drawing  *markup.Drawing
	page     page.Page
	encoder  png.Encoder
	file     []byte
}

// record is what the JSON file beside an aged page holds. Package archive knows it by its first three fields.
type record struct {
	Source    string           `json:"source"`
	Page      int              `json:"page"`
	Recipe    string           `json:"recipe"`
	Severity  float64          `json:"severity"`
	Seed      uint64           `json:"seed"`
	Effects   []map[string]any `json:"effects"`
	Illegible []map[string]any `json:"illegible"`
}

func (a *ager) write(_ context.Context, clean *Page, save saver) error {
	shapes, err := a.shapes(clean)
	if err != nil {
		return Unfit(err)
	}
	name, err := clean.Scan.Transcription()
	if err != nil {
		return err
	}
	var truth []byte
	if name != "" && clean.Count == 1 {
		truth, err = files.ReadFile(name)
		if err != nil {
			return err
		}
		// Trainers find 12.gt.txt for 12.bin.png, so a copy's number goes before the .bin.
		ending := strings.TrimPrefix(path.Base(clean.stem()), strings.TrimSuffix(filepath.Base(name), ".gt.txt"))
		if strings.HasPrefix(ending, ".") && clean.Scan.Stem != clean.Scan.Name {
			clean.ending = ending
		}
	}
	a.degrader.Verso = verso.Of(clean.Image)
	p, words := &a.page, wordsOf(clean.Given)
	var lines []truthLine
	var points []page.Point
	switch {
	case a.Lines && clean.Given != nil:
		lines = truthLines(clean.Given, &points)
	case shapes != nil:
		points = shapes.Points
	}
	// An image with a text of its own, and no layout, is a line already.
	if a.Lines && (truth == nil || clean.Given != nil) && !slices.ContainsFunc(lines, func(l truthLine) bool { return l.text != "" }) {
		return errNoLines
	}
	for number := range max(a.Copies, 1) {
		p.Reset(0, 0)
		p.Reshape(clean.Image.Width, clean.Image.Height, clean.Image.Channels)
		copy(p.Pix, clean.Image.Pix)
		p.Words = append(p.Words, words...)
		p.Points = append(p.Points, points...)
		a.degrader.Apply(p, a.Seed, int64(chance.Hash(clean.stem()))+int64(number))

		tag := ""
		if a.Copies > 1 {
			tag = fmt.Sprint("-", number+1)
		}
		image := tag + clean.ending
		if lines != nil {
			if err := save(append(agedLines(p, lines, tag), file{image + ".json", a.record(clean)})...); err != nil {
				return err
			}
			continue
		}
		a.file = clean.aspect.stateIn(a.encoder.Encode(a.file[:0], p.Image))
		made := []file{{image + ".png", a.file}, {image + ".json", a.record(clean)}}
		if shapes != nil {
			made = append(made, file{image + ".xml", shapes.Marshal(p.Points, path.Base(clean.name(image+".png")))})
		}
		if truth != nil {
			made = append(made, file{tag + ".gt.txt", truth})
		}
		if err := save(made...); err != nil {
			return err
		}
	}
	return nil
}

// shapes returns those of the page's layout file, which is parsed once for all its pages, or nil.
func (a *ager) shapes(p *Page) (*markup.Shapes, error) {
	if p.Given == nil {
		return nil, nil
	}
	file, n := p.reader.layouts.Source(p.Index)
	if file != a.drawn {
		data, err := files.ReadFile(file)
		if err != nil {
			return nil, err
		}
		drawing, err := markup.ReadDrawing(data)
		if err != nil && !errors.Is(err, markup.ErrNotLayout) {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		a.drawn, a.drawing = file, drawing
	}
	drawing := a.drawing
	if drawing == nil { // hOCR, which comes out as PAGE
		converted, err := markup.ReadDrawing(markup.MarshalPAGE(p.Given, "", time.Unix(0, 0)))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		drawing, n = converted, 0
	}
	shapes, err := drawing.Shapes(n, p.Image.Width, p.Image.Height)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return shapes, nil
}

// wordsOf takes a line without words for one word.
func wordsOf(l *layout.Layout) (words []page.Word) {
	if l == nil {
		return nil
	}
	number := int32(0) // of the line
	add := func(text string, box page.Box) {
		words = append(words, page.Word{Text: text, Box: box, Quad: box.Quad(), Line: number})
	}
	for _, region := range l.TextRegions() {
		for _, line := range region.Lines {
			for _, word := range line.Words {
				add(word.Text, word.Box())
			}
			if len(line.Words) == 0 {
				add(line.Text, line.Box())
			}
			number++
		}
	}
	return words
}

func (a *ager) record(p *Page) []byte {
	r := record{
		Source: p.Scan.Name, Page: p.Index + 1, Recipe: filepath.Base(a.Recipe.Name), Severity: a.Recipe.Severity, Seed: a.Seed,
		Effects: []map[string]any{}, Illegible: []map[string]any{},
	}
	for _, effect := range a.page.Effects {
		values := []map[string]any{}
		for _, value := range effect.Values {
			values = append(values, map[string]any{"name": value.Name, "number": value.Number})
		}
		r.Effects = append(r.Effects, map[string]any{"name": effect.Name, "values": values})
	}
	for _, word := range a.page.Words {
		if box := word.Box; word.Illegible() {
			r.Illegible = append(r.Illegible, map[string]any{"text": word.Text, "x0": box.X0, "y0": box.Y0, "x1": box.X1, "y1": box.Y1})
		}
	}
	text, _ := json.Marshal(r) // holds nothing that JSON cannot
	return append(text, '\n')
}
