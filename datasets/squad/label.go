package squad

import (
	"slices"
	"strings"

	"foxing/datasets"
	"foxing/datasets/look"
	"foxing/internal/window"
	"foxing/ocr"
	"foxing/page"
)

const (
	// A line of a scan that the window's edge runs through counts as shown from this share of its
	// height, and as whole from that one, which leaves out only the tips of letters.
	shownShare, wholeShare = 1.0 / 3, 0.9
	// An answer goes through warps in segments this wide, so that it follows curved ones too.
	segmentWidth = 2 * page.PatchSide
	// A degradation that moves the answer off the image is drawn again, up to this often.
	maxDraws = 16
	// Less of a patch than this, in pixels, is an error of rounding.
	minCover = 0.01
	// textBlock marks the label that follows the foot of the text through warps.
	textBlock = -1
)

// shareIn returns how much of a piece's height lies in a span.
func shareIn(piece ocr.Piece, span window.Span) float64 {
	inside := min(int(piece.Box.Y1), span.Bottom) - max(int(piece.Box.Y0), span.Top)
	return float64(inside) / float64(piece.Box.Y1-piece.Box.Y0)
}

func (p plan) wholeIn(span window.Span) bool {
	return !slices.ContainsFunc(p.pieces, func(piece ocr.Piece) bool { return shareIn(piece, span) < wholeShare })
}

// compose draws one window into m.image, and returns its labels.
func (m *maker) compose(s *sheet, p plan, number int, index int64, out *datasets.Rows[Row]) Row {
	span := p.spans[number]
	shown := slices.DeleteFunc(slices.Clone(p.pieces), func(piece ocr.Piece) bool { return shareIn(piece, span) < shownShare })
	for draw := uint64(0); ; draw++ {
		segments := m.cut(s, span, m.look.Height-p.strip.Height, shown)
		if draw == maxDraws {
			out.Tally("rows left clean to keep the answer on the image", 1)
			break
		}
		m.degrader.Apply(&m.body, m.seed+draw<<32, index)
		for i := range m.body.Words {
			if word := &m.body.Words[i]; word.Start != textBlock && !word.Cut {
				segments--
			}
		}
		if segments == 0 {
			break
		}
	}
	window.Stack(&m.image, p.strip, m.body.Image)

	row := Row{
		ID: p.id, Question: p.text, Answerable: p.answer != "", HasAnswer: len(shown) > 0,
		Window: int32(number), WindowTop: int32(span.Top), StripHeight: int32(p.strip.Height),
		AnswerBoxes: make([]page.Box, len(shown)),
	}
	bottom := m.measure(&row)
	row.TextPatches = int32(look.TextPatches(m.image, int(bottom)))
	if row.HasAnswer {
		row.AnswerWhole, row.Answer, row.AnswerPatches = p.wholeIn(span), &p.answer, m.patches()
		if len(shown) < len(p.pieces) {
			row.Answer = new(strings.TrimSpace(s.text[shown[0].Start:shown[len(shown)-1].End]))
		}
	}
	return row
}

// cut fills m.body with a span. The answer goes with it as words without text, whose Start is the
// number of their piece. It returns how many those are.
func (m *maker) cut(s *sheet, span window.Span, room int, pieces []ocr.Piece) int {
	m.body.Reset(0, 0)
	s.Cut(&m.body.Image, span, room)
	add := func(box page.Box, number int) {
		m.body.Words = append(m.body.Words, page.Word{Box: box, Quad: box.Quad(), Start: int32(number)})
	}
	block := page.Box{X1: int32(s.Width), Y1: int32(span.Bottom - span.Top)}
	add(block, textBlock)
	for number, piece := range pieces {
		box := piece.Box
		box.Y0, box.Y1 = box.Y0-int32(span.Top), box.Y1-int32(span.Top)
		for box = box.Intersect(block); !box.Empty(); box.X0 += segmentWidth {
			add(page.Box{X0: box.X0, Y0: box.Y0, X1: min(box.X0+segmentWidth, box.X1), Y1: box.Y1}, number)
		}
	}
	return len(m.body.Words) - 1
}

// measure sets the answer's boxes and m.cover from where its segments went, and returns the row
// below the text.
func (m *maker) measure(row *Row) (bottom int32) {
	clear(m.cover)
	grid := page.GridOf(m.image.Width, m.image.Height)
	for i := range m.body.Words {
		word := &m.body.Words[i]
		box, quad := word.Box, word.Quad
		box.Y0, box.Y1 = box.Y0+row.StripHeight, box.Y1+row.StripHeight
		bottom = max(bottom, box.Y1)
		if word.Start == textBlock {
			continue
		}
		row.AnswerBoxes[word.Start] = row.AnswerBoxes[word.Start].Union(box)
		for corner := range quad {
			quad[corner].Y += float32(row.StripHeight)
		}
		for y := int(box.Y0) / page.PatchSide; y < grid.Rows && y*page.PatchSide < int(box.Y1); y++ {
			for x := int(box.X0) / page.PatchSide; x < grid.Columns && x*page.PatchSide < int(box.X1); x++ {
				m.cover[y*grid.Columns+x] += quad.AreaIn(grid.Box(y*grid.Columns + x))
			}
		}
	}
	return max(bottom, row.StripHeight)
}

// patches returns those that the answer covers enough of. An answer too small for the rule keeps
// its best patch, since none would say that there is no answer.
func (m *maker) patches() []int32 {
	least := max(float32(m.PatchCover*page.PatchSide*page.PatchSide), minCover)
	var patches []int32
	for patch, cover := range m.cover {
		if cover > least {
			patches = append(patches, int32(patch))
		}
	}
	if patches == nil {
		return []int32{int32(slices.Index(m.cover, slices.Max(m.cover)))}
	}
	return patches
}
