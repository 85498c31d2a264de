package detect

import (
	"image"
	"slices"

	"foxing/layout"
	"foxing/page"
)

// Regions start as boxes, which may overlap. They are given their shapes row by row, each taking one
// unbroken span of what no other has yet: first the middles of the letters, then the whole letters,
// the pictures, the white within the text, the rules, and last the white around the text. So no two share a pixel.

// region is a part of the sheet.
type region struct {
	box
	kind     layout.Kind
	role     page.RegionType
	letters  []box
	quarters int // the turns that set it upright
	reversed bool
	// A paragraph may start with no indent, and end with a full line.
	startsFlush, endsFull bool

	top   int    // its first row
	spans []span // for each row from there
}

// printed returns the box around a region's letters.
func (r *region) printed() (all box) {
	for _, b := range r.letters {
		all = all.union(b)
	}
	return all
}

// span is a stretch of a row. The zero value is empty.
type span struct{ x0, x1 int }

func (s span) width() int { return max(s.x1-s.x0, 0) }

func (s span) shared(o span) int { return span{max(s.x0, o.x0), min(s.x1, o.x1)}.width() }

func (s span) union(o span) span {
	switch {
	case s.width() == 0:
		return o
	case o.width() == 0:
		return s
	}
	return span{min(s.x0, o.x0), max(s.x1, o.x1)}
}

// plot is the rows of a sheet, with the regions that may lie on each.
type plot struct {
	step int // pixels to a row
	rows [][]*region
}

// step is the height of a row. There is often no more white between two lines.
func (s *sheet) step() int { return max(s.px(1.0/squaresToASize), 2) }

// shape gives the regions their spans.
func (s *sheet) shape(regions []*region) plot {
	p := plot{step: s.step()}
	p.rows = make([][]*region, s.height/p.step+1)
	for _, r := range regions {
		r.box = s.tilt.inside(r.box, p.step)
		r.top = r.y0 / p.step
		r.spans = make([]span, max((r.y1+p.step-1)/p.step-r.top, 0))
		for i := range r.spans {
			p.rows[r.top+i] = append(p.rows[r.top+i], r)
		}
	}
	for _, trimmed := range []int{1, 0} {
		for _, r := range regions {
			p.claimLetters(r, trimmed)
		}
	}
	whole := func(r *region) box { return r.box }
	p.claimBoxes(regions, layout.Picture, whole)
	p.claimBoxes(regions, layout.Text, (*region).printed)
	p.claimBoxes(regions, layout.Rule, whole)
	p.claimBoxes(regions, layout.Text, whole)
	return p
}

func (p plot) claimBoxes(regions []*region, kind layout.Kind, wanted func(*region) box) {
	for _, r := range regions {
		if r.kind != kind {
			continue
		}
		b := wanted(r).within(r.box)
		for y := b.y0 / p.step; b.height() > 0 && y <= (b.y1-1)/p.step; y++ {
			p.claim(r, y-r.top, span{b.x0, b.x1})
		}
	}
}

// claimLetters takes what a region's letters cover, less so many thirds of their height above and below.
func (p plot) claimLetters(r *region, trimmed int) {
	wanted := make([]span, len(r.spans))
	for _, b := range r.letters {
		b = b.grown(0, -trimmed*b.height()/3).within(r.box)
		for i := b.y0/p.step - r.top; b.height() > 0 && i <= (b.y1-1)/p.step-r.top; i++ {
			wanted[i] = wanted[i].union(span{b.x0, b.x1})
		}
	}
	for i, want := range wanted {
		p.claim(r, i, want)
	}
}

// claim widens a region's span in its row i as far towards the wanted one as the others allow. If it
// has none yet, it takes the side of each obstacle that goes on from its rows nearby, or else the wider.
func (p plot) claim(r *region, i int, want span) {
	anchor := r.spans[i]
	if want.width() > 0 {
		want = span{want.x0 / p.step * p.step, (want.x1 + p.step - 1) / p.step * p.step}
	}
	want = want.union(anchor)
	for _, o := range p.rows[r.top+i] {
		taken := o.spans[r.top+i-o.top]
		if o == r || want.shared(taken) == 0 || r.kind == layout.Rule && o.kind == layout.Rule { // rules cross
			continue
		}
		for away := 1; anchor.width() == 0 && away < len(r.spans) && r.kind == layout.Text; away++ {
			anchor = r.spans[max(i-away, 0)].union(r.spans[min(i+away, len(r.spans)-1)])
		}
		left, right := span{want.x0, taken.x0}, span{taken.x1, want.x1}
		want = right
		if lead := left.shared(anchor) - right.shared(anchor); lead > 0 || lead == 0 && left.width() > right.width() {
			want = left
		}
	}
	if want.width() > 0 {
		r.spans[i] = want
	}
}

// outlines returns the unbroken parts of a region that are worth keeping: those with letters, or else the largest.
func (p plot) outlines(r *region) (outlines [][]image.Point) {
	narrowest := 2 * p.step // what is thinner, either way, could cross itself when it is tilted and rounded
	if r.kind == layout.Rule {
		narrowest = p.step
	}
	for i, s := range r.spans {
		if len(r.spans) > 2 {
			var beside span
			for _, j := range []int{i - 1, i + 1} {
				if 0 <= j && j < len(r.spans) {
					beside = beside.union(r.spans[j])
				}
			}
			r.spans[i] = span{max(s.x0, beside.x0), min(s.x1, beside.x1)}
		}
	}
	most := 0
	for first, end := 0, 1; first < len(r.spans); first, end = end, end+1 {
		area := r.spans[first].width()
		for ; end < len(r.spans) && r.spans[end].shared(r.spans[end-1]) >= narrowest; end++ {
			area += r.spans[end].width()
		}
		top, bottom := (r.top+first)*p.step, (r.top+end)*p.step
		holds := func(b box) bool { return top <= b.y0+b.height()/3 && b.y1-b.height()/3 <= bottom }
		switch {
		case r.spans[first].width() < narrowest:
		case r.kind == layout.Text && slices.ContainsFunc(r.letters, holds):
			outlines = append(outlines, p.outline(r.spans[first:end], top))
		case r.kind != layout.Text && area > most && 3*(end-first) > len(r.spans):
			outlines, most = [][]image.Point{p.outline(r.spans[first:end], top)}, area
		}
	}
	return outlines
}

// outline goes clockwise through the outermost pixels of some spans, so that neighbours do not even share a side.
func (p plot) outline(spans []span, top int) []image.Point {
	right, left := []image.Point{{spans[0].x0, top}, {spans[0].x1 - 1, top}}, []image.Point{}
	for i := 1; i < len(spans); i++ {
		above, s := spans[i-1], spans[i]
		level := func(narrows bool) int {
			if narrows {
				return top + i*p.step - 1
			}
			return top + i*p.step
		}
		if y := level(s.x1 < above.x1); s.x1 != above.x1 {
			right = append(right, image.Pt(above.x1-1, y), image.Pt(s.x1-1, y))
		}
		if y := level(s.x0 > above.x0); s.x0 != above.x0 {
			left = append(left, image.Pt(above.x0, y), image.Pt(s.x0, y))
		}
	}
	last, bottom := spans[len(spans)-1], top+len(spans)*p.step-1
	slices.Reverse(left)
	return slices.Concat(right, []image.Point{{last.x1 - 1, bottom}, {last.x0, bottom}}, left)
}
