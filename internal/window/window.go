// Package window composes the images of question answering: the question on top, and below it as
// much of a context as fits. A taller context is shown through several overlapping windows.
// Datasets and inference share it, so that a model is asked the way it was trained.
package window

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"foxing/datasets/look"
	"foxing/internal/pixel"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/fonts"
)

// The question's type follows the authors: sans serif at 18 px, with a margin of one pixel.
const (
	questionFamily  = "Liberation Sans"
	questionSize    = 18
	questionMargin  = 1
	minQuestionSize = 10
)

// MaxHeight bounds a context at the windows' width. It is some 400 windows for each question.
const MaxHeight = 100_000

// ErrLongQuestion is returned for a question that would leave less than half the image to the context.
var ErrLongQuestion = errors.New("the question fills more than half the image even in small type")

// Composer makes images of one size. It serves one goroutine.
type Composer struct {
	width, height int
	set           *fonts.Set
	compositor    *synth.Compositor
	strip         page.Page
	resizer       pixel.Resizer
}

// Fonts returns the fonts that questions are drawn with.
func Fonts() (*fonts.Set, error) { return fonts.Open([]string{questionFamily}) }

// NewComposer returns a composer of images of the given size.
func NewComposer(width, height int) (*Composer, error) {
	set, err := Fonts()
	if err != nil {
		return nil, err
	}
	return &Composer{width: width, height: height, set: set, compositor: synth.NewCompositor(set)}, nil
}

// Strip draws the question as wide as a window and as tall as its ink. The image is grey, and valid
// until the next call.
func (c *Composer) Strip(question string) (page.Image, error) {
	text, _, err := look.Drawable(c.set, question)
	if err != nil {
		return page.Image{}, err
	}
	paragraph := synth.Paragraph{
		Text: text, Face: c.set.Faces()[0], Justify: true, WholeLines: true,
		Left: questionMargin, Right: questionMargin, Top: questionMargin,
	}
	for paragraph.Size = questionSize; paragraph.Size >= minQuestionSize; paragraph.Size-- {
		c.strip.Reset(c.width, c.height/2)
		extent, err := c.compositor.Set(&c.strip, paragraph)
		switch {
		case err != nil:
			return page.Image{}, err
		case extent.End == len(text) && len(extent.Lines) == 0:
			return page.Image{}, errors.New("the question is empty")
		case extent.End == len(text):
			c.strip.Reshape(c.width, min(extent.Bottom+questionMargin, c.strip.Height), 1)
			return c.strip.Image, nil
		}
	}
	return page.Image{}, ErrLongQuestion
}

// Span is the rows of a context from Top up to Bottom.
type Span struct{ Top, Bottom int }

// Context is an image as wide as a window, of any height.
type Context struct {
	page.Image
	// Breaks are the rows between lines of text, ascending, at which it may be cut. With none, it
	// may be cut anywhere.
	Breaks []int
}

// Spans covers the context with windows of at most room rows. Neighbours share at least a third,
// and the last one is as full as the others.
func (c Context) Spans(room int) []Span {
	spans := []Span{c.From(0, room)}
	for last := spans[0]; last.Bottom < c.Height; last = spans[len(spans)-1] {
		top := min(c.breakAbove(last.Bottom-room/3), c.breakBelow(c.Height-room))
		if top <= last.Top { // lines nearly as tall as a window
			top = last.Bottom
		}
		spans = append(spans, c.From(top, room))
	}
	return spans
}

// From returns the window that starts at a row, or at the break above it.
func (c Context) From(top, room int) Span {
	if above := c.breakAbove(top); top-above < room {
		top = above
	}
	bottom := min(top+room, c.Height)
	if above := c.breakAbove(bottom); bottom < c.Height && above > top {
		bottom = above
	}
	return Span{top, bottom}
}

func (c Context) breakAbove(row int) int {
	if c.Breaks == nil {
		return max(row, 0)
	}
	if next, _ := slices.BinarySearch(c.Breaks, row+1); next > 0 {
		return c.Breaks[next-1]
	}
	return 0
}

func (c Context) breakBelow(row int) int {
	if next, _ := slices.BinarySearch(c.Breaks, row); next < len(c.Breaks) {
		return c.Breaks[next]
	}
	return row
}

// Cut copies a span to the top of an image of room rows, and leaves the rest white.
func (c Context) Cut(into *page.Image, span Span, room int) {
	into.Reshape(c.Width, room, c.Channels)
	stride := c.Width * c.Channels
	filled := copy(into.Pix, c.Pix[span.Top*stride:span.Bottom*stride])
	page.Image{Pix: into.Pix[filled:]}.Fill(page.White)
}

// Stack puts a question's strip on top of a grey or RGB body.
func Stack(into *page.Image, strip, body page.Image) {
	into.Reshape(body.Width, strip.Height+body.Height, body.Channels)
	head := len(strip.Pix) * body.Channels
	if body.Channels == 1 {
		copy(into.Pix, strip.Pix)
	} else {
		pixel.GreyToRGB(into.Pix[:head], strip.Pix)
	}
	copy(into.Pix[head:], body.Pix)
}

// Fit scales a part of a scan to the width of a window.
func (c *Composer) Fit(scan page.Image, part page.Box) (Context, error) {
	width, height := int(part.X1-part.X0), int(part.Y1-part.Y0)
	if part.Empty() || height*c.width > MaxHeight*width {
		return Context{}, fmt.Errorf("a scan of %d by %d pixels is too narrow for its height", width, height)
	}
	var fitted Context
	fitted.Reshape(c.width, max((height*c.width+width/2)/width, 1), scan.Channels)
	c.resizer.Resize(fitted.Image, scan, part)
	return fitted, nil
}

// Window is one image to put to a model.
type Window struct {
	page.Image
	Span            // of the scan, once scaled to the window's width
	Strip       int // the rows that the question takes
	TextPatches int // the patches down to the last row of the scan

	fitted, scan page.Box
}

// OverScan returns the windows that put a question to a grey or RGB scan of any height.
func (c *Composer) OverScan(scan page.Image, question string) ([]Window, error) {
	strip, err := c.Strip(question)
	if err != nil {
		return nil, err
	}
	fitted, err := c.Fit(scan, scan.Bounds())
	if err != nil {
		return nil, err
	}
	var windows []Window
	var body page.Image
	room := c.height - strip.Height
	for _, span := range fitted.Spans(room) {
		w := Window{Span: span, Strip: strip.Height, fitted: fitted.Bounds(), scan: scan.Bounds()}
		fitted.Cut(&body, span, room)
		Stack(&w.Image, strip, body)
		w.TextPatches = look.TextPatches(w.Image, w.Strip+span.Bottom-span.Top)
		windows = append(windows, w)
	}
	return windows, nil
}

// OnScan returns the pixels of the scan that a box of the window shows. It is empty for the
// question and for the padding below a short scan.
func (w Window) OnScan(box page.Box) page.Box {
	shift := int32(w.Top - w.Strip)
	box.Y0, box.Y1 = box.Y0+shift, box.Y1+shift
	return Project(box.Intersect(page.Box{Y0: int32(w.Top), X1: w.fitted.X1, Y1: int32(w.Bottom)}), w.fitted, w.scan)
}

// Project returns the pixels of to that a box touches when from is scaled onto to.
func Project(box, from, to page.Box) page.Box {
	if box.Empty() {
		return page.Box{}
	}
	x := func(at int32) float64 { return float64(at-from.X0) * float64(to.X1-to.X0) / float64(from.X1-from.X0) }
	y := func(at int32) float64 { return float64(at-from.Y0) * float64(to.Y1-to.Y0) / float64(from.Y1-from.Y0) }
	return page.Box{
		X0: to.X0 + int32(math.Floor(x(box.X0))), Y0: to.Y0 + int32(math.Floor(y(box.Y0))),
		X1: to.X0 + int32(math.Ceil(x(box.X1))), Y1: to.Y0 + int32(math.Ceil(y(box.Y1))),
	}.Intersect(to)
}
