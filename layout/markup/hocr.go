package markup

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"foxing/layout"
	"foxing/page"
)

// hocrContext is what an element inherits from those around it.
type hocrContext struct {
	marksSpaces bool // the page has white space between its words, as all but minified files do
	fromBottom  bool
	rightToLeft bool
	angle       float32
	rank        int
}

func (c hocrContext) inside(e element) hocrContext {
	if dir := e.attr("dir"); dir != "" {
		c.rightToLeft = strings.EqualFold(dir, "rtl")
	}
	if angle := hocrNumbers(e, "textangle"); len(angle) > 0 {
		c.angle = angle[0] // anticlockwise, so as much clockwise levels the text
	}
	if order := hocrNumbers(e, "order"); len(order) > 0 && c.rank == unranked {
		c.rank = int(order[0])
	}
	return c
}

func readHOCR(doc *document) []*layout.Layout {
	context := hocrContext{rank: unranked}
	for meta := range doc.root().all("meta") {
		if meta.attr("name") == "ocr-system" && strings.HasPrefix(meta.attr("content"), "ocropus-0.4") {
			context.fromBottom = true
		}
	}
	var pages []*layout.Layout
	for e := range doc.root().descendants() {
		if hocrClass(e) != "ocr_page" {
			continue
		}
		context.marksSpaces = hocrMarksSpaces(e)
		_, size := corners(hocrOutline(e))
		pages = append(pages, &layout.Layout{
			Width: size.X, Height: size.Y, FromBottom: context.fromBottom, Regions: inOrder(context.inside(e).regions(nil, e)),
		})
	}
	return pages
}

// hocrClass returns the one of an element's classes that hOCR defines.
func hocrClass(e element) string {
	for class := range strings.FieldsSeq(e.attr("class")) {
		if strings.HasPrefix(class, "ocr") {
			return class
		}
	}
	return ""
}

func isHOCRWord(e element) bool {
	class := hocrClass(e)
	return class == "ocrx_word" || class == "ocr_word"
}

// hocrMarksSpaces reports whether there is text between any word and the next.
func hocrMarksSpaces(parent element) bool {
	for e := range parent.descendants() {
		after := e.nodes[e.index].end
		if isHOCRWord(e) && int(after)+1 < len(e.nodes) && e.nodes[after].name == "" && isHOCRWord(element{e.document, after + 1}) {
			return true
		}
	}
	return false
}

var quoted = regexp.MustCompile(`"[^"]*"`)

// hocrProperty returns the values of a property. Properties are separated by semicolons or, in
// Kraken's files, commas. The name of an image may hold either.
func hocrProperty(e element, name string) (values string, ok bool) {
	title := e.attr("title")
	if !strings.Contains(title, name) {
		return "", false
	}
	if strings.Contains(title, `"`) {
		title = quoted.ReplaceAllString(title, "")
	}
	for property := range strings.FieldsFuncSeq(title, func(r rune) bool { return r == ';' || r == ',' }) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(property), name); ok && rest != "" && rest[0] <= ' ' {
			return rest[1:], true
		}
	}
	return "", false
}

// hocrNumbers returns the values of an optional property, or nil if any is not a number.
func hocrNumbers(e element, name string) (numbers []float32) {
	values, _ := hocrProperty(e, name)
	for field := range strings.FieldsSeq(values) {
		number, err := strconv.ParseFloat(field, 32)
		if err != nil || !(math.Abs(number) < maxCoordinate) {
			return nil
		}
		numbers = append(numbers, float32(number))
	}
	return numbers
}

// hocrOutline returns an element's poly, or else its bbox.
func hocrOutline(e element) []page.Point {
	if values, ok := hocrProperty(e, "poly"); ok && len(hocrNumbers(e, "poly")) >= 6 {
		return e.points(values)
	}
	values, ok := hocrProperty(e, "bbox")
	if !ok {
		return nil
	}
	box := e.points(values)
	if len(box) != 2 {
		e.fail("%q is not four numbers", values)
		return nil
	}
	return rectangle(box[0], box[1])
}

// regions adds one for each run of lines that have the same parent and the same angle. That is a
// paragraph where the file has them, and otherwise an area or the whole page.
func (c hocrContext) regions(found []ranked, parent element) []ranked {
	run, before := ranked{from: parent, rank: c.rank}, len(found)
	flush := func() {
		if len(run.Lines) > 0 {
			run.Text = layout.JoinLines(run.Lines)
			found = append(found, run)
		}
		run.Lines = nil
	}
	add := func(own hocrContext, lines ...layout.Line) {
		if own.angle != run.Skew || own.rank != run.rank {
			flush()
		}
		run.Lines, run.Skew, run.rank = append(run.Lines, lines...), own.angle, own.rank
	}
	if isHOCRLoose(parent) {
		add(c, c.looseLines(parent)...)
	}
	for e := range parent.children() {
		switch class, own := hocrClass(e), c.inside(e); {
		case isHOCRWord(e) || e.name() == "br" || class == "ocr_noise":
		case isHOCRLine(e, class):
			add(own, own.line(e))
		case class == "ocr_photo" || class == "ocr_image" || class == "ocr_linedrawing":
			found = append(found, ranked{from: e, Region: layout.Region{Kind: layout.Picture, Polygon: hocrOutline(e)}})
			if holdsHOCR(e) { // such as its caption
				flush()
				found = own.regions(found, e)
			}
		case class == "ocr_separator":
			found = append(found, ranked{from: e, Region: layout.Region{Kind: layout.Rule, Polygon: hocrOutline(e)}})
		default:
			flush()
			found = own.regions(found, e)
		}
	}
	flush()
	class, outline := hocrClass(parent), hocrOutline(parent)
	switch {
	case class == "" || class == "ocr_page":
	case len(found) == before+1 && found[before].Kind == layout.Text && found[before].Polygon == nil && !isPlaced(found[before].Lines):
		found[before].Polygon = outline
	case len(found) == before && (class == "ocr_par" || class == "ocr_carea" || class == "ocrx_block" || parent.text() != ""):
		found = append(found, ranked{from: parent, rank: c.rank, Region: layout.Region{Polygon: outline, Text: hocrText(parent), Skew: c.angle}})
	}
	return found
}

// isPlaced reports whether all the lines have outlines.
func isPlaced(lines []layout.Line) bool {
	return len(lines) > 0 && !slices.ContainsFunc(lines, func(line layout.Line) bool { return line.Polygon == nil })
}

// holdsHOCR reports whether an element has parts larger than words.
func holdsHOCR(parent element) bool {
	for e := range parent.descendants() {
		class := hocrClass(e)
		if class != "" && !isHOCRWord(e) && !strings.HasSuffix(class, "_cinfo") && !strings.HasPrefix(class, "ocr_glyph") {
			return true
		}
	}
	return false
}

// isHOCRLine knows the floats that Tesseract writes in place of lines, too.
func isHOCRLine(e element, class string) bool {
	switch class {
	case "ocr_line", "ocrx_line":
		for child := range e.children() {
			if hocrClass(child) == "ocr_line" {
				return false
			}
		}
		return true
	case "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat", "ocr_pageno":
		return !holdsHOCR(e)
	}
	return false
}

// isHOCRLoose reports whether an element holds words that are in no line.
func isHOCRLoose(parent element) bool {
	for e := range parent.children() {
		if isHOCRWord(e) {
			return true
		}
	}
	return false
}

// looseLines makes lines of the words directly inside an element. One ends where the next word is not beside it.
func (c hocrContext) looseLines(parent element) (lines []layout.Line) {
	var last layout.Word
	for e := range parent.children() {
		if !isHOCRWord(e) || e.text() == "" {
			continue
		}
		word := hocrWord(e)
		if len(lines) == 0 || c.angle == 0 && (word.Min.Y >= last.Max.Y || word.Max.Y <= last.Min.Y) {
			lines = append(lines, layout.Line{RightToLeft: c.rightToLeft})
		}
		line := &lines[len(lines)-1]
		line.Words, last = append(line.Words, word), word
	}
	for i := range lines {
		lines[i].Text, lines[i].Polygon = layout.JoinWords(lines[i].Words), aroundWords(lines[i].Words)
	}
	return lines
}

func (c hocrContext) line(e element) layout.Line {
	line := layout.Line{Polygon: hocrOutline(e), RightToLeft: c.rightToLeft}
	text := lineText{marksSpaces: c.marksSpaces, outline: line.Polygon}
	for i := e.index + 1; i < e.nodes[e.index].end; i++ {
		part := element{e.document, i}
		if !isHOCRWord(part) {
			text.add(layout.Word{Text: e.nodes[i].text}) // a space, or a stop after a word
			continue
		}
		word, written := hocrWord(part), part.rawText()
		if word.Text != "" {
			line.Words = append(line.Words, word)
		}
		if strings.TrimLeftFunc(written, unicode.IsSpace) != written {
			text.space()
		}
		text.add(word)
		if strings.TrimRightFunc(written, unicode.IsSpace) != written {
			text.space()
		}
		i = e.nodes[i].end - 1
	}
	line.Text = strings.ReplaceAll(string(text.text), "\n", " ")
	if len(line.Words) == 0 {
		line.Text = withPrintedHyphen(strings.Join(strings.Fields(e.text()), " "))
	} else {
		last := &line.Words[len(line.Words)-1]
		line.Text, last.Text = withPrintedHyphen(line.Text), withPrintedHyphen(last.Text)
	}
	if line.Polygon == nil {
		line.Polygon = aroundWords(line.Words)
	} else if c.angle == 0 && !c.fromBottom {
		line.Baseline = hocrBaseline(hocrNumbers(e, "baseline"), line.Polygon)
	}
	return line
}

// withPrintedHyphen is for the end of a line, where a soft hyphen shows.
func withPrintedHyphen(text string) string {
	if strings.HasSuffix(text, softHyphen) {
		return hyphenated(text, "")
	}
	return text
}

// hocrBaseline follows a polynomial from the bottom left corner of a line, and stays within the line.
func hocrBaseline(coefficients []float32, outline []page.Point) []page.Point {
	if len(coefficients) == 0 {
		return nil
	}
	baseline := make([]page.Point, 2)
	if len(coefficients) > 2 {
		baseline = make([]page.Point, 9) // enough for the one bend of a curled page
	}
	low, high := corners(outline)
	for i := range baseline {
		x, y := (high.X-low.X)*float32(i)/float32(len(baseline)-1), float32(0)
		for _, coefficient := range coefficients {
			y = min(max(float32(y*x)+coefficient, -maxCoordinate), maxCoordinate)
		}
		baseline[i] = page.Point{X: low.X + x, Y: min(max(high.Y+y, low.Y), high.Y)}
	}
	return baseline
}

func hocrWord(e element) (word layout.Word) {
	// Where each character has an element of its own, the spaces between them are not text.
	for _, n := range e.nodes[e.index+1 : e.nodes[e.index].end] {
		word.Text += strings.Join(strings.Fields(n.text), " ")
	}
	word.Min, word.Max = corners(hocrOutline(e))
	return word
}

// hocrText returns the text of a block that has no lines. It breaks at <br> or, with none, where the source does.
func hocrText(e element) string {
	var text strings.Builder
	_, hasBreaks := e.first("br")
	for _, n := range e.nodes[e.index+1 : e.nodes[e.index].end] {
		switch {
		case n.name == "br":
			text.WriteByte('\n')
		case hasBreaks:
			text.WriteString(strings.ReplaceAll(n.text, "\n", " "))
		default:
			text.WriteString(n.text)
		}
	}
	var lines []layout.Line
	for line := range strings.Lines(text.String()) {
		lines = append(lines, layout.Line{Text: withPrintedHyphen(strings.Join(strings.Fields(line), " "))})
	}
	return layout.JoinLines(lines)
}
