package page

import "strings"

// Page is an image with the labels of what is on it.
type Page struct {
	Image
	Words   []Word   // in reading order
	Lines   []Line   // in reading order
	Regions []Region // in reading order, with rules among them
	Fonts   []string // the faces drawn with
	Effects []Effect // in the order applied
	Letters []Letter // room for the letters of Words, kept so that a reused page allocates nothing
	Points  []Point  // any other places that are to follow the pixels; they are never clipped

	points []Point // room for the outlines of Lines and Regions
	moving []Point // and for the places of words, during a warp
	spread float32 // how far the ink has crept beyond the letters
	bent   bool    // a warp has curved the lines
}

// Word is a run of text between spaces, as far as it is visible.
type Word struct {
	Text string
	Box  Box   // upright bounds of the ink, inside the image
	Quad Quad  // bounds of the ink as typeset, moved by every warp
	Line int32 // index into Page.Lines
	Cut  bool  // the page's edge runs through the word
	// Damage is the share of the word's length, from 0 to 1, at which ageing has destroyed it.
	Damage float32

	// A typeset word knows where it came from: Text begins at byte Start of the source text.
	Start   int32
	Letters []Letter // in reading order
}

// Illegible reports whether most of the word is destroyed.
func (w *Word) Illegible() bool { return w.Damage > 0.5 }

// Line is one line of type.
type Line struct {
	Text     string
	Polygon  []Point
	Baseline []Point
	Cut      bool // the page's edge runs through the line
	// RightToLeft is the direction of the line's paragraph. Baseline starts at the left in any case.
	RightToLeft bool `column:"-"`
}

// Effect records one degradation and the values drawn for it.
type Effect struct {
	Name   string
	Values []Value
}

// Value is one named setting of an effect.
type Value struct {
	Name   string
	Number float64
}

// Reset makes the page white, grey and unlabelled. It keeps the buffers, so slices taken from the
// page are overwritten by its next use; strings stay valid.
func (p *Page) Reset(width, height int) {
	p.Reshape(width, height, 1)
	p.Fill(White)
	p.Words, p.Lines, p.Fonts, p.Effects = p.Words[:0], p.Lines[:0], p.Fonts[:0], p.Effects[:0]
	p.Regions = p.Regions[:0]
	p.Letters, p.Points, p.points, p.spread, p.bent = p.Letters[:0], p.Points[:0], p.points[:0], 0, false
}

// AddLine labels an upright line, whose words are already in Words.
func (p *Page) AddLine(text string, ink Box, baseline float32) {
	quad := ink.Quad()
	p.points = append(p.points, quad[0], quad[1], quad[2], quad[3],
		Point{quad[0].X, baseline}, Point{quad[1].X, baseline})
	added := p.points[len(p.points)-6:]
	p.Lines = append(p.Lines, Line{Text: text, Polygon: added[:4:4], Baseline: added[4:6:6]})
}

// JoinLines makes one line of the upright ones from first on, which stand side by side and are in no region yet.
func (p *Page) JoinLines(first int) {
	if len(p.Lines) < first+2 {
		return
	}
	var ink Box
	joined, word := p.Lines[first], len(p.Words)
	for _, line := range p.Lines[first:] {
		ink, joined.Cut = ink.Union(Bounds(line.Polygon)), joined.Cut || line.Cut
	}
	for ; word > 0 && int(p.Words[word-1].Line) >= first; word-- {
		p.Words[word-1].Line = int32(first)
	}
	p.Lines = p.Lines[:first]
	p.AddLine(JoinWords(p.Words[word:]), ink, joined.Baseline[0].Y)
	p.Lines[first].Cut, p.Lines[first].RightToLeft = joined.Cut, joined.RightToLeft
}

// Text returns what is drawn, with lines joined by newlines.
func (p *Page) Text() string {
	size := 0
	for _, line := range p.Lines {
		size += len(line.Text) + 1
	}
	var text strings.Builder
	text.Grow(size)
	for i, line := range p.Lines {
		if i > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(line.Text)
	}
	return text.String()
}
