// Package layout describes where the text of a scanned page is, and in which order it is read.
//
// Its sub-packages do one job each: markup reads and writes layout files, detect finds the layout
// from the pixels, and crop joins the regions into one column and cuts it into crops.
package layout

import (
	"slices"
	"strings"

	"foxing/page"
)

// Layout is the regions of one page.
type Layout struct {
	// ID, if set, is written as PAGE's pcGtsId. It must be an XML name.
	ID string
	// Width and Height are the page's size in the unit of the coordinates, which for ALTO need not
	// be pixels. They are 0 where a file does not say. See Fit.
	Width, Height float32
	// FromBottom says that y counts up from the foot of the page, as in OCRopus' hOCR.
	FromBottom bool
	// Skew is the angle in degrees by which to turn the page clockwise to level its lines.
	Skew float32
	// RightToLeft is the direction in which the page's columns are read, and its lines if none has its own.
	RightToLeft bool
	// Regions holds the text regions in reading order, then any others.
	Regions []Region
}

// Kind says what a region holds.
type Kind uint8

// The kinds of region. Tables are text.
const (
	Text Kind = iota
	Picture
	Rule
)

// Region is a paragraph, a heading or some other block.
type Region struct {
	Kind    Kind
	Type    page.RegionType // of text, if known
	Polygon []page.Point
	Text    string // lines joined by newlines; empty where there is no transcription
	Lines   []Line
	// Skew, unless it is 0, takes the place of the page's: 90 for text that runs up the page.
	Skew float32
	// Reversed marks light type on a dark ground.
	Reversed bool
}

// Line is one line of a region.
type Line struct {
	Text     string
	Polygon  []page.Point
	Baseline []page.Point // may be empty
	Words    []Word       // in reading order
	// RightToLeft marks a line of Arabic or Hebrew. Its text is in logical order all the same.
	RightToLeft bool
	Confidence  float32 // in the text, up to 1; 0 if it is not known
}

// Word is one word of a line.
type Word struct {
	Text       string
	Min, Max   page.Point   // corners of its upright box
	Polygon    []page.Point // a closer outline, for a word that is turned or bent; may be empty
	Confidence float32      // in the text, up to 1; 0 if it is not known
	Feet       []page.Point // the baseline under the middle of each letter; only a reader gives them
}

// Box returns the pixels that the region touches.
func (r Region) Box() page.Box { return page.Bounds(r.Polygon) }

// Box returns the pixels that the line touches.
func (l Line) Box() page.Box { return page.Bounds(l.Polygon) }

// Box returns the pixels that the word touches.
func (w Word) Box() page.Box { return page.Bounds([]page.Point{w.Min, w.Max}) }

// TextRegions returns the regions that hold text, in reading order.
func (l *Layout) TextRegions() []Region {
	n := 0
	for n < len(l.Regions) && l.Regions[n].Kind == Text {
		n++
	}
	return l.Regions[:n]
}

// JoinLines returns the text of the lines that have some, joined by newlines.
func JoinLines(lines []Line) string { return join(lines, '\n', func(l Line) string { return l.Text }) }

// JoinWords returns the text of the words that have some, joined by spaces.
func JoinWords(words []Word) string { return join(words, ' ', func(w Word) string { return w.Text }) }

func join[T any](parts []T, between byte, textOf func(T) string) string {
	var joined strings.Builder
	for _, part := range parts {
		text := textOf(part)
		if text != "" && joined.Len() > 0 {
			joined.WriteByte(between)
		}
		joined.WriteString(text)
	}
	return joined.String()
}

// Block returns the layout of an image that is one block of text.
func Block(width, height int) *Layout {
	corners := page.Box{X1: int32(width), Y1: int32(height)}.Quad()
	return &Layout{Width: float32(width), Height: float32(height), Regions: []Region{{Polygon: corners[:]}}}
}

// OneLine returns the layout of an image that is one line, with its text if that is known.
func OneLine(width, height int, text string) *Layout {
	l := Block(width, height)
	l.Regions[0].Lines = []Line{{Text: text, Polygon: slices.Clone(l.Regions[0].Polygon)}}
	return l
}
