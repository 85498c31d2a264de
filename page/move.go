package page

import (
	"math"
	"slices"
)

// MoveLabels sends every label through the warp that the pixels went through, then clips the
// labels to the page. Give the page its new size first. Outlines keep their number of corners, so
// a warp that curves them needs [Page.BendLabels].
func (p *Page) MoveLabels(warp func(Point) Point) { p.WarpLabels(eachOf(warp), 0) }

// BendLabels is [Page.MoveLabels] for a warp that curves lines. Outlines first get a corner at
// least every step pixels.
func (p *Page) BendLabels(warp func(Point) Point, step float32) {
	p.WarpLabels(eachOf(warp), max(step, 1))
}

func eachOf(warp func(Point) Point) func([]Point) {
	return func(points []Point) {
		for i, point := range points {
			points[i] = warp(point)
		}
	}
}

// WarpLabels is [Page.BendLabels], or with a step of 0 [Page.MoveLabels], for a warp that moves many
// points at once, in place.
func (p *Page) WarpLabels(warp func([]Point), step float32) {
	p.bent = p.bent || step > 0
	move := func(path []Point, closed bool) []Point {
		if step > 0 {
			path = p.divided(path, closed, step)
		}
		warp(path)
		return path
	}
	const wordsAtOnce = 64 // whose points stay in the cache
	for words := range slices.Chunk(p.Words, wordsAtOnce) {
		p.moving = p.moving[:0]
		for i := range words {
			p.moving = words[i].appendPlaces(p.moving)
		}
		warp(p.moving)
		places := p.moving
		for i := range words {
			word := &words[i]
			if len(word.Letters) > 0 {
				word.fitPlaces(places, p.spread)
			} else {
				outline := word.Quad
				word.Quad, word.Box = Quad(places), Bounds(move(outline[:], true)).grown(int32(p.spread))
			}
			places = places[len(word.Quad)+len(word.Letters):]
		}
	}
	for i := range p.Lines {
		line := &p.Lines[i]
		line.Polygon, line.Baseline = move(line.Polygon, true), move(line.Baseline, false)
	}
	for i := range p.Regions {
		p.Regions[i].Polygon = move(p.Regions[i].Polygon, true)
	}
	warp(p.Points)
	p.ClipLabels()
	for i := range p.Words {
		if word := &p.Words[i]; word.Cut && len(word.Letters) > 0 {
			word.fitCut(p.Bounds(), p.spread)
		}
	}
	// Resampling smears the ink a little, so each further warp needs wider boxes.
	const smear = 0.25
	if p.spread < 3*smear {
		p.spread += smear
	}
}

// Spread grows the words' boxes, for ink that has crept outwards by some pixels.
func (p *Page) Spread(pixels int) {
	p.spread += float32(pixels)
	for i := range p.Words {
		if word := &p.Words[i]; !word.Box.Empty() {
			word.Box = word.Box.grown(int32(pixels)).Intersect(p.Bounds())
		}
	}
}

// divided returns a copy of a path, stored with the page, with no side longer than step.
func (p *Page) divided(path []Point, closed bool, step float32) []Point {
	start := len(p.points)
	for i, from := range path {
		p.points = append(p.points, from)
		if to := path[(i+1)%len(path)]; closed || i+1 < len(path) {
			parts := int(max(abs(to.X-from.X), abs(to.Y-from.Y))/step) + 1
			for k := 1; k < parts; k++ {
				p.points = append(p.points, along(from, to, float32(k), float32(parts)))
			}
		}
	}
	return slices.Clip(p.points[start:])
}

// appendPlaces appends the corners of the quad, and the middle of each letter.
func (w *Word) appendPlaces(places []Point) []Point {
	placing := placingOf(w.Quad, inkOf(w.Letters))
	places = append(places, w.Quad[:]...)
	for i := range w.Letters {
		place := w.Quad[0]
		if letter := &w.Letters[i]; !letter.Ink.Empty() {
			place = placing.middle(letter.Ink).plus(letter.Drift)
		}
		places = append(places, place)
	}
	return places
}

// fitPlaces takes those places back after a warp, and fits the box to the letters: the quad of a
// long word that is turned or bent has corners far from any ink.
func (w *Word) fitPlaces(places []Point, spread float32) {
	frame := inkOf(w.Letters)
	w.Quad, places = Quad(places), places[len(w.Quad):]
	after := placingOf(w.Quad, frame)
	low, high := Point{math.MaxFloat32, math.MaxFloat32}, Point{-math.MaxFloat32, -math.MaxFloat32}
	for i := range w.Letters {
		letter := &w.Letters[i]
		if letter.Ink.Empty() {
			continue
		}
		middle, across, down := after.axes(letter.Ink)
		letter.Drift = places[i].minus(middle)
		from, to := after.extentOn(letter, middle, across, down)
		low, high = low.least(from), high.most(to)
	}
	w.Box = Box{}
	if !frame.Empty() {
		w.Box = enclose(low, high, spread)
	}
}

// fitCut fits the box to those parts of the letters that are inside bounds.
func (w *Word) fitCut(bounds Box, spread float32) {
	placing, box := placingOf(w.Quad, inkOf(w.Letters)), Box{}
	for _, letter := range w.Letters {
		if !letter.Ink.Empty() {
			low, high := placing.extent(&letter)
			box = box.Union(enclose(low, high, spread).Intersect(bounds))
		}
	}
	if !box.Empty() {
		w.Box = box
	}
}

// enclose returns the box between two corners, with a margin.
func enclose(low, high Point, margin float32) Box {
	margin -= 1.0 / 64 // or rounding errors would add whole pixels
	return Bounds([]Point{low.minus(Point{margin, margin}), high.plus(Point{margin, margin})})
}

// A placing is the bilinear map from where a word was typeset to its quad.
type placing struct {
	frame                       Box
	origin, across, down, twist Point
}

func placingOf(q Quad, frame Box) placing {
	wide, tall := 1/float32(frame.X1-frame.X0), 1/float32(frame.Y1-frame.Y0)
	top, bottom := q[1].minus(q[0]), q[2].minus(q[3])
	return placing{frame, q[0], top.times(wide), q[3].minus(q[0]).times(tall), bottom.minus(top).times(wide * tall)}
}

// middle returns where the middle of a typeset box has gone.
func (m *placing) middle(b Box) Point {
	middle, _, _ := m.axes(b)
	return middle
}

// axes also returns where a step across and a step down lead from there.
func (m *placing) axes(b Box) (middle, across, down Point) {
	x, y := float32(b.X0+b.X1-2*m.frame.X0)/2, float32(b.Y0+b.Y1-2*m.frame.Y0)/2
	across, down = m.across.plus(m.twist.times(y)), m.down.plus(m.twist.times(x))
	return m.origin.plus(across.times(x)).plus(m.down.times(y)), across, down
}

// extent returns the corners of the upright box around a letter.
func (m *placing) extent(l *Letter) (low, high Point) {
	middle, across, down := m.axes(l.Ink)
	return m.extentOn(l, middle, across, down)
}

func (m *placing) extentOn(l *Letter, middle, across, down Point) (low, high Point) {
	low.X, high.X = l.Bevels.spared(across.X, down.X)
	low.Y, high.Y = l.Bevels.spared(across.Y, down.Y)
	across, down = across.times(float32(l.Ink.X1-l.Ink.X0)/2), down.times(float32(l.Ink.Y1-l.Ink.Y0)/2)
	// The ends of the word do not drift: they are the sides of its quad.
	left, right := middle.minus(across), middle.plus(across)
	if l.Ink.X0 > m.frame.X0 {
		left = left.plus(l.Drift)
	}
	if l.Ink.X1 < m.frame.X1 {
		right = right.plus(l.Drift)
	}
	down = Point{abs(down.X), abs(down.Y)}
	return left.least(right).minus(down).plus(low), left.most(right).plus(down).minus(high)
}

func (p Point) least(o Point) Point { return Point{min(p.X, o.X), min(p.Y, o.Y)} }
func (p Point) most(o Point) Point  { return Point{max(p.X, o.X), max(p.Y, o.Y)} }
func (p Point) plus(o Point) Point  { return Point{p.X + o.X, p.Y + o.Y} }
func (p Point) minus(o Point) Point { return Point{p.X - o.X, p.Y - o.Y} }

// The conversions stop arm64 from fusing operations, which would round differently.
func (p Point) times(k float32) Point { return Point{float32(p.X * k), float32(p.Y * k)} }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func (q Quad) moved(by Point) Quad {
	return Quad{q[0].plus(by), q[1].plus(by), q[2].plus(by), q[3].plus(by)}
}

func (b Box) grown(by int32) Box { return Box{b.X0 - by, b.Y0 - by, b.X1 + by, b.Y1 + by} }
