package markup

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// document is a parsed file as one flat list. encoding/xml takes longer over a newspaper page's
// ALTO than everything else that cropping the page needs, hence a lexer and this small tree.
type document struct {
	source []byte // for line numbers; nil for HTML
	nodes  []node // in document order, after a root that holds them all
	attrs  []attribute
	chars  []byte // that hold the attributes: an XML source, or their text end to end
	err    error  // the first bad value
}

// node is an element or, with no name, a run of text. Its strings point into the source.
type node struct {
	name, text       string
	attrFrom, attrTo int32
	end              int32 // the node after its last descendant
	offset, stop     int32 // in the source: after the name, and after the end tag
}

// An attribute has no pointers for the garbage collector to follow, since a page has a hundred thousand.
type attribute struct{ name, value stretch }

// A stretch is bytes of a document's chars.
type stretch struct{ from, length int32 }

func (d *document) at(s stretch) string { return view(d.chars[s.from:][:s.length]) }

// locate returns where a part of the document's chars lies in them.
func (d *document) locate(part string) stretch {
	from := uintptr(unsafe.Pointer(unsafe.StringData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(d.chars)))
	return stretch{int32(from), int32(len(part))}
}

// keep adds text to the document's chars.
func (d *document) keep(text string) stretch {
	d.chars = append(d.chars, text...)
	return stretch{int32(len(d.chars) - len(text)), int32(len(text))}
}

var documents = sync.Pool{New: func() any { return new(document) }}

func newDocument(source []byte) *document {
	doc := documents.Get().(*document)
	*doc = document{source: source, nodes: append(doc.nodes[:0], node{}), attrs: doc.attrs[:0]}
	return doc
}

// reserve makes room for the nodes and attributes of a page of ALTO, since growing the lists would
// make garbage of four times their size.
func (d *document) reserve() {
	const largestPage, nodeBytes, attributeBytes = 8 << 20, 64, 14
	size := min(len(d.source), largestPage)
	d.nodes, d.attrs = slices.Grow(d.nodes, size/nodeBytes), slices.Grow(d.attrs, size/attributeBytes)
}

func (d *document) release() { documents.Put(d) }

func (d *document) root() element { return element{d, 0} }

var declaredEncoding = regexp.MustCompile(`(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)`)

// toUTF8 decodes a file by its byte-order mark or its declared encoding.
func toUTF8(data []byte) ([]byte, error) {
	if utf8.Valid(data) {
		return bytes.TrimPrefix(data, []byte("\ufeff")), nil
	}
	var decoder transform.Transformer = unicode.UTF8.NewDecoder()
	if match := declaredEncoding.FindSubmatch(data[:min(len(data), 1024)]); match != nil {
		if encoding, _ := charset.Lookup(string(match[1])); encoding != nil {
			decoder = encoding.NewDecoder()
		}
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(decoder), data)
	if at := bytes.IndexRune(decoded, utf8.RuneError); err == nil && at >= 0 {
		err = fmt.Errorf("line %d: the text is not in the encoding that the file declares; save it as UTF-8", lineAt(decoded, at))
	}
	return decoded, err
}

var firstTag = regexp.MustCompile(`(?s)<!--.*?-->|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)`)

// rootName returns the name of the first element, without its prefix.
func rootName(data []byte) string {
	for {
		match := firstTag.FindSubmatchIndex(data)
		switch {
		case match == nil:
			return ""
		case match[2] < 0:
			data = data[match[1]:]
		case bytes.EqualFold(data[match[2]:match[3]], []byte("html")):
			return "html"
		default:
			return string(data[match[2]:match[3]])
		}
	}
}

func lineAt(source []byte, offset int) int {
	return 1 + bytes.Count(source[:min(offset, len(source))], []byte("\n"))
}

// view returns bytes of the source as a string without copying them.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// localName drops a namespace prefix.
func localName(name []byte) string {
	for i := len(name) - 1; i >= 0; i-- {
		if name[i] == ':' {
			return view(name[i+1:])
		}
	}
	return view(name)
}

// maxDepth bounds nesting, and with it the readers' recursion. Real files stay under 20.
const maxDepth = 500

func parseXML(data []byte) (*document, error) {
	doc := newDocument(data)
	input := parse.NewInputBytes(data)
	lexer := xml.NewLexer(input)
	doc.chars = input.Bytes()
	doc.reserve()
	failure := func(format string, values ...any) error {
		return fmt.Errorf("line %d: %s", lineAt(data, input.Offset()), fmt.Sprintf(format, values...))
	}
	open := []int32{0}
	for {
		token, _ := lexer.Next()
		here, parent := int32(len(doc.nodes)), &doc.nodes[open[len(open)-1]]
		switch token {
		case xml.StartTagToken:
			open = append(open, here)
			if len(open) > maxDepth {
				return nil, failure("elements are nested more than %d deep", maxDepth)
			}
			at := int32(len(doc.attrs))
			doc.nodes = append(doc.nodes, node{name: localName(lexer.Text()), attrFrom: at, attrTo: at, offset: int32(input.Offset())})
		case xml.AttributeToken:
			value := lexer.AttrVal()
			at := input.Offset() - len(value)
			if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') {
				value, at = value[1:len(value)-1], at+1
			}
			if name := localName(lexer.Text()); name != "" && int(parent.attrTo) == len(doc.attrs) {
				doc.attrs = append(doc.attrs, attribute{doc.locate(name), stretch{int32(at), int32(len(value))}})
				parent.attrTo++
			}
		case xml.TextToken:
			if len(bytes.TrimSpace(lexer.Text())) > 0 {
				doc.nodes = append(doc.nodes, node{text: html.UnescapeString(view(lexer.Text())), end: here + 1})
			}
		case xml.CDATAToken:
			doc.nodes = append(doc.nodes, node{text: view(lexer.Text()), end: here + 1})
		case xml.EndTagToken, xml.StartTagCloseVoidToken:
			if len(open) == 1 || token == xml.EndTagToken && localName(lexer.Text()) != parent.name {
				return nil, failure("</%s> does not close <%s>", lexer.Text(), parent.name)
			}
			parent.end, parent.stop, open = here, int32(input.Offset()), open[:len(open)-1]
		case xml.ErrorToken:
			if !errors.Is(lexer.Err(), io.EOF) {
				return nil, failure("a zero byte in the text")
			}
			if len(open) > 1 {
				return nil, failure("the file is truncated: <%s> is not closed", parent.name)
			}
			parent.end = here
			return doc, nil
		default:
		}
	}
}
