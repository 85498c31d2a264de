package page

import (
	"slices"
	"strings"
)

// A letter at the edge stays in the text while this share of its box shows. Less is a sliver that
// nobody could read; asking for more would leave over 0.5% of a turned page's ink unlabelled.
const visibleShare = 1.0 / 3

// ClipLabels makes the labels describe what is inside the image. Words lose the letters at their
// ends that do not show, words and lines that do not show go, and outlines stop at the edge.
func (p *Page) ClipLabels() {
	bounds := p.Bounds()
	words, lines, next := 0, 0, 0
	for i, line := range p.Lines {
		first, had, changed := words, next, false
		for ; next < len(p.Words) && int(p.Words[next].Line) == i; next++ {
			word := &p.Words[next]
			size := len(word.Text)
			shows := word.clip(bounds)
			line.Cut = line.Cut || word.Cut
			changed = changed || !shows || len(word.Text) != size
			if shows {
				word.Line = int32(lines)
				if words != next {
					p.Words[words] = *word
				}
				words++
			}
		}
		outlined := len(line.Polygon) > 0
		line.Polygon = p.keep(line.Polygon, bounds, true)
		if (words == first && next > had) || (outlined && len(line.Polygon) == 0) {
			words = first
			p.dropLine(int32(lines))
			continue
		}
		line.Baseline = p.clipBaseline(line.Baseline, bounds)
		if changed {
			line.Text = JoinWords(p.Words[first:words])
		}
		p.Lines[lines] = line
		lines++
	}
	for _, word := range p.Words[next:] { // words that belong to no line
		if word.clip(bounds) {
			p.Words[words] = word
			words++
		}
	}
	p.Words, p.Lines = p.Words[:words], p.Lines[:lines]
	p.clipRegions()
}

// JoinWords returns the text of the words with a space between each two.
func JoinWords(words []Word) string {
	size := len(words)
	for i := range words {
		size += len(words[i].Text)
	}
	var text strings.Builder
	text.Grow(size)
	for i := range words {
		if i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(words[i].Text)
	}
	return text.String()
}

// clip trims the word to what shows inside bounds, and reports whether anything does.
func (w *Word) clip(bounds Box) bool {
	if !w.Cut && !w.Box.Empty() && w.Box.Intersect(bounds) == w.Box {
		return true
	}
	w.Cut = true
	if len(w.Letters) == 0 {
		w.Box = w.Box.Intersect(bounds)
		return w.Quad.shows(bounds)
	}
	frame, letters := inkOf(w.Letters), w.Letters
	shows := func(l Letter) bool { return !l.Ink.Empty() && w.Quad.part(frame, l.Ink).moved(l.Drift).shows(bounds) }
	first := slices.IndexFunc(letters, shows)
	if first < 0 {
		return false
	}
	last := len(letters) - 1
	for last > first && !shows(letters[last]) {
		last--
	}
	start := w.Start
	if first > 0 {
		start = letters[first-1].End
	}
	w.Text = w.Text[start-w.Start : letters[last].End-w.Start]
	w.Start, w.Letters = start, letters[first:last+1]
	w.Quad = w.Quad.part(frame, inkOf(w.Letters))
	var room [maxCorners]Point
	w.Box = Bounds(clipPath(room[:0], w.Quad[:], bounds, true)).Intersect(bounds)
	return true
}

// Each of the page's four edges adds at most one corner to a quad.
const maxCorners = 8

func (q Quad) shows(bounds Box) bool {
	if holds(bounds, q[:]) {
		return true
	}
	inside := q.AreaIn(bounds)
	return inside > 0 && inside >= visibleShare*q.Area()
}

// Area returns the area of the quad in pixels.
func (q Quad) Area() float32 { return area(q[:]) }

// AreaIn returns the area of the part of the quad that lies in a box.
func (q Quad) AreaIn(box Box) float32 {
	var room [maxCorners]Point
	return area(clipPath(room[:0], q[:], box, true))
}

// clipBaseline cuts a baseline at the edges. That of a line whose upper part alone shows is
// wholly outside, and is laid along the edge.
func (p *Page) clipBaseline(baseline []Point, bounds Box) []Point {
	if inside := p.keep(baseline, bounds, false); len(inside) > 1 {
		return inside
	}
	for i, point := range baseline {
		baseline[i] = Point{min(max(point.X, 0), float32(bounds.X1)), min(max(point.Y, 0), float32(bounds.Y1))}
	}
	return baseline
}

// keep returns the part of a path inside bounds, stored with the page.
func (p *Page) keep(path []Point, bounds Box, closed bool) []Point {
	if holds(bounds, path) {
		return path
	}
	start := len(p.points)
	p.points = clipPath(p.points, path, bounds, closed)
	return slices.Clip(p.points[start:])
}

func holds(bounds Box, points []Point) bool {
	for _, p := range points {
		if p.X < float32(bounds.X0) || p.Y < float32(bounds.Y0) || p.X > float32(bounds.X1) || p.Y > float32(bounds.Y1) {
			return false
		}
	}
	return true
}

// clipPath appends the part of a polygon or an open path that is inside bounds, by the method of
// Sutherland and Hodgman.
func clipPath(dst, path []Point, bounds Box, closed bool) []Point {
	var one, other [maxCorners]Point
	path = clipAt(one[:0], path, closed, false, float32(bounds.X0), 1)
	path = clipAt(other[:0], path, closed, false, float32(bounds.X1), -1)
	path = clipAt(one[:0], path, closed, true, float32(bounds.Y0), 1)
	return clipAt(dst, path, closed, true, float32(bounds.Y1), -1)
}

// clipAt appends the part of a path on one side of an upright or a level edge.
func clipAt(dst, path []Point, closed, level bool, edge, side float32) []Point {
	depth := func(p Point) float32 {
		if level {
			return side * (p.Y - edge)
		}
		return side * (p.X - edge)
	}
	for i, a := range path {
		if depth(a) >= 0 {
			dst = append(dst, a)
		}
		if b := path[(i+1)%len(path)]; (closed || i+1 < len(path)) && depth(a)*depth(b) < 0 {
			crossing := along(a, b, depth(a), depth(a)-depth(b))
			if level {
				crossing.Y = edge
			} else {
				crossing.X = edge
			}
			dst = append(dst, crossing)
		}
	}
	return dst
}

func area(polygon []Point) float32 {
	var twice float32
	for i := 2; i < len(polygon); i++ {
		o, a, b := polygon[0], polygon[i-1], polygon[i]
		// The conversions stop arm64 from fusing operations, which would round differently.
		twice += float32((a.X-o.X)*(b.Y-o.Y)) - float32((b.X-o.X)*(a.Y-o.Y))
	}
	return max(twice, -twice) / 2
}
