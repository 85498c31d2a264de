package markup

import (
	"cmp"
	"slices"
	"strings"

	"foxing/layout"
	"foxing/page"
)

func readPAGE(doc *document) []*layout.Layout {
	var pages []*layout.Layout
	for e := range doc.root().all("Page") {
		order := ranks{}
		if group, ok := e.child("ReadingOrder"); ok {
			pageOrder(group, order)
		}
		pages = append(pages, &layout.Layout{
			Width: e.measure("imageWidth"), Height: e.measure("imageHeight"), Skew: e.measure("orientation"),
			RightToLeft: e.attr("readingDirection") == "right-to-left",
			Regions:     inOrder(pageRegions(nil, e, order, unranked)),
		})
	}
	return pages
}

// pageOrder walks a group: an ordered one by its indices, an unordered one as it is written.
func pageOrder(group element, order ranks) {
	order.add(group.attr("regionRef"))
	for _, member := range slices.SortedStableFunc(group.children(), byIndex) {
		pageOrder(member, order)
	}
}

func byIndex(a, b element) int { return cmp.Compare(a.measure("index"), b.measure("index")) }

// pageRegions adds the regions inside parent. A region that holds text regions, such as a table,
// gives way to them, and they take its rank unless they have their own.
func pageRegions(found []ranked, parent element, order ranks, inherited int) []ranked {
	for e := range parent.children() {
		name := e.name()
		if !strings.HasSuffix(name, "Region") && name != "TableCell" {
			continue
		}
		rank, before := order.of(e.attr("id"), inherited), len(found)
		found = pageRegions(found, e, order, rank)
		region := layout.Region{Polygon: pageOutline(e, "Coords"), Lines: pageLines(e)}
		if len(region.Lines) == 0 && slices.ContainsFunc(found[before:], func(r ranked) bool { return r.Kind == layout.Text }) {
			continue
		}
		switch name {
		case "TextRegion", "TableRegion", "TableCell", "AdvertRegion":
			region.Text = cmp.Or(layout.JoinLines(region.Lines), pageText(e))
		case "ImageRegion", "GraphicRegion", "LineDrawingRegion", "ChartRegion", "MapRegion":
			region.Kind = layout.Picture
		case "SeparatorRegion":
			region.Kind = layout.Rule
		default:
			continue
		}
		if len(region.Polygon) < 3 {
			region.Polygon = around(region.Lines)
		}
		found = slices.Insert(found, before, ranked{region, rank})
	}
	return found
}

func pageLines(region element) []layout.Line {
	var lines []layout.Line
	for e := range region.children() {
		if e.name() != "TextLine" {
			continue
		}
		line := layout.Line{Text: pageText(e), Polygon: pageOutline(e, "Coords"), Baseline: pageOutline(e, "Baseline")}
		for w := range e.all("Word") {
			word := layout.Word{Text: pageText(w)}
			word.Min, word.Max = corners(pageOutline(w, "Coords"))
			line.Words = append(line.Words, word)
		}
		if line.Text == "" {
			line.Text = layout.JoinWords(line.Words)
		}
		lines = append(lines, line)
	}
	return lines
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
