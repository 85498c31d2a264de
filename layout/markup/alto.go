package markup

import (
	"strings"

	"foxing/layout"
	"foxing/page"
)

func readALTO(doc *document) []*layout.Layout {
	order := ranks{}
	for e := range doc.root().all("ElementRef") {
		for name := range strings.FieldsSeq(e.attr("REF")) {
			order.add(name)
		}
	}
	unit := "pixel"
	for e := range doc.root().all("MeasurementUnit") {
		unit = e.text()
	}
	var pages []*layout.Layout
	for e := range doc.root().all("Page") {
		l := &layout.Layout{Width: e.measure("WIDTH"), Height: e.measure("HEIGHT")}
		if unit != "pixel" && (l.Width <= 0 || l.Height <= 0) {
			e.fail("has no WIDTH and HEIGHT, so its unit %s cannot be turned into pixels", unit)
		}
		l.Regions = inOrder(altoBlocks(nil, e, order, unranked))
		pages = append(pages, l)
	}
	return pages
}

// altoBlocks adds the blocks inside the page, a margin or a composed block.
func altoBlocks(found []ranked, parent element, order ranks, inherited int) []ranked {
	for e := range parent.children() {
		block := ranked{rank: order.of(e.attr("ID"), inherited)}
		switch e.name() {
		case "TextBlock":
			for line := range e.all("TextLine") {
				block.Lines = append(block.Lines, altoLine(line))
				block.rank = min(block.rank, order.of(line.attr("ID"), unranked)) // the order may name lines
			}
			block.Text = layout.JoinLines(block.Lines)
		case "Illustration":
			block.Kind = layout.Picture
		case "GraphicalElement":
			block.Kind = layout.Rule
		default:
			found = altoBlocks(found, e, order, block.rank)
			continue
		}
		if block.Polygon = altoOutline(e); len(block.Polygon) < 3 {
			block.Polygon = around(block.Lines)
		}
		found = append(found, block)
	}
	return found
}

func altoLine(e element) layout.Line {
	line := layout.Line{Polygon: altoOutline(e), Words: make([]layout.Word, 0, (e.nodes[e.index].end-e.index)/2)}
	for part := range e.children() {
		switch part.name() {
		case "String":
			word := layout.Word{Text: strings.TrimSpace(part.attrText("CONTENT"))}
			word.Min, word.Max = altoBox(part)
			line.Words = append(line.Words, word)
		case "HYP":
			if n := len(line.Words); n > 0 && !strings.HasSuffix(line.Words[n-1].Text, "-") {
				line.Words[n-1].Text += "-" // its CONTENT may be a soft hyphen or a character's number
			}
		}
	}
	line.Text = layout.JoinWords(line.Words)
	// Before ALTO 4.2 a baseline is a height; since then it is a list of points.
	if baseline := strings.TrimSpace(e.attr("BASELINE")); strings.ContainsAny(baseline, " ,") {
		line.Baseline = e.points(baseline)
	} else if baseline != "" {
		low, high := corners(line.Polygon)
		y := e.number(baseline)
		line.Baseline = []page.Point{{X: low.X, Y: y}, {X: high.X, Y: y}}
	}
	return line
}

func altoBox(e element) (low, high page.Point) {
	low = page.Point{X: e.measure("HPOS"), Y: e.measure("VPOS")}
	return low, page.Point{X: low.X + e.measure("WIDTH"), Y: low.Y + e.measure("HEIGHT")}
}

func altoOutline(e element) []page.Point {
	if shape, ok := e.child("Shape"); ok {
		if polygon, ok := shape.child("Polygon"); ok {
			return polygon.points(polygon.attr("POINTS"))
		}
	}
	if e.attr("WIDTH") == "" {
		return nil
	}
	return rectangle(altoBox(e))
}
