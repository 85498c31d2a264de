// Package crop linearises a page as PHD does: each text region is scaled to the width of a crop,
// the regions are joined in reading order into one long column, and a window slides down it.
package crop

import (
	"iter"
	"strings"

	"foxing/internal/pixel"
	"foxing/layout"
	"foxing/page"
)

// DefaultStride is the paper's distance in rows from one crop to the next.
const DefaultStride = 128

// Crop is one window of the linear column.
type Crop struct {
	page.Image
	Offset  int    // rows down the column
	Regions []Part // from the top of the crop
	// Text is the lines whose middle is in the crop, or nil if the layout has no text for its regions.
	Text *string
}

// Part is as much of a region as a crop shows.
type Part struct {
	page.Box          // on the scanned page
	Top, Bottom int32 // rows of the crop
}

// Cutter makes crops. The zero value is ready. It keeps its buffers between pages, so each
// goroutine needs its own.
type Cutter struct {
	resizer                pixel.Resizer
	scaled, canvas, turned page.Image
	rows                   []uint8 // the part of the column that windows have yet to pass
}

// Crops yields the windows of a page whose layout is in its pixels, every stride rows, from 1 to
// [page.Side]. A last window ends at the column's foot, and a column shorter than one window is
// filled up with paper. A crop's pixels are valid until the next.
//
// The image may have been halved as often as [Halvings] allows. Regions are still those of the whole page.
func (c *Cutter) Crops(im page.Image, l *layout.Layout, stride int) iter.Seq[Crop] {
	return func(yield func(Crop) bool) {
		scan := newSource(im, l)
		pieces := plan(scan.bounds, l)
		if len(pieces) == 0 {
			return
		}
		rowBytes, last := page.Side*im.Channels, max(pieces[len(pieces)-1].bottom()-page.Side, 0)
		c.rows = c.rows[:0]
		first, drawn, held := 0, 0, 0 // the first piece in the window, the pieces drawn, and the row at which c.rows starts
		var paper []uint8
		for offset := 0; ; offset = min(offset+stride, last) {
			for pieces[first].bottom() <= offset {
				first++
			}
			for ; drawn < len(pieces) && pieces[drawn].top < offset+page.Side; drawn++ {
				passed := min(offset, pieces[drawn].top) - held
				c.rows, held = append(c.rows[:0], c.rows[passed*rowBytes:]...), held+passed
				pieces[drawn].placeText()
				paper = c.draw(scan, &pieces[drawn])
			}
			if missing := (offset-held+page.Side)*rowBytes - len(c.rows); missing > 0 {
				fill(c.extend(missing), paper)
			}
			crop := Crop{Offset: offset, Image: page.Image{
				Pix: c.rows[(offset-held)*rowBytes:][:page.Side*rowBytes], Width: page.Side, Height: page.Side, Channels: im.Channels,
			}}
			crop.describe(pieces[first:drawn], scan.bounds)
			if !yield(crop) || offset == last {
				return
			}
		}
	}
}

// describe records where the crop's pieces lie on the page, and what they say.
func (c *Crop) describe(pieces []piece, bounds page.Box) {
	var lines []string
	transcribed := false
	for _, p := range pieces {
		top, bottom := max(p.top, c.Offset), min(p.bottom(), c.Offset+page.Side)
		c.Regions = append(c.Regions, Part{
			Box: p.source(top-p.top, bottom-p.top).Intersect(p.box).Intersect(bounds),
			Top: int32(top - c.Offset), Bottom: int32(bottom - c.Offset),
		})
		transcribed = transcribed || len(p.lines) > 0
		for _, line := range p.lines {
			if line.row == anywhere || top <= p.top+line.row && p.top+line.row < bottom {
				lines = append(lines, line.text)
			}
		}
	}
	if transcribed {
		c.Text = new(strings.Join(lines, "\n"))
	}
}
