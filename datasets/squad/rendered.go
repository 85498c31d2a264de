package squad

import (
	"context"
	"fmt"
	"slices"

	"foxing/datasets/look"
	"foxing/internal/window"
	"foxing/ocr"
	"foxing/page"
	"foxing/synth"
)

// rendered typesets a context on a page as tall as it needs. Tesseract reads it before any
// degradation, as in the authors' code.
func (m *maker) rendered(ctx context.Context, number int64, p passage) (*sheet, error) {
	text, replaced, err := look.Drawable(m.look.FontSet, p.text)
	if err != nil {
		return nil, err
	}
	paragraph := m.look.Paragraph(m.seed, number)
	paragraph.Text = text
	extent, err := m.compositor.Measure(m.look.Width, window.MaxHeight, paragraph)
	if err != nil {
		return nil, failure{err}
	} else if extent.End < len(text) {
		return nil, fmt.Errorf("the context is more than %d pixels tall", window.MaxHeight)
	}
	m.tall.Reset(m.look.Width, extent.Bottom+max(paragraph.Top, 1))
	extent, err = m.compositor.Set(&m.tall, paragraph)
	if err != nil {
		return nil, failure{err}
	}
	s := &sheet{
		Context: window.Context{Image: m.tall.Image, Breaks: breaks(m.tall.Lines)}, text: text, replaced: replaced,
		locate: exactly(&m.tall, slices.Clone(extent.Lines)),
	}
	if m.Align == Tesseract || m.Align == Reader {
		words, err := m.read(ctx, m.tall.Image, asBlock)
		if err != nil {
			return nil, err
		}
		s.locate = ocr.Align(text, words).Locate
	}
	return s, nil
}

// breaks returns the rows halfway between the ink of each two lines.
func breaks(lines []page.Line) []int {
	rows := make([]int, 1, len(lines)+1)
	for i := 1; i < len(lines); i++ {
		rows = append(rows, int(page.Bounds(lines[i-1].Polygon).Y1+page.Bounds(lines[i].Polygon).Y0)/2)
	}
	return rows
}

// exactly locates a range by the typesetter's own record.
func exactly(p *page.Page, lines []synth.Span) func(start, end int) ([]ocr.Piece, error) {
	return func(start, end int) (pieces []ocr.Piece, _ error) {
		for _, line := range lines {
			if from, to := max(start, line.Start), min(end, line.End); from < to {
				for _, quad := range p.Ink(nil, from, to) {
					pieces = append(pieces, ocr.Piece{Start: from, End: to, Box: page.Bounds(quad[:])})
				}
			}
		}
		return pieces, nil
	}
}
