package markup

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"foxing/layout"
	"foxing/page"
)

// altoReader holds what an ALTO file says for all its pages.
type altoReader struct {
	order       ranks // from the ReadingOrder of ALTO 4.3
	marksSpaces bool  // it has SP elements
}

func readALTO(doc *document) []*layout.Layout {
	r := altoReader{order: ranks{}}
	for e := range doc.root().all("ElementRef") {
		for name := range strings.FieldsSeq(e.attr("REF")) {
			r.order.add(name)
		}
	}
	_, r.marksSpaces = doc.root().first("SP")
	var pages []*layout.Layout
	for e := range doc.root().all("Page") {
		found, place := r.blocks(nil, e, unranked, 0), altoSequence(e)
		slices.SortStableFunc(found, func(a, b ranked) int { return place[a.from.index] - place[b.from.index] })
		size := altoPageSize(e)
		pages = append(pages, &layout.Layout{Width: size.X, Height: size.Y, Regions: inOrder(found)})
	}
	return pages
}

// altoPageSize returns a page's size in the file's unit. That may be unknown, and so 0, only for pixels.
func altoPageSize(e element) page.Point {
	size := page.Point{X: e.measure("WIDTH"), Y: e.measure("HEIGHT")}
	if size.X > 0 && size.Y > 0 {
		return size
	}
	unit := "mm10"
	if stated, ok := e.root().first("MeasurementUnit"); ok {
		unit = cmp.Or(strings.ToLower(stated.text()), unit)
	}
	if unit == "pixel" {
		return page.Point{}
	}
	// The print space and the margins fill the page. If they do not start at its corner, some are missing.
	var spaces []page.Point
	for space := range e.children() {
		low, high := altoBox(space)
		if !isALTOBlock(space) && high.X > low.X && high.Y > low.Y {
			spaces = append(spaces, low, high)
			size = page.Point{X: max(size.X, high.X), Y: max(size.Y, high.Y)}
		}
	}
	if corner, _ := corners(spaces); len(spaces) == 0 || corner.X > 0 || corner.Y > 0 {
		e.fail("has no WIDTH and HEIGHT, so its unit %s cannot be turned into pixels (a file with no MeasurementUnit is in mm10)", unit)
	}
	return size
}

func isALTOBlock(e element) bool {
	name := e.name()
	return name == "TextBlock" || name == "ComposedBlock" || name == "Illustration" || name == "GraphicalElement"
}

// altoSequence numbers a page's blocks, by their nodes, along the chains of IDNEXT. The chains, and
// the blocks that are in none, keep the file's order.
func altoSequence(pageElement element) map[int32]int {
	var blocks []element
	named, follows := map[string]element{}, map[string]bool{}
	for e := range pageElement.descendants() {
		if isALTOBlock(e) {
			blocks, named[e.attr("ID")], follows[e.attr("IDNEXT")] = append(blocks, e), e, true
		}
	}
	if len(follows) == 1 && follows[""] {
		return nil
	}
	delete(named, "")
	delete(follows, "")
	place := map[int32]int{}
	var follow, enter func(element)
	follow = func(e element) {
		for found := true; found && place[e.index] == 0; e, found = named[e.attr("IDNEXT")] {
			place[e.index] = len(place) + 1
			enter(e)
		}
	}
	enter = func(parent element) {
		for e := range parent.children() {
			if !isALTOBlock(e) {
				enter(e)
			} else if !follows[e.attr("ID")] {
				follow(e)
			}
		}
	}
	enter(pageElement)
	for _, e := range blocks { // a ring has no first block
		follow(e)
	}
	return place
}

// blocks adds those inside the page, a margin or a composed block, whose rank and rotation they inherit.
func (r altoReader) blocks(found []ranked, parent element, rank int, rotation float32) []ranked {
	for e := range parent.children() {
		block := ranked{from: e, rank: r.order.of(e.attr("ID"), rank)}
		// ROTATION is how far the text has been turned anticlockwise, so as much clockwise levels it.
		block.Skew = cmp.Or(e.measure("ROTATION"), rotation)
		switch e.name() {
		case "TextBlock":
			r.readLines(&block)
		case "Illustration":
			block.Kind = layout.Picture
		case "GraphicalElement":
			block.Kind = layout.Rule
		default:
			found = r.blocks(found, e, block.rank, block.Skew)
			continue
		}
		block.Polygon = altoOutline(e)
		found = append(found, block)
	}
	return found
}

func (r altoReader) readLines(block *ranked) {
	lines := slices.Collect(block.from.all("TextLine"))
	if len(r.order) > 0 { // which may name lines or words
		sortIfNumbered(lines, func(line element) (int, bool) { return r.rankOf(line), r.rankOf(line) != unranked })
		block.rank = min(block.rank, r.rankOf(block.from))
	}
	for _, e := range lines {
		line := r.line(e)
		line.RightToLeft = cmp.Or(e.attr("BASEDIRECTION"), block.from.attr("BASEDIRECTION")) == "rtl"
		block.Lines = append(block.Lines, line)
	}
	block.Text = layout.JoinLines(block.Lines)
}

// rankOf returns the first place that the reading order gives to an element or to anything in it.
func (r altoReader) rankOf(e element) int {
	rank := r.order.of(e.attr("ID"), unranked)
	for inner := range e.descendants() {
		rank = min(rank, r.order.of(inner.attr("ID"), unranked))
	}
	return rank
}

func (r altoReader) line(e element) layout.Line {
	line := layout.Line{Polygon: altoOutline(e), Words: make([]layout.Word, 0, (e.nodes[e.index].end-e.index)/2)}
	text := lineText{marksSpaces: r.marksSpaces, outline: line.Polygon}
	for part := range e.children() {
		switch part.name() {
		case "String":
			word := altoWord(part)
			text.add(word)
			word.Text = strings.TrimSpace(word.Text)
			line.Words = append(line.Words, word)
		case "SP":
			text.space()
		case "HYP":
			if n := len(line.Words); n > 0 {
				mark := strings.TrimSpace(part.attrText("CONTENT"))
				line.Words[n-1].Text, text.text = hyphenated(line.Words[n-1].Text, mark), []byte(hyphenated(string(text.text), mark))
			}
		}
	}
	line.Text = string(text.text)
	// Before ALTO 4.2 a baseline is a height; since then it is a list of points.
	if baseline := strings.TrimSpace(e.attr("BASELINE")); strings.ContainsAny(baseline, " ,") {
		line.Baseline = e.points(baseline)
	} else if baseline != "" && len(line.Polygon) > 0 {
		low, high := corners(line.Polygon)
		y := e.number(baseline)
		line.Baseline = []page.Point{{X: low.X, Y: y}, {X: high.X, Y: y}}
	}
	return line
}

func altoWord(e element) layout.Word {
	word := layout.Word{Text: e.attrText("CONTENT")}
	if word.Text == "" {
		for glyph := range e.all("Glyph") {
			word.Text += glyph.attrText("CONTENT")
		}
	}
	word.Min, word.Max = altoBox(e)
	if word.Min == word.Max {
		word.Min, word.Max = corners(altoOutline(e))
	}
	return word
}

// hyphenated ends a text with one printed hyphen. The mark is a HYP's content, which may also be a
// soft hyphen or a character's number.
func hyphenated(text, mark string) string {
	const hyphens = "-‐‑–⸗¬=־֊゠⹀"
	if utf8.RuneCountInString(mark) != 1 || mark == softHyphen || strings.ContainsAny(mark, "0123456789") {
		mark = "-"
	}
	text = strings.TrimSuffix(text, softHyphen)
	if last, _ := utf8.DecodeLastRuneInString(text); strings.ContainsRune(hyphens+mark, last) {
		return text
	}
	return text + mark
}

func altoBox(e element) (low, high page.Point) {
	low = page.Point{X: e.measure("HPOS"), Y: e.measure("VPOS")}
	return low, page.Point{X: low.X + e.measure("WIDTH"), Y: low.Y + e.measure("HEIGHT")}
}

func altoOutline(e element) []page.Point {
	if shape, ok := e.child("Shape"); ok {
		for figure := range shape.children() {
			if outline := altoFigure(figure); isArea(outline) {
				return outline
			}
		}
	}
	if e.attr("WIDTH") == "" {
		return nil
	}
	return rectangle(altoBox(e))
}

// altoFigure returns a polygon, or points around a circle or an ellipse.
func altoFigure(e element) []page.Point {
	if e.name() == "Polygon" {
		return e.points(e.attr("POINTS"))
	}
	centre, _ := altoBox(e)
	across, down := cmp.Or(e.measure("RADIUS"), e.measure("HLENGTH")/2), cmp.Or(e.measure("RADIUS"), e.measure("VLENGTH")/2)
	sin, cos := sincos(-float64(e.measure("ROTATION")))
	outline := make([]page.Point, 24)
	for i := range outline {
		y, x := sincos(float64(i) * 360 / float64(len(outline)))
		x, y = x*across, y*down
		outline[i] = page.Point{X: centre.X + float32(x*cos) - float32(y*sin), Y: centre.Y + float32(x*sin) + float32(y*cos)}
	}
	return outline
}

func sincos(degrees float64) (sin, cos float32) {
	s, c := math.Sincos(degrees * math.Pi / 180)
	return float32(s), float32(c)
}
