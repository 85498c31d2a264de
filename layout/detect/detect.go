// Package detect finds the layout of a scanned page from its pixels, with no model.
//
// The page becomes runs of ink, which are levelled and sorted into letters, rules and pictures.
// Gutters are traced down the page between the letters. They cut it into blocks, which are put in
// reading order and split into paragraphs. Every length is a multiple of the page's own type size:
// the height of a typical small letter.
package detect

import (
	"slices"

	"foxing/layout"
	"foxing/page"
)

// Detector analyses pages. The zero value is ready. It keeps its buffers between pages, so each
// goroutine needs its own.
type Detector struct {
	// RightToLeft reads the columns from the right, as for Arabic or Hebrew.
	RightToLeft bool

	grey        page.Image
	runs, spare []run
	labels      []int32
	erased      []uint64
}

// sheet is a page as the analysis sees it: reduced, levelled and taken apart.
type sheet struct {
	width, height int
	size          float64 // of the type
	letters       []blob
	across, down  []box // rules
	pictures      []box
}

// px returns a multiple of the type size in pixels.
func (s *sheet) px(sizes float64) int { return int(sizes*s.size + 0.5) }

// Layout returns the regions of a page in its own pixels. A blank page has none.
func (d *Detector) Layout(im page.Image) *layout.Layout {
	l := &layout.Layout{Width: float32(im.Width), Height: float32(im.Height), RightToLeft: d.RightToLeft}
	s, tilt, factor := d.sheet(im)
	if s == nil {
		return l
	}
	l.Skew = float32(tilt.degrees())
	add := func(kind layout.Kind, boxes []box) {
		for _, b := range boxes {
			l.Regions = append(l.Regions, layout.Region{Kind: kind, Polygon: tilt.outline(b, factor)})
		}
	}
	add(layout.Text, s.paragraphs(s.inOrder(s.blocks(s.gutters()), d.RightToLeft), d.RightToLeft))
	add(layout.Picture, s.pictures)
	add(layout.Rule, slices.Concat(s.across, s.down))
	return l
}

// sheet takes a page apart, and says how it was tilted and by what factor reduced. It returns nil
// for a page with nothing like a letter on it.
func (d *Detector) sheet(im page.Image) (*sheet, tilt, int) {
	grey, factor := d.reduce(im)
	d.runs = threshold(d.runs[:0], grey)
	blobs := d.connect(d.runs)
	s := &sheet{size: typeSize(blobs, grey.Width, grey.Height)}
	if s.size == 0 {
		return nil, tilt{}, 0
	}
	t := findTilt(blobs, s.size, grey.Width, grey.Height)
	d.runs, d.spare = t.level(d.spare[:0], d.runs), d.runs
	s.width, s.height = t.levelledSize()
	d.liftRules(s)
	d.sort(s, t)
	return s, t, factor
}
