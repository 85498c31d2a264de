package page

// Ink appends to quads the place of bytes start up to end of the source text: one quad for each
// line that shows any of them, following every warp so far. A range that ends inside a ligature
// takes all of it.
func (p *Page) Ink(quads []Quad, start, end int) []Quad {
	var run Word // the words of one line that lie side by side, as one
	var frame, ink Box
	flush := func() {
		if !ink.Empty() {
			if p.bent {
				ink = p.bentInk(&run, frame, ink, start, end)
			}
			quads = append(quads, run.Quad.part(frame, ink))
		}
		frame, ink = Box{}, Box{}
	}
	for i := range p.Words {
		word := &p.Words[i]
		inside := word.inkOf(start, end)
		if inside.Empty() {
			continue
		}
		own := inkOf(word.Letters)
		// In mixed directions, neighbours in the text can have other words between them.
		if word.Line != run.Line || p.separates(word.Line, ink, inside) {
			flush()
		}
		// The largest word gives the steadiest axes to measure the others along.
		if own.area() > frame.area() {
			run, frame = *word, own
		}
		ink = ink.Union(inside)
	}
	flush()
	return quads
}

// bentInk grows the ink of a run by the letters that have left the axes of its largest word.
func (p *Page) bentInk(run *Word, frame, ink Box, start, end int) Box {
	straight, grown := placingOf(run.Quad, frame), ink
	for i := range p.Words {
		word := &p.Words[i]
		if word.Line != run.Line {
			continue
		}
		own, inside := placingOf(word.Quad, inkOf(word.Letters)), word.inkOf(start, end).Intersect(ink)
		for _, letter := range word.Letters {
			if !letter.Ink.Empty() && letter.Ink.Intersect(inside) == letter.Ink {
				off := own.middle(letter.Ink).plus(letter.Drift).minus(straight.middle(letter.Ink))
				quad := letter.Ink.Quad().moved(off)
				grown = grown.Union(Bounds(quad[:]))
			}
		}
	}
	return grown
}

// separates reports whether a word of the line was typeset between two boxes.
func (p *Page) separates(line int32, a, b Box) bool {
	if a.Empty() {
		return false
	}
	left, right := min(a.X1, b.X1), max(a.X0, b.X0)
	for i := range p.Words {
		if word := &p.Words[i]; word.Line == line {
			if ink := inkOf(word.Letters); !ink.Empty() && ink.X0 >= left && ink.X1 <= right {
				return true
			}
		}
	}
	return false
}

// inkOf returns where the word's share of a range of the source text was typeset.
func (w *Word) inkOf(start, end int) Box {
	var ink Box
	from := int(w.Start)
	if start >= end || from >= end || from+len(w.Text) <= start {
		return ink
	}
	for _, letter := range w.Letters {
		if from < end && int(letter.End) > start {
			ink = ink.Union(letter.Ink)
		}
		from = int(letter.End)
	}
	return ink
}

func inkOf(letters []Letter) Box {
	var ink Box
	for _, letter := range letters {
		ink = ink.Union(letter.Ink)
	}
	return ink
}

func (b Box) area() int32 { return (b.X1 - b.X0) * (b.Y1 - b.Y0) }

// part returns where a box has gone, given that frame has gone to q.
func (q Quad) part(frame, box Box) Quad {
	origin, width, height := frame.Quad()[0], float32(frame.X1-frame.X0), float32(frame.Y1-frame.Y0)
	part := box.Quad()
	for i, corner := range part {
		across, down := corner.X-origin.X, corner.Y-origin.Y
		part[i] = along(along(q[0], q[1], across, width), along(q[3], q[2], across, width), down, height)
	}
	return part
}

// along returns the point that lies distance/length of the way from a to b. Dividing last keeps
// whole pixels whole.
func along(a, b Point, distance, length float32) Point {
	return Point{a.X + (b.X-a.X)*distance/length, a.Y + (b.Y-a.Y)*distance/length}
}
