package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/internal/option"
	"foxing/internal/vips"
	"foxing/internal/window"
	"foxing/ocr"
	"foxing/page"
	"foxing/pipeline"
	"foxing/trainer/internal/column"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/report"
	"foxing/trainer/reader"
)

// CompleteOptions say what to hide from a model. With neither a box nor a word, it is random rectangles.
type CompleteOptions struct {
	Options
	Image     string
	Box       page.Box // in the image's own pixels
	Word      string   // or a phrase; every occurrence gets a row of the sheet
	Languages []string // Tesseract's, for finding the word
	Reader    string   // a reader to find it with in place of Tesseract, such as "builtin"
	Seed      uint64
	Out       string // a PNG file
}

const (
	// maxCompletions keeps the sheet of a common word to a size that one can look at.
	maxCompletions = 8
	// ocrWidth is that of a column whose type Tesseract reads well.
	ocrWidth = 1100
)

// Complete draws a page as it is, with parts hidden, and as a pretrained model fills them in.
func Complete(ctx context.Context, options CompleteOptions) error {
	guard := &files.Guard{Inputs: []string{options.Image}}
	if err := guard.Check(options.Out); err != nil {
		return err
	}
	scan, err := vips.Read(options.Image, vips.Options{})
	if err != nil {
		return err
	}
	targets, err := options.targets(ctx, scan)
	if err != nil {
		return err
	}
	options.Batch = 1 // each mask has a size of its own
	m, err := inference.LoadForScans(ctx, inference.Options(options.Options), model.Pretraining)
	if err != nil {
		return err
	}
	defer m.Close()
	if !m.Config.PatchLoss {
		return fmt.Errorf("%s was trained without the patch loss, so it cannot fill in patches", options.Checkpoint)
	}
	samples, err := options.samples(scan, targets, m.Config.ImageSide)
	if err != nil {
		return err
	}
	_, tiles, err := m.ScorePretraining(ctx, pipeline.Each(samples), len(samples))
	if err != nil {
		return err
	}
	return report.SaveSheet(guard, options.Out, tiles, report.CompletionTiles)
}

// samples returns a window of its own column for each target. With none, it is the top of the largest column.
func (o CompleteOptions) samples(scan page.Image, targets [][]page.Box, side int) ([]feed.Sample, error) {
	parts := column.Find(scan, side)
	holderOf := func(box page.Box) page.Box {
		return slices.MaxFunc(parts, func(a, b page.Box) int {
			return cmp.Compare(column.Area(a.Intersect(box)), column.Area(b.Intersect(box)))
		})
	}
	if len(targets) == 0 {
		fitted, err := column.Fit(o.Image, scan, holderOf(scan.Bounds()), side)
		if err != nil {
			return nil, err
		}
		im, _ := fitted.Square(0)
		return []feed.Sample{{Image: im, Draw: int64(o.Seed)}}, nil
	}
	samples := make([]feed.Sample, len(targets))
	for i, boxes := range targets {
		part := holderOf(boxes[0]).Union(boxes[0])
		fitted, err := column.Fit(o.Image, scan, part, side)
		if err != nil {
			return nil, err
		}
		for j, box := range boxes {
			boxes[j] = window.Project(box, part, fitted.Bounds())
		}
		samples[i] = hide(fitted, boxes)
		if !slices.Contains(samples[i].Mask, false) {
			return nil, fmt.Errorf("%s: the box hides all that the model would see", o.Image)
		}
	}
	return samples, nil
}

// targets returns the boxes to hide for each row of the sheet.
func (o CompleteOptions) targets(ctx context.Context, scan page.Image) ([][]page.Box, error) {
	if o.Box != (page.Box{}) {
		box := o.Box.Intersect(scan.Bounds())
		if box.Empty() {
			return nil, fmt.Errorf("the box covers nothing of %s, which is %d×%d", o.Image, scan.Width, scan.Height)
		}
		return [][]page.Box{{box}}, nil
	}
	if o.Word == "" {
		return nil, nil
	}
	options := ocr.Options{Languages: o.Languages, Scale: min((ocrWidth+scan.Width-1)/scan.Width, 4)}
	if o.Reader != "" {
		model, err := reader.Open(ctx, o.Reader)
		if err != nil {
			return nil, err
		}
		defer model.Close()
		options.Model = model
	}
	engine, err := ocr.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer engine.Close()
	words, err := engine.Read(ctx, scan)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Image, err)
	}
	found := ocr.Find(words, o.Word)
	if len(found) == 0 {
		return nil, option.Errorf("%s: OCR did not find %q, so give its place with {Box|--box}. It read: %.300s",
			o.Image, o.Word, strings.Join(strings.Fields(ocr.Text(words)), " "))
	}
	return found[:min(len(found), maxCompletions)], nil
}

// hide returns the window around some boxes of a column, with every patch that they touch masked.
func hide(c column.Column, boxes []page.Box) feed.Sample {
	var whole page.Box
	for _, box := range boxes {
		whole = whole.Union(box)
	}
	im, top := c.Square(int(whole.Y0+whole.Y1)/2 - c.Width/2)
	grid := page.GridOf(im.Width, im.Height)
	mask := make([]bool, grid.Patches())
	for patch := range mask {
		cell := grid.Box(patch)
		cell.Y0, cell.Y1 = cell.Y0+int32(top), cell.Y1+int32(top)
		mask[patch] = slices.ContainsFunc(boxes, func(box page.Box) bool { return !box.Intersect(cell).Empty() })
	}
	return feed.Sample{Image: im, Mask: mask}
}
