package markup

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strconv"

	"foxing/layout"
	"foxing/page"
)

// writer is what PAGE and ALTO share.
type writer struct {
	out  bytes.Buffer
	size page.Point
	// allFromRight is set where only the page says that it is read from the right.
	allFromRight bool
}

func newWriter(l *layout.Layout) writer {
	w := writer{size: page.Point{X: l.Width, Y: l.Height}}
	w.allFromRight = l.RightToLeft && !slices.ContainsFunc(l.Regions, w.fromRight)
	return w
}

// fromRight reports whether any of a region's lines is read from the right.
func (w *writer) fromRight(region layout.Region) bool {
	return slices.ContainsFunc(region.Lines, func(line layout.Line) bool { return line.RightToLeft || w.allFromRight })
}

func (w *writer) printf(format string, values ...any) { fmt.Fprintf(&w.out, format, values...) }

// print is for what each word has, where printf would take most of an export's time.
func (w *writer) print(indent int, parts ...string) {
	const spaces = "            "
	w.out.WriteString(spaces[:indent])
	for _, part := range parts {
		w.out.WriteString(part)
	}
}

// path writes points, which are whole pixels.
func (w *writer) path(points []page.Point) {
	text := w.out.AvailableBuffer()
	for i, p := range points {
		if i > 0 {
			text = append(text, ' ')
		}
		text = strconv.AppendInt(append(strconv.AppendInt(text, int64(p.X), 10), ','), int64(p.Y), 10)
	}
	w.out.Write(text)
}

// closed gives a triangle the fourth point without which OCR-D refuses it.
func closed(outline []page.Point) []page.Point {
	if len(outline) == 3 {
		return append(slices.Clip(outline), outline[0])
	}
	return outline
}

// confidence writes an attribute, unless the value is not known.
func (w *writer) confidence(name string, value float32) {
	if value > 0 {
		w.printf(` %s="%.3f"`, name, min(value, 1))
	}
}

// angle writes an attribute in degrees from -180 to 180, unless it is 0.
func (w *writer) angle(name string, degrees float32) {
	if degrees == 0 {
		return
	}
	turn := math.Remainder(float64(degrees), 360)
	if turn < -179.99 { // PAGE has 180, and not -180
		turn = 180
	}
	w.printf(` %s="%.2f"`, name, turn)
}

func escaped(text string) string {
	var out bytes.Buffer
	_ = xml.EscapeText(&out, []byte(text)) // a buffer cannot fail
	return out.String()
}
