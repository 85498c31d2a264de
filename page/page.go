package page

import "strings"

// Page is an image with the labels of what is on it.
type Page struct {
	Image
	Words   []Word   // in reading order
	Lines   []Line   // in reading order
	Fonts   []string // the faces drawn with
	Effects []Effect // in the order applied
}

// Word is a run of text between spaces, as far as it is visible.
type Word struct {
	Text string
	Box  Box   // upright bounds of the ink, inside the image
	Quad Quad  // bounds of the ink as typeset, moved by every warp
	Line int32 // index into Page.Lines
}

// Line is one line of type.
type Line struct {
	Text     string
	Polygon  []Point
	Baseline []Point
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

// Text returns what is drawn, with lines joined by newlines.
func (p *Page) Text() string {
	var text strings.Builder
	for i, line := range p.Lines {
		if i > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(line.Text)
	}
	return text.String()
}

// MoveLabels sends every label through the warp that the pixels went through.
func (p *Page) MoveLabels(warp func(Point) Point) {
	move := func(points []Point) {
		for i, point := range points {
			points[i] = warp(point)
		}
	}
	for i := range p.Words {
		word := &p.Words[i]
		move(word.Quad[:])
		word.Box = Bounds(word.Quad[:]).Intersect(p.Bounds())
	}
	for _, line := range p.Lines {
		move(line.Polygon)
		move(line.Baseline)
	}
}
