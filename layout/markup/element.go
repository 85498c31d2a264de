package markup

import (
	"fmt"
	"iter"
	"strings"

	"golang.org/x/net/html"
)

// element is a node of a document.
type element struct {
	*document
	index int32
}

func (e element) name() string { return e.nodes[e.index].name }

// attr returns an attribute as it is written, or "" where it is absent.
func (e element) attr(name string) string {
	value, _ := e.find(name)
	return e.at(value)
}

func (e element) find(name string) (value stretch, found bool) {
	n := &e.nodes[e.index]
	for _, a := range e.attrs[n.attrFrom:n.attrTo] {
		if int(a.name.length) == len(name) && e.chars[a.name.from] == name[0] && e.at(a.name) == name {
			return a.value, true
		}
	}
	return stretch{}, false
}

// attrText returns an XML attribute with its entities replaced.
func (e element) attrText(name string) string { return html.UnescapeString(e.attr(name)) }

// children yields the elements directly inside e.
func (e element) children() iter.Seq[element] {
	return func(yield func(element) bool) {
		for i := e.index + 1; i < e.nodes[e.index].end; i = e.nodes[i].end {
			if e.nodes[i].name != "" && !yield(element{e.document, i}) {
				return
			}
		}
	}
}

// child returns the first element of that name directly inside e.
func (e element) child(name string) (element, bool) {
	for child := range e.children() {
		if child.name() == name {
			return child, true
		}
	}
	return element{}, false
}

// all yields the elements of that name at any depth inside e.
func (e element) all(name string) iter.Seq[element] {
	return func(yield func(element) bool) {
		for i := e.index + 1; i < e.nodes[e.index].end; i++ {
			if e.nodes[i].name == name && !yield(element{e.document, i}) {
				return
			}
		}
	}
}

// first returns the first element of that name at any depth inside e.
func (e element) first(name string) (element, bool) {
	for found := range e.all(name) {
		return found, true
	}
	return element{}, false
}

// descendants yields the elements at any depth inside e.
func (e element) descendants() iter.Seq[element] {
	return func(yield func(element) bool) {
		for i := e.index + 1; i < e.nodes[e.index].end; i++ {
			if e.nodes[i].name != "" && !yield(element{e.document, i}) {
				return
			}
		}
	}
}

// text returns all the text inside e, trimmed.
func (e element) text() string {
	return strings.ReplaceAll(strings.TrimSpace(e.rawText()), "\r\n", "\n")
}

func (e element) rawText() string {
	var text strings.Builder
	for _, n := range e.nodes[e.index+1 : e.nodes[e.index].end] {
		text.WriteString(n.text)
	}
	return text.String()
}

// fail records what is wrong with the element, unless something was wrong before it.
func (e element) fail(format string, values ...any) {
	if e.err != nil {
		return
	}
	place := fmt.Sprintf("<%s id=%q>", e.name(), e.attr("id"))
	if e.source != nil {
		place = fmt.Sprintf("line %d: <%s>", lineAt(e.source, int(e.nodes[e.index].offset)), e.name())
	}
	e.err = fmt.Errorf("%s: %s", place, fmt.Sprintf(format, values...))
}
