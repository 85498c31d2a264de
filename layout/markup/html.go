package markup

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var htmlEnd = regexp.MustCompile(`(?i)</(html|body|div)>\s*(<!--.*-->\s*)?$`)

func parseHTML(data []byte) (*document, error) {
	if bytes.Contains(data, []byte("ocr_page")) && !htmlEnd.Match(data[max(len(data)-1024, 0):]) {
		return nil, errors.New("the file is truncated: it has no </html>")
	}
	// Most hOCR is XHTML, where <title/> and <span/> are closed; an HTML parser leaves them open.
	data = selfClosed.ReplaceAll(data, []byte("<$1$2></$1>"))
	tree, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	doc := newDocument(nil)
	var add func(*html.Node)
	add = func(n *html.Node) {
		here := len(doc.nodes)
		switch n.Type {
		case html.TextNode:
			doc.nodes = append(doc.nodes, node{text: n.Data})
		case html.ElementNode:
			if isUnprinted(n) {
				return
			}
			from := len(doc.attrs)
			for _, a := range n.Attr {
				doc.attrs = append(doc.attrs, attribute{doc.keep(a.Key), doc.keep(a.Val)})
			}
			doc.nodes = append(doc.nodes, node{name: n.Data, attrFrom: int32(from), attrTo: int32(len(doc.attrs))})
		default:
			return
		}
		for child := range n.ChildNodes() {
			add(child)
		}
		doc.nodes[here].end = int32(len(doc.nodes))
	}
	for child := range tree.ChildNodes() {
		add(child)
	}
	doc.nodes[0].end = int32(len(doc.nodes))
	return doc, nil
}

// rejectedByTesseract matches the ids of the readings that Tesseract lists with lstm_choice_mode.
var rejectedByTesseract = regexp.MustCompile(`^(lstm_choices|choice|symbol|timestep)_?\d+_\d`)

// isUnprinted reports whether an element of hOCR holds what is not on the page, such as a rejected reading.
func isUnprinted(n *html.Node) bool {
	attr := func(n *html.Node, name string) string {
		for _, a := range n.Attr {
			if a.Key == name {
				return a.Val
			}
		}
		return ""
	}
	hasClass := func(n *html.Node, class string) bool { return slices.Contains(strings.Fields(attr(n, "class")), class) }
	if hasClass(n.Parent, "alternatives") { // the first <ins> is the reading that was chosen
		var chosen *html.Node
		for other := range n.Parent.ChildNodes() {
			if other.Type == html.ElementNode && (chosen == nil || other.Data == "ins" && chosen.Data != "ins") {
				chosen = other
			}
		}
		return n != chosen
	}
	return n.Data == "script" || n.Data == "style" || n.Data == "del" && hasClass(n, "alt") || rejectedByTesseract.MatchString(attr(n, "id"))
}

var selfClosed = regexp.MustCompile(`<(title|span|div|script)(\s[^<>]*)?/>`)
