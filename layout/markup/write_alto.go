package markup

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"

	"foxing/layout"
	"foxing/page"
)

const altoNamespace = "http://www.loc.gov/standards/alto/ns-v4#"

// MarshalALTO returns a layout, whose coordinates are pixels, as ALTO 4.2: the first version in
// which a baseline is a list of points. A page with right-to-left text is ALTO 4.3, the first that can
// say so. Blocks stand in reading order.
func MarshalALTO(l *layout.Layout, imageFilename string) []byte {
	w := altoWriter{newWriter(l)}
	version := "4.2"
	if slices.ContainsFunc(l.Regions, w.fromRight) {
		version = "4.3"
	}
	w.printf("%s<alto xmlns=%q SCHEMAVERSION=%q>\n", xml.Header, altoNamespace, version)
	w.printf("  <Description>\n    <MeasurementUnit>pixel</MeasurementUnit>\n")
	w.printf("    <sourceImageInformation><fileName>%s</fileName></sourceImageInformation>\n  </Description>\n", escaped(imageFilename))
	var types []page.RegionType
	for _, region := range l.TextRegions() {
		if region.Type != "" && !slices.Contains(types, region.Type) {
			types = append(types, region.Type)
		}
	}
	if len(types) > 0 {
		w.printf("  <Tags>\n")
		for i, name := range types { // as eScriptorium writes and Kraken reads them
			w.printf("    <OtherTag ID=\"type%d\" LABEL=\"%s\"/>\n", i, escaped(string(name)))
		}
		w.printf("  </Tags>\n")
	}
	w.printf("  <Layout>\n    <Page ID=\"page\" PHYSICAL_IMG_NR=\"1\" WIDTH=\"%.0f\" HEIGHT=\"%.0f\">\n", l.Width, l.Height)
	w.printf("      <PrintSpace HPOS=\"0\" VPOS=\"0\" WIDTH=\"%.0f\" HEIGHT=\"%.0f\">\n", l.Width, l.Height)
	for i, region := range l.Regions {
		if region.Kind == layout.Text {
			region.Skew = cmp.Or(region.Skew, l.Skew) // ALTO has none for a page
		}
		w.block(w.nested(region), fmt.Sprint("r", i+1), slices.Index(types, region.Type))
	}
	w.printf("      </PrintSpace>\n    </Page>\n  </Layout>\n</alto>\n")
	return w.out.Bytes()
}

type altoWriter struct{ writer }

func (w *altoWriter) block(region layout.Region, id string, tag int) {
	name := [...]string{layout.Text: "TextBlock", layout.Picture: "Illustration", layout.Rule: "GraphicalElement"}[region.Kind]
	box := region.Box()
	for _, line := range region.Lines {
		box = box.Union(w.boxOf(line))
	}
	w.open(8, name, id, box)
	w.angle("ROTATION", region.Skew)
	fromRight := w.fromRight(region)
	if fromRight {
		w.printf(` BASEDIRECTION="rtl"`)
	}
	if tag >= 0 {
		w.printf(` TAGREFS="type%d"`, tag)
	}
	w.shape(10, region.Polygon)
	for i, line := range region.Lines {
		w.line(line, fmt.Sprintf("%s_l%d", id, i+1), fromRight)
	}
	w.printf("        </%s>\n", name)
}

// boxOf returns a box that holds a line and its words, whose own boxes may jut out of a turned outline.
func (w *altoWriter) boxOf(line layout.Line) page.Box {
	box := line.Box()
	for _, word := range line.Words {
		box = box.Union(w.onImage(word))
	}
	return box
}

func (w *altoWriter) onImage(word layout.Word) page.Box {
	return page.Bounds(w.pixels([]page.Point{word.Min, word.Max}))
}

func (w *altoWriter) line(line layout.Line, id string, blockFromRight bool) {
	w.open(10, "TextLine", id, w.boxOf(line))
	if line.RightToLeft || w.allFromRight {
		w.printf(` BASEDIRECTION="rtl"`)
	} else if blockFromRight {
		w.printf(` BASEDIRECTION="ltr"`)
	}
	if len(line.Baseline) > 1 {
		w.printf(` BASELINE="`)
		w.path(line.Baseline)
		w.printf(`"`)
	}
	w.shape(12, line.Polygon)
	words := line.Words
	if len(words) == 0 { // the schema wants a String in every line
		low, high := corners(line.Polygon)
		words = []layout.Word{{Text: line.Text, Min: low, Max: high, Confidence: line.Confidence}}
	}
	for i, word := range words {
		if i > 0 {
			w.printf("            <SP/>\n")
		}
		w.open(12, "String", fmt.Sprintf("%s_w%d", id, i+1), w.onImage(word))
		w.confidence("WC", word.Confidence)
		w.printf(" CONTENT=\"%s\"/>\n", escaped(word.Text))
	}
	w.printf("          </TextLine>\n")
}

// open begins an element's tag with its place.
func (w *altoWriter) open(indent int, name, id string, box page.Box) {
	w.printf(`%*s<%s ID="%s" HPOS="%d" VPOS="%d" WIDTH="%d" HEIGHT="%d"`, indent, "", name, id, box.X0, box.Y0, box.X1-box.X0, box.Y1-box.Y0)
}

// shape ends the open tag and adds the outline.
func (w *altoWriter) shape(indent int, polygon []page.Point) {
	w.printf(">\n%*s<Shape><Polygon POINTS=\"", indent, "")
	w.path(polygon)
	w.printf("\"/></Shape>\n")
}
