package scans

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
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
	"foxing/scan/archive"
	"foxing/synth/verso"
)

// DegradeOptions say which images to age, and how.
type DegradeOptions struct {
	Input
	FileOutput
	Recipe   *recipe.Recipe // only its effects are used
	Copies   int            // of each page, each aged differently; the default is 1
	Channels int            // 1 for grey, or 3 (the default) to allow colour
	Seed     uint64
}

// Degrade ages every page and writes it as a PNG under the scan's own folders and base name. Beside
// it go the scan's PAGE or ALTO file, moved with the pixels, and a JSON record. A copy depends only on
// the page, its name, the recipe, the seed and its number.
func Degrade(ctx context.Context, options DegradeOptions) (FileSummary, error) {
	if err := options.Check(); err != nil {
		return FileSummary{}, err
	}
	found, err := options.find()
	if err == nil {
		found, err = options.originals(found)
	}
	if err != nil {
		return FileSummary{}, err
	}
	return options.run(ctx, found, "aged copies", func() (*reader, func(archive.Scan, int, int) error) {
		a := &ager{DegradeOptions: options, reader: options.newReader(options.Channels == 1)}
		a.degrader = degrade.New(options.Recipe.Degrade, cmp.Or(options.Channels, 3))
		a.degrader.Verso = verso.New()
		return a.reader, a.write
	})
}

// originals leaves out the results of an earlier run into a folder inside the input, and refuses to
// write among the scans themselves.
func (o DegradeOptions) originals(found []archive.Scan) ([]archive.Scan, error) {
	for _, scan := range found {
		if sameFile(files.Dir(scan.Path), files.Dir(o.stem(scan, 0, 1))) {
			return nil, fmt.Errorf("%s is where %s lies; aged copies need a folder of their own", o.Folder, scan.Name)
		}
	}
	return slices.DeleteFunc(found, func(scan archive.Scan) bool {
		folder := scan.Path
		for range strings.Count(scan.Name, "/") {
			if folder = files.Dir(folder); sameFile(folder, o.Folder) {
				return true
			}
		}
		return false
	}), nil
}

func sameFile(a, b string) bool {
	if files.Remote(a) {
		return files.Join(a) == files.Join(b)
	}
	first, err := os.Stat(a)
	second, other := os.Stat(b)
	return err == nil && other == nil && os.SameFile(first, second)
}

// ager is one worker.
type ager struct {
	DegradeOptions
	reader   *reader
	degrader *degrade.Degrader
	layouts  archive.Layouts
	drawn    string // the file that drawing holds
	drawing  *markup.Drawing
	page     page.Page
	encoder  png.Encoder
	file     []byte
}

// record is what the JSON file beside an aged page holds.
type record struct {
	Source    string           `json:"source"`
	Page      int              `json:"page"`
	Recipe    string           `json:"recipe"`
	Severity  float64          `json:"severity"`
	Seed      uint64           `json:"seed"`
	Effects   []map[string]any `json:"effects"`
	Illegible []map[string]any `json:"illegible"`
}

func (a *ager) write(scan archive.Scan, n, pages int) error {
	words, shapes, layoutFile, err := a.labels(scan, n, pages)
	if err != nil {
		return unfit{err}
	}
	// The transcription of a line image, as Tesseract and Kraken keep it.
	truth, err := files.ReadFile(strings.TrimSuffix(scan.Path, filepath.Ext(scan.Path)) + ".gt.txt")
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return unfit{err}
	}
	p, clean := &a.page, a.reader.image
	for number := range max(a.Copies, 1) {
		p.Reset(0, 0)
		p.Reshape(clean.Width, clean.Height, clean.Channels)
		copy(p.Pix, clean.Pix)
		p.Words = append(p.Words, words...)
		if shapes != nil {
			p.Points = append(p.Points, shapes.Points...)
		}
		a.degrader.Apply(p, a.Seed, int64(chance.Hash(scan.PageStem(n, pages)))+int64(number))

		stem := a.stem(scan, n, pages)
		if a.Copies > 1 {
			stem += fmt.Sprint("-", number+1)
		}
		if sameFile(stem+".xml", layoutFile) {
			return unfit{fmt.Errorf("%s would be overwritten; aged copies need a folder of their own", layoutFile)}
		}
		a.file = a.encoder.Encode(a.file[:0], p.Image)
		made := []outputFile{{stem + ".png", a.file}, {stem + ".json", a.record(scan, n)}}
		if shapes != nil {
			made = append(made, outputFile{stem + ".xml", shapes.Marshal(p.Points, filepath.Base(stem)+".png")})
		}
		if truth != nil && pages == 1 {
			made = append(made, outputFile{stem + ".gt.txt", truth})
		}
		if err := a.save(made...); err != nil {
			return err
		}
	}
	return nil
}

// labels reads the page's layout file, if it has one. A line without words counts as one word.
func (a *ager) labels(scan archive.Scan, n, pages int) (words []page.Word, _ *markup.Shapes, file string, _ error) {
	if a.layouts.Scan.Path != scan.Path {
		a.layouts = archive.Layouts{Scan: scan, Pages: pages}
	}
	im := a.reader.image
	l, err := a.layouts.Page(n, im.Width, im.Height)
	if errors.Is(err, archive.ErrNoLayout) {
		return nil, nil, "", nil
	} else if err != nil {
		return nil, nil, "", err
	}
	for _, region := range l.TextRegions() {
		for _, line := range region.Lines {
			words = appendWords(words, line)
		}
	}
	file, inFile := a.layouts.Source(n)
	shapes, err := a.shapes(file, inFile, l)
	if err != nil {
		return nil, nil, "", fmt.Errorf("%s: %w", file, err)
	}
	return words, shapes, file, nil
}

// shapes returns those of page n of a layout file, which is parsed once for all its pages.
func (a *ager) shapes(file string, n int, l *layout.Layout) (*markup.Shapes, error) {
	if file != a.drawn {
		data, err := files.ReadFile(file)
		if err != nil {
			return nil, err
		}
		drawing, err := markup.ReadDrawing(data)
		if err != nil && !errors.Is(err, markup.ErrNotLayout) {
			return nil, err
		}
		a.drawn, a.drawing = file, drawing
	}
	drawing := a.drawing
	if drawing == nil { // hOCR, which comes out as PAGE
		var err error
		if drawing, err = markup.ReadDrawing(markup.MarshalPAGE(l, "", time.Unix(0, 0))); err != nil {
			return nil, err
		}
		n = 0
	}
	return drawing.Shapes(n, a.reader.image.Width, a.reader.image.Height)
}

func appendWords(words []page.Word, line layout.Line) []page.Word {
	add := func(text string, box page.Box) {
		words = append(words, page.Word{Text: text, Box: box, Quad: box.Quad()})
	}
	for _, word := range line.Words {
		add(word.Text, word.Box())
	}
	if len(line.Words) == 0 {
		add(line.Text, line.Box())
	}
	return words
}

func (a *ager) record(scan archive.Scan, n int) []byte {
	r := record{
		Source: scan.Name, Page: n + 1, Recipe: filepath.Base(a.Recipe.Name), Severity: a.Recipe.Severity, Seed: a.Seed,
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
