package markup

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/bidi"

	"foxing/layout"
	"foxing/page"
)

// pageContext is what a region inherits from the page and from the regions around it.
type pageContext struct {
	order       ranks
	rank        int
	skew        float32
	rightToLeft bool
}

func readPAGE(doc *document) []*layout.Layout {
	var pages []*layout.Layout
	for e := range doc.root().all("Page") {
		context := pageContext{order: ranks{}, rank: unranked, rightToLeft: readsFromRight(e, false)}
		if group, ok := e.child("ReadingOrder"); ok {
			pageOrder(group, context.order)
		}
		pages = append(pages, &layout.Layout{
			Width: e.measure("imageWidth"), Height: e.measure("imageHeight"), Skew: e.measure("orientation"),
			RightToLeft: context.rightToLeft, Regions: inOrder(context.regions(nil, e)),
		})
	}
	return pages
}

func readsFromRight(e element, inherited bool) bool {
	if direction := e.attr("readingDirection"); direction != "" {
		return direction == "right-to-left"
	}
	return inherited
}

// pageOrder walks a group: an ordered one by its indices, an unordered one as it is written.
func pageOrder(group element, order ranks) {
	order.add(group.attr("regionRef"))
	for _, member := range slices.SortedStableFunc(group.children(), byIndex) {
		pageOrder(member, order)
	}
}

func byIndex(a, b element) int { return cmp.Compare(a.measure("index"), b.measure("index")) }

var customIndex = regexp.MustCompile(`readingOrder\s*\{[^}]*\bindex:\s*(\d+)`)

// pageIndex returns an element's place among its siblings: a line's index, or what Transkribus notes in custom.
func pageIndex(e element) (int, bool) {
	text := e.attr("index")
	if text == "" && e.attr("custom") != "" {
		if match := customIndex.FindStringSubmatch(e.attr("custom")); match != nil {
			text = match[1]
		}
	}
	index, err := strconv.Atoi(text)
	return index, err == nil
}

// regions adds those inside parent. A text region that holds others, such as a table, gives way to
// them, and they take its rank unless they have their own.
func (c pageContext) regions(found []ranked, parent element) []ranked {
	for e := range parent.children() {
		name := e.name()
		if !strings.HasSuffix(name, "Region") && name != "TableCell" {
			continue
		}
		own, before := c.inside(e), len(found)
		found = own.regions(found, e)
		region := layout.Region{Polygon: pageOutline(e, "Coords"), Lines: own.lines(e)}
		transcribed := cmp.Or(layout.JoinLines(region.Lines), pageText(e))
		switch {
		case len(region.Lines) > 0 || transcribed != "" || slices.Contains([]string{"TextRegion", "TableRegion", "TableCell", "AdvertRegion"}, name):
			if len(region.Lines) == 0 && slices.ContainsFunc(found[before:], func(r ranked) bool { return r.Kind == layout.Text }) {
				continue
			}
			region.Text, region.Skew = transcribed, own.skew+e.measure("readingOrientation")
			if style, ok := e.child("TextStyle"); ok {
				region.Reversed, _ = strconv.ParseBool(style.attr("reverseVideo"))
			}
		case slices.Contains([]string{"ImageRegion", "GraphicRegion", "LineDrawingRegion", "ChartRegion", "MapRegion"}, name):
			region.Kind = layout.Picture
		case name == "SeparatorRegion":
			region.Kind = layout.Rule
		default:
			continue
		}
		found = slices.Insert(found, before, ranked{region, own.rank, e})
	}
	return found
}

func (c pageContext) inside(region element) pageContext {
	if len(c.order) == 0 && c.rank == unranked {
		if index, ok := pageIndex(region); ok {
			c.rank = index
		}
	}
	c.rank = c.order.of(region.attr("id"), c.rank)
	c.skew, c.rightToLeft = cmp.Or(region.measure("orientation"), c.skew), readsFromRight(region, c.rightToLeft)
	return c
}

func (c pageContext) lines(region element) []layout.Line {
	var lines []layout.Line
	elements := slices.DeleteFunc(slices.Collect(region.children()), func(e element) bool { return e.name() != "TextLine" })
	sortIfNumbered(elements, pageIndex)
	for _, e := range elements {
		line := layout.Line{
			Text: pageText(e), Polygon: pageOutline(e, "Coords"), Baseline: pageOutline(e, "Baseline"),
			RightToLeft: readsFromRight(e, c.rightToLeft),
		}
		for word := range e.all("Word") {
			line.Words = append(line.Words, pageWord(word))
		}
		// OCR-D lists the words of a line from the left, whichever way it is read.
		if line.RightToLeft && len(line.Words) > 1 && isFromLeft(line) {
			slices.Reverse(line.Words)
		}
		if line.Text == "" {
			line.Text = layout.JoinWords(line.Words)
		}
		lines = append(lines, line)
	}
	return lines
}

// isFromLeft reports whether words of Arabic or Hebrew each stand right of the one before, against the line's text.
func isFromLeft(line layout.Line) bool {
	for i, word := range line.Words[1:] {
		if word.Min.X <= line.Words[i].Min.X {
			return false
		}
	}
	text := layout.JoinWords(line.Words)
	return line.Text != text && strings.ContainsFunc(text, func(r rune) bool {
		properties, _ := bidi.LookupRune(r)
		return properties.Class() == bidi.R || properties.Class() == bidi.AL
	})
}

func pageWord(e element) layout.Word {
	word := layout.Word{Text: pageText(e)}
	if word.Text == "" {
		for glyph := range e.all("Glyph") {
			word.Text += pageText(glyph)
		}
	}
	word.Min, word.Max = corners(pageOutline(e, "Coords"))
	return word
}

// pageOutline reads a list of points, which PAGE 2010 writes as elements and later versions as an attribute.
func pageOutline(parent element, name string) []page.Point {
	e, ok := parent.child(name)
	if !ok {
		return nil
	}
	points := e.points(e.attr("points"))
	for point := range e.all("Point") {
		points = append(points, page.Point{X: point.measure("x"), Y: point.measure("y")})
	}
	return points
}

// pageText returns the main transcription: the one with the lowest index.
func pageText(parent element) string {
	var main element
	for e := range parent.children() {
		if e.name() == "TextEquiv" && (main.document == nil || byIndex(e, main) < 0) {
			main = e
		}
	}
	if main.document == nil {
		return ""
	}
	for _, name := range [...]string{"Unicode", "PlainText"} {
		if e, ok := main.child(name); ok {
			if text := e.text(); text != "" {
				return text
			}
		}
	}
	return ""
}
