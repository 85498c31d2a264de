package glue

import (
	"context"
	"fmt"
	"strings"

	"foxing/datasets"
	"foxing/datasets/look"
	"foxing/degrade"
	"foxing/internal/headings"
	"foxing/ocr"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/strip"
)

// minSize is the smallest type that text is shrunk to. Its small letters are under 5 px high, and
// below it the counters of a and e close up.
const minSize = 10

// maker draws one worker's rows.
type maker[Label int64 | float32] struct {
	*job
	seed       uint64
	compositor *synth.Compositor
	degrader   *degrade.Degrader
	printer    *strip.Printer // nil for pages
	reader     *ocr.Reader
	page       page.Page
}

func newMaker[Label int64 | float32](ctx context.Context, j *job, out datasets.Output) (m *maker[Label], err error) {
	m = &maker[Label]{job: j, seed: out.Seed, compositor: synth.NewCompositor(j.look.FontSet), degrader: j.look.NewDegrader(out.Channels)}
	if j.strip != nil {
		m.printer = strip.NewPrinter(*j.strip, j.look.FontSet)
	}
	if j.OCR != nil {
		options := *j.OCR
		options.Block = true
		m.reader, err = ocr.Open(ctx, options)
	}
	return m, err
}

func (m *maker[Label]) Close() error {
	if m.reader == nil {
		return nil
	}
	return m.reader.Close()
}

func (m *maker[Label]) Make(ctx context.Context, number int64, e example, out *datasets.Rows[Row[Label]]) error {
	row, texts, err := m.describe(e, out)
	if err != nil {
		out.Reject(e.place, err)
		return nil
	}
	for n := range m.look.Copies(e.split) {
		index := number*look.MaxCopies + int64(n)
		row.Copy = int32(n)
		if m.printer != nil {
			err = m.drawStrip(texts, &row)
		} else {
			err = m.drawPage(texts, index, &row)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", e.place, err)
		}
		if row.Truncated {
			out.Tally("truncated", 1)
		}
		if m.reader != nil {
			words, err := m.reader.Read(ctx, m.page.Image)
			if err != nil {
				return fmt.Errorf("%s: %w", e.place, err)
			}
			row.OCRText = ocr.Text(words)
		}
		if err := out.Add(index, e.split, m.page.Image, &row); err != nil {
			return err
		}
	}
	return nil
}

// drawPage typesets the texts into the maker's page, and degrades it.
func (m *maker[Label]) drawPage(texts []string, index int64, row *Row[Label]) (err error) {
	if row.Truncated, err = m.typeset(texts, m.look.Paragraph(m.seed, index)); err != nil {
		return err
	}
	m.degrader.Apply(&m.page, m.seed, index)
	var ink page.Box
	for i := range m.page.Words {
		ink = ink.Union(m.page.Words[i].Box)
	}
	row.TextPatches = int32(look.TextPatches(m.page.Image, int(ink.Y1)))
	return nil
}

// describe returns the columns that all copies share, and the paragraphs to draw.
func (m *maker[Label]) describe(e example, out *datasets.Rows[Row[Label]]) (row Row[Label], texts []string, err error) {
	if e.fault != nil {
		return row, nil, e.fault
	}
	row = Row[Label]{Task: m.task.name, Row: e.row, Sentence1: e.texts[0]}
	if len(e.texts) > 1 {
		row.Sentence2 = &e.texts[1]
	}
	label, err := m.labels.parse(e.label, e.testSet)
	if err != nil {
		return row, nil, err
	}
	if label != nil {
		row.Label = new(Label(*label))
	}
	for i, text := range e.texts {
		text, replaced, err := look.Drawable(m.look.FontSet, text)
		if err != nil {
			return row, nil, err
		}
		if replaced > 0 {
			out.Tally(look.Replaced, replaced)
		}
		if m.printer == nil {
			text = headed(headings.Both[i], text)
		}
		texts = append(texts, text)
	}
	return row, texts, nil
}

// rightToLeftMark ends the heading of a sentence that runs so. It keeps the sentence's first
// number or name from being read as more of the heading.
const rightToLeftMark = "\u200f"

func headed(heading, sentence string) string {
	if synth.DirectionOf(sentence) == synth.RightToLeft {
		heading += rightToLeftMark
	}
	return heading + " " + sentence
}

// withText gives a paragraph a headed sentence, and the direction of that sentence.
func withText(style synth.Paragraph, text string) synth.Paragraph {
	style.Text, style.Direction = text, synth.DirectionOf(text[min(len(headings.Both[0]), len(text)):])
	return style
}

// typeset draws the texts at the largest size, up to the style's, at which they fit.
func (m *maker[Label]) typeset(texts []string, style synth.Paragraph) (truncated bool, err error) {
	style.Bold = []synth.Span{{End: len(headings.Both[0])}}
	for ; ; style.Size-- {
		if fits, err := m.draw(texts, style); err != nil || fits {
			return false, err
		}
		if style.Size <= minSize {
			break
		}
	}
	if len(texts) == 1 {
		return true, nil
	}
	// The second sentence keeps what it needs of half the page: a hypothesis is not lost to a
	// long premise.
	style.Top = int(style.Size)
	second, err := m.compositor.Measure(m.look.Width, m.look.Height/2, withText(style, texts[1]))
	if err != nil {
		return true, err
	}
	first, err := m.compositor.Measure(m.look.Width, m.look.Height-second.Bottom, withText(style, texts[0]))
	if err != nil {
		return true, err
	}
	_, err = m.draw([]string{strings.TrimSpace(texts[0][:first.End]), texts[1]}, style)
	return true, err
}

// draw leaves one em above each paragraph, as the authors' HTML does.
func (m *maker[Label]) draw(texts []string, style synth.Paragraph) (fits bool, err error) {
	m.page.Reset(m.look.Width, m.look.Height)
	bottom := 0
	for _, text := range texts {
		style.Top = bottom + int(style.Size)
		extent, err := m.compositor.Set(&m.page, withText(style, text))
		if err != nil || extent.End < len(text) {
			return false, err
		}
		bottom = extent.Bottom
	}
	return true, nil
}
