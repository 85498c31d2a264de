// Package detect finds the layout of a scanned page from its pixels, with no model.
//
// The page becomes runs of ink, which are levelled and sorted into letters, rules and pictures.
// Text is what stands in rows on a baseline, and pictures grow from the large blobs that do not.
// Gutters are traced down the page between the letters. They cut it into blocks, which are put in
// reading order and split into paragraphs. Every length is a multiple of the page's own type size:
// the height of a typical small letter. The thresholds stand at the head of the file that uses them,
// with their reasons. Their exact values are tuned by the scores that docs/layout.md describes.
//
// The files, in the order in which a page meets them:
//
//	negative, ink, grain, blobs, pixels become runs and blobs, which give the type size
//	size
//	tilt, turn                   the page is levelled and set upright
//	frames, rules                frames and rules are taken off
//	rows, ornaments, sideways    rows of text are told from rows of ornaments, whichever way they run
//	terrain, pictures, panels    what is no text gathers into pictures, or shows white type
//	letters, dashes, fragments,  the rest is sorted, broken rules and letters are mended, and dirt is dropped
//	strays
//	insets                       what is framed, turned or reversed is set apart, to be laid out by itself
//	field, headlines             the evidence for gutters, and what bars them
//	gutters, stretches, ends     paths are traced, and cut where something spans them
//	rivers, tears, columns       torn paths are joined, and those that part no columns are dropped
//	blocks, order, articles      the text between gutters is put in reading order
//	lines, paragraphs, roles,    and split into regions, each with a type
//	stories
//	shapes                       the regions get outlines that do not overlap
package detect

import (
	"math"
	"slices"

	"foxing/layout"
	"foxing/page"
)

// Lengths in type sizes, of the blobs by which the slope of the lines is measured.
const (
	tallestLetter = 2.5 // a capital, or a letter with both ascender and descender
	widestLetter  = 8.0 // heavy ink joins the letters of a whole word
)

// Detector analyses pages. The zero value is ready. It keeps its buffers between pages, so each
// goroutine needs its own.
type Detector struct {
	// RightToLeft reads the columns from the right, as for Arabic or Hebrew.
	RightToLeft bool

	grey        page.Image
	tiles       []histogram
	runs, spare []run
	labels      []int32
	erased      []uint64
}

// sheet is a page as the analysis sees it: reduced, levelled and taken apart.
type sheet struct {
	width, height int
	size          float64 // of the type
	letterHeight  int     // of half its text; more than the size where letters run together
	tilt          tilt
	letters       []blob
	across, down  []box // rules
	bars          []box // those across that are thick, or ornaments
	pictures      []box
	frames        []frame
	insets        []*inset
	isInset       bool
}

// px returns a multiple of the type size in pixels.
func (s *sheet) px(sizes float64) int { return int(product(sizes, s.size) + 0.5) }

// Layout returns the regions of a page in its own pixels. A blank page has none. For a page that
// lies on its side or its head, the layout's skew includes the turn that sets it upright.
func (d *Detector) Layout(im page.Image) *layout.Layout {
	l := &layout.Layout{Width: float32(im.Width), Height: float32(im.Height), RightToLeft: d.RightToLeft}
	grey, factor := d.reduce(im)
	grey, negative := d.positive(grey)
	s, quarters := d.sheet(grey, true), 0
	if s == nil {
		s, quarters = d.sheet(turned(grey, 1), false), 1
	}
	blocks := s.blocks()
	if s.upsideDown(blocks, d.RightToLeft, quarters == 1) {
		quarters += 2
		s = d.sheet(turned(grey, quarters), false)
		blocks = s.blocks()
	}

	l.Skew = float32(math.Remainder(90*float64(quarters)+s.tilt.degrees(), 360))
	regions := s.paragraphs(blocks, d.RightToLeft)
	for _, b := range s.pictures {
		regions = append(regions, &region{box: b, kind: layout.Picture})
	}
	rules := slices.DeleteFunc(slices.Clone(s.across), func(rule box) bool { return s.closesParagraph(rule, regions) })
	for _, b := range slices.Concat(rules, s.down) {
		regions = append(regions, &region{box: b, kind: layout.Rule})
	}
	plot := s.shape(regions)
	for _, r := range regions {
		for _, outline := range plot.outlines(r) {
			found := layout.Region{Kind: r.kind, Type: r.role, Polygon: s.tilt.onPage(outline), Reversed: r.kind == layout.Text && r.reversed != negative}
			if r.quarters != 0 {
				found.Skew = float32(math.Remainder(float64(l.Skew)+90*float64(r.quarters), 360))
			}
			l.Regions = append(l.Regions, found)
		}
	}
	l.Move(func(p page.Point) page.Point {
		p = unturned(p, quarters, float32(grey.Width), float32(grey.Height))
		return page.Point{X: p.X * float32(factor), Y: p.Y * float32(factor)}
	})
	return l
}

// sheet takes a page apart. If the page may be turned, it returns nil for one that lies sideways.
func (d *Detector) sheet(grey page.Image, mayTurn bool) *sheet {
	d.runs = d.threshold(d.runs[:0], grey)
	blobs := d.connect(d.runs)
	s := &sheet{size: typeSize(blobs, grey.Width, grey.Height)}
	if s.size == 0 {
		return s
	}
	letters := slices.DeleteFunc(blobs, func(b blob) bool {
		return b.height() < s.px(smallLetter) || b.height() > s.px(tallestLetter) || b.width() > s.px(widestLetter)
	})
	s.tilt = findTilt(letters, s.size, grey.Width, grey.Height)
	if mayTurn && liesSideways(letters, s.size, grey.Width, grey.Height, s.tilt.across) {
		return nil
	}
	if isNoise(letters, s.size, s.tilt) {
		return &sheet{}
	}
	d.runs, d.spare = s.tilt.level(d.spare[:0], d.runs), d.runs
	s.width, s.height = s.tilt.levelledSize()
	d.liftRules(s)
	d.sortBlobs(s)
	return s
}
