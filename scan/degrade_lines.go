package scan

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"foxing/internal/pixel"
	"foxing/internal/png"
	"foxing/layout"
	"foxing/page"
)

var errNoLines = Unfit(errors.New("it has no layout file with the text of its lines, so no lines can be exported"))

// A truthLine is a transcribed line, whose outline and baseline are among the points that follow the pixels.
type truthLine struct {
	text                 string
	first, baseline, end int // in the page's Points
}

// truthLines adds the lines of a layout to the points of a page, and returns them in reading order.
func truthLines(l *layout.Layout, points *[]page.Point) (lines []truthLine) {
	for _, region := range l.TextRegions() {
		for _, line := range region.Lines {
			t := truthLine{first: len(*points)}
			if box := line.Box(); len(line.Polygon) > 2 && !box.Empty() {
				baseline, step := slices.Clone(line.Baseline), 2*float64(min(box.Y1-box.Y0, box.X1-box.X0))
				if corners := box.Quad(); len(baseline) < 2 {
					baseline = []page.Point{corners[3], corners[2]}
				} else if first, last := baseline[0], baseline[len(baseline)-1]; first.X-last.X > max(first.Y-last.Y, last.Y-first.Y) {
					slices.Reverse(baseline) // as some tools draw it for Arabic
				}
				*points = appendBendable(*points, append(slices.Clone(line.Polygon), line.Polygon[0]), step)
				t.text, t.baseline = line.Text, len(*points)
				*points = appendBendable(*points, baseline, step)
			}
			t.end = len(*points)
			lines = append(lines, t)
		}
	}
	return lines
}

// appendBendable appends a path with a corner at least every so many pixels, so that a warp can bend it.
func appendBendable(points, path []page.Point, step float64) []page.Point {
	const mostParts = 256
	for i, to := range path[1:] {
		from := path[i]
		parts := min(int(math.Hypot(float64(to.X-from.X), float64(to.Y-from.Y))/step)+1, mostParts)
		for part := range parts {
			share := float32(part) / float32(parts)
			points = append(points, page.Point{X: from.X + float32(share*(to.X-from.X)), Y: from.Y + float32(share*(to.Y-from.Y))})
		}
	}
	return append(points, path[len(path)-1])
}

// agedLines returns the files of the lines that can still be read, numbered by their places on the page.
func agedLines(p *page.Page, lines []truthLine, folder string) (made []file) {
	destroyed := map[int32]bool{}
	for i := range p.Words {
		destroyed[p.Words[i].Line] = destroyed[p.Words[i].Line] || p.Words[i].Illegible()
	}
	const slack = 8 // pixels by which a line that is drawn by hand may pass the edge
	outside := func(at page.Point) bool {
		return at.X < -slack || at.Y < -slack || at.X > float32(p.Width+slack) || at.Y > float32(p.Height+slack)
	}
	var cutter lineCutter
	for i, line := range lines {
		if line.text != "" && !destroyed[int32(i)] && !slices.ContainsFunc(p.Points[line.first:line.end], outside) {
			outline := page.Line{Text: line.text, Polygon: p.Points[line.first:line.baseline], Baseline: p.Points[line.baseline:line.end]}
			made = append(made, cutter.files(p.Image, outline, folder, i+1)...)
		}
	}
	return made
}

// lineCutter makes the pairs of files that OCR programs train on.
type lineCutter struct {
	encoder  png.Encoder
	image    page.Image
	reversed bool // the type is light on dark
}

func (c *lineCutter) files(from page.Image, line page.Line, folder string, number int) []file {
	(&page.Page{Image: from}).Straighten(&c.image, line)
	if c.reversed {
		pixel.Invert(c.image.Pix, c.image.Pix)
	}
	stem := fmt.Sprintf("%s/%04d", folder, number)
	return []file{{stem + ".png", c.encoder.Encode(nil, c.image)}, {stem + ".gt.txt", []byte(line.Text + "\n")}}
}
