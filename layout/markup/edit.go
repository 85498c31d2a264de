package markup

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
)

// A span is bytes of the source.
type span struct{ from, to int }

type edit struct {
	span
	text string
}

var xmlEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']*)`)

// edited returns a source, which has been decoded to UTF-8, with the edits made and all else as it
// was. An edit inside another is dropped.
func edited(source []byte, edits []edit) []byte {
	if match := xmlEncoding.FindSubmatchIndex(source); match != nil {
		edits = append(edits, edit{span{match[2], match[3]}, "UTF-8"})
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.from-b.from, min(a.to-a.from, 1)-min(b.to-b.from, 1)) })
	var out []byte
	done := 0
	for _, e := range edits {
		if e.from >= done {
			out, done = append(append(out, source[done:e.from]...), e.text...), e.to
		}
	}
	return append(out, source[done:]...)
}

// place returns where an attribute's value is in the source.
func (e element) place(name string) (span, bool) {
	value, found := e.find(name)
	return span{int(value.from), int(value.from + value.length)}, found
}

// whole returns where the element is in the source, with its tags.
func (e element) whole() span {
	n := &e.nodes[e.index]
	return span{bytes.LastIndexByte(e.source[:n.offset], '<'), int(n.stop)}
}
