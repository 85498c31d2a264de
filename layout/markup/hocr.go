package markup

import (
	"strings"

	"foxing/layout"
	"foxing/page"
)

func readHOCR(doc *document) []*layout.Layout {
	fromBottom := false
	for meta := range doc.root().all("meta") {
		fromBottom = fromBottom || meta.attr("name") == "ocr-system" && strings.HasPrefix(meta.attr("content"), "ocropus-0.4")
	}
	var pages []*layout.Layout
	for i := range doc.nodes {
		if e := (element{doc, int32(i)}); hocrClass(e) == "ocr_page" {
			_, size := corners(hocrOutline(e))
			pages = append(pages, &layout.Layout{
				Width: size.X, Height: size.Y, FromBottom: fromBottom, Regions: inOrder(hocrRegions(nil, e)),
			})
		}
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

// hocrOutline returns an element's bbox. Properties are separated by semicolons or, in Kraken's files, commas.
func hocrOutline(e element) []page.Point {
	for property := range strings.FieldsFuncSeq(e.attr("title"), func(r rune) bool { return r == ';' || r == ',' }) {
		if values, ok := strings.CutPrefix(strings.TrimSpace(property), "bbox "); ok {
			if box := e.points(values); len(box) == 2 {
				return rectangle(box[0], box[1])
			}
			e.fail("%q is not four numbers", values)
		}
	}
	return nil
}

// hocrRegions adds a region for each run of lines that have the same parent. That is a paragraph
// where the file has them, and otherwise an area or the whole page.
func hocrRegions(found []ranked, parent element) []ranked {
	var lines []layout.Line
	flush := func() {
		if len(lines) > 0 {
			found = append(found, ranked{Region: layout.Region{Polygon: around(lines), Text: layout.JoinLines(lines), Lines: lines}})
		}
		lines = nil
	}
	before := len(found)
	for e := range parent.children() {
		switch class := hocrClass(e); {
		case hocrIsLine(e, class):
			if line := hocrLine(e); line.Polygon != nil {
				lines = append(lines, line)
			}
		case class == "ocr_photo" || class == "ocr_image" || class == "ocr_linedrawing":
			found = append(found, ranked{Region: layout.Region{Kind: layout.Picture, Polygon: hocrOutline(e)}})
		case class == "ocr_separator":
			found = append(found, ranked{Region: layout.Region{Kind: layout.Rule, Polygon: hocrOutline(e)}})
		case e.name() != "br":
			flush()
			found = hocrRegions(found, e)
		}
	}
	flush()
	if class := hocrClass(parent); len(found) == before && (class == "ocr_par" || class == "ocr_carea") {
		found = append(found, ranked{Region: layout.Region{Polygon: hocrOutline(parent), Text: parent.text()}})
	}
	return found
}

// hocrIsLine knows lines by what they hold too, since Tesseract calls some ocr_header or ocr_caption.
func hocrIsLine(e element, class string) bool {
	for child := range e.children() {
		if hocrClass(child) == "ocrx_word" {
			return class != "ocr_page"
		}
	}
	return class == "ocr_line" || class == "ocrx_line"
}

func hocrLine(e element) layout.Line {
	line := layout.Line{Polygon: hocrOutline(e)}
	for i := e.index + 1; i < e.nodes[e.index].end; i++ {
		if w := (element{e.document, i}); hocrClass(w) == "ocrx_word" {
			// Where each character has an element of its own, the spaces between them are not text.
			if word := (layout.Word{Text: strings.Join(strings.Fields(w.text()), "")}); word.Text != "" {
				word.Min, word.Max = corners(hocrOutline(w))
				line.Words = append(line.Words, word)
			}
		}
	}
	if line.Text = layout.JoinWords(line.Words); line.Text == "" {
		line.Text = strings.Join(strings.Fields(e.text()), " ")
	}
	return line
}
