package detect

import "slices"

// A frame that is set from loose ornaments looks like lines of type, but for two things: it has no
// word spaces, and at its sides no white between the lines.

const squaresToASize = 5

// silhouette is the sheet in coarse squares, on which blobs are solid and those that nearly touch are one.
type silhouette struct {
	side, width, height int
	rows                []bitRow
}

func (d *Detector) silhouette(s *sheet, blobs []blob) *silhouette {
	m := &silhouette{side: max(s.px(1.0/squaresToASize), 1)}
	m.width, m.height = s.width/m.side+2, s.height/m.side+2
	words := m.width/64 + 1
	m.rows = slices.Collect(slices.Chunk(make(bitRow, words*m.height), words))
	paint := func(b box) {
		for y := max(b.y0/m.side-1, 0); y <= b.y1/m.side; y++ {
			m.rows[y].set(b.x0/m.side, b.x1/m.side+1)
		}
	}
	isLarge := make([]bool, len(blobs))
	for i, b := range blobs {
		if isLarge[i] = min(b.width(), b.height()) > s.px(thickestFrame); !isLarge[i] && !b.small {
			paint(b.box)
		}
	}
	for i, r := range d.runs {
		if isLarge[d.labels[i]] {
			paint(r.box())
		}
	}
	return m
}

// posts returns the upright strips, in squares, that are thicker than a rule and have no break.
func (m *silhouette) posts(s *sheet) (posts []box) {
	upright := uprightRuns(m.width, m.height, int32(s.px(ruleLength)/m.side), func(y int32, row bitRow) { copy(row, m.rows[y]) })
	for _, b := range new(Detector).connect(upright) {
		if thickness := b.ink / b.width() * m.side; thickness >= s.px(shortestDash) && b.height()*m.side <= s.px(thickestFrame) {
			posts = append(posts, b.transposed())
		}
	}
	return posts
}

// beams returns the strips that join two posts with no word space, from the top down.
func (m *silhouette) beams(left, right box) (beams []box) {
	const crack, corner = 2, squaresToASize // squares
	isUnbroken := func(row bitRow) bool {
		for x := left.x1; x+crack < right.x0; x++ {
			if row.count(x, x+crack+1) == 0 {
				return false
			}
		}
		return true
	}
	for y := max(max(left.y0, right.y0)-corner, 0); y < min(min(left.y1, right.y1)+corner, m.height); y++ {
		if !isUnbroken(m.rows[y]) {
			continue
		}
		if n := len(beams) - 1; n >= 0 && y-beams[n].y1 <= crack {
			beams[n].y1 = y + 1
		} else {
			beams = append(beams, box{left.x0, y, right.x1, y + 1})
		}
	}
	return beams
}

// piecedFrames finds the frames that two posts make with the beams at their ends, and takes their blobs.
func (d *Detector) piecedFrames(s *sheet, blobs []blob) {
	m := d.silhouette(s, blobs)
	posts := m.posts(s)
	if len(posts) < 2 || len(posts) > mostOrdered {
		return
	}
	slices.SortStableFunc(posts, func(a, b box) int { return a.x0 - b.x0 })
	ix := s.index(blobs)
	side := func(b box) box {
		return s.thickened(box{b.x0 * m.side, b.y0 * m.side, b.x1 * m.side, b.y1 * m.side}, ix)
	}
	for i, a := range posts {
		for _, b := range posts[i+1:] {
			if (b.x0-a.x1)*m.side < s.px(frameWidth) || 2*a.overlapY(b) < max(a.height(), b.height()) {
				continue
			}
			beams := m.beams(a, b)
			if len(beams) < 2 || 3*beams[0].union(beams[len(beams)-1]).height() < 2*a.union(b).height() {
				continue
			}
			left, top, right, foot := side(a), side(beams[0]), side(b), side(beams[len(beams)-1])
			f := frame{box{left.x0, top.y0, right.x1, foot.y1}, box{left.x1, top.y1, right.x0, foot.y0}}
			if m.standsFree(f) && !isWorded(left, ix) && !isWorded(right, ix) && !slices.ContainsFunc(s.frames, f.isSame) {
				s.frames = append(s.frames, f)
				f.take(blobs, s.px(1))
				break
			}
		}
	}
}

// standsFree reports whether a would-be frame has sides of like thickness and white inside each. The
// margins and lines of a solid paragraph have more of it beside them.
func (m *silhouette) standsFree(f frame) bool {
	across, down := f.sides()
	depths := []int{across[0].height(), across[1].height(), down[0].width(), down[1].width()}
	in := box{f.inner.x0 / m.side, f.inner.y0 / m.side, f.inner.x1 / m.side, f.inner.y1 / m.side}
	if slices.Max(depths) > 3*slices.Min(depths) || min(in.width(), in.height()) < 3*squaresToASize {
		return false
	}
	// hasWhite looks inwards from one side for a strip that is mostly bare.
	hasWhite := func(strip box, right, down int) bool {
		for range squaresToASize {
			covered := 0
			for _, row := range m.rows[strip.y0:strip.y1] {
				covered += row.count(strip.x0, strip.x1)
			}
			if 3*covered < strip.area() {
				return true
			}
			strip = box{strip.x0 + right, strip.y0 + down, strip.x1 + right, strip.y1 + down}
		}
		return false
	}
	return hasWhite(box{in.x0, in.y0, in.x0 + 1, in.y1}, 1, 0) && hasWhite(box{in.x1 - 1, in.y0, in.x1, in.y1}, -1, 0) &&
		hasWhite(box{in.x0, in.y0, in.x1, in.y0 + 1}, 0, 1) && hasWhite(box{in.x0, in.y1 - 1, in.x1, in.y1}, 0, -1)
}

// isWorded reports whether much of a strip is letters from the middle of phrases.
func isWorded(strip box, ix *index) bool {
	balance := 0
	ix.each(strip, func(_ int, b blob) {
		if balance--; b.inRow && b.hemmed {
			balance += 3
		}
	})
	return balance > 0
}

func (f frame) isSame(o frame) bool { return 2*f.within(o.box).area() > max(f.area(), o.area()) }

// thickened widens a strip to most of the ornaments on it, which may be joined by much less than their width.
func (s *sheet) thickened(strip box, ix *index) box {
	upright := strip.height() > strip.width()
	var lows, highs []weighted
	ix.each(strip.grown(s.px(1), s.px(1)), func(_ int, b blob) {
		if !b.touches(strip) {
			return
		}
		if !upright {
			b.box = b.transposed()
		}
		if b.width() <= s.px(thickestFrame) {
			lows, highs = append(lows, weighted{b.x0, b.height()}), append(highs, weighted{b.x1, b.height()})
		}
	})
	switch low, high := byWeight(lows, narrowGaps), byWeight(highs, 1-narrowGaps); {
	case len(lows) == 0:
		return strip
	case upright:
		return strip.union(box{low, strip.y0, high, strip.y1})
	default:
		return strip.union(box{strip.x0, low, strip.x1, high})
	}
}

// take takes the blobs that a frame is made of, which may reach that far out of it.
func (f frame) take(blobs []blob, slack int) {
	outer := f.grown(slack, slack)
	for i, b := range blobs {
		across := b.width() >= f.inner.width() || b.height() >= f.inner.height()
		if f.holds(b.box) && b.union(outer) == outer && (across && b.union(f.inner) != f.inner && !b.inRow || !f.inner.holds(b.box)) {
			blobs[i].take()
		}
	}
}
