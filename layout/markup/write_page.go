package markup

import (
	"encoding/xml"
	"fmt"
	"strconv"
	"time"

	"foxing/layout"
	"foxing/page"
)

const pageNamespace = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"

// MarshalPAGE returns a layout, whose coordinates are pixels, as PAGE 2019. The schema requires a
// time of creation; it is the caller's so that a rerun can give the same bytes.
func MarshalPAGE(l *layout.Layout, imageFilename string, created time.Time) []byte {
	w := pageWriter{newWriter(l), l.RightToLeft}
	stamp := created.UTC().Format(time.RFC3339)
	w.printf("%s<PcGts xmlns=%q", xml.Header, pageNamespace)
	if l.ID != "" {
		w.printf(` pcGtsId="%s"`, escaped(l.ID))
	}
	w.printf(">\n  <Metadata>\n    <Creator>Foxing</Creator>\n    <Created>%s</Created>\n    <LastChange>%[1]s</LastChange>\n  </Metadata>\n", stamp)
	w.printf(`  <Page imageFilename="%s" imageWidth="%.0f" imageHeight="%.0f"`, escaped(imageFilename), l.Width, l.Height)
	w.angle("orientation", l.Skew)
	w.direction(l.RightToLeft, false)
	w.printf(">\n")
	if text := l.TextRegions(); len(text) > 0 {
		w.printf("    <ReadingOrder>\n      <OrderedGroup id=\"order\">\n")
		for i := range text {
			w.printf("        <RegionRefIndexed index=\"%d\" regionRef=\"r%d\"/>\n", i, i+1)
		}
		w.printf("      </OrderedGroup>\n    </ReadingOrder>\n")
	}
	for i, region := range l.Regions {
		w.region(w.nested(region), fmt.Sprint("r", i+1))
	}
	w.printf("  </Page>\n</PcGts>\n")
	return w.out.Bytes()
}

type pageWriter struct {
	writer
	pageFromRight bool
}

// direction states right to left always, and left to right where it is not what is inherited.
func (w *pageWriter) direction(fromRight, inherited bool) {
	if fromRight {
		w.printf(` readingDirection="right-to-left"`)
	} else if inherited {
		w.printf(` readingDirection="left-to-right"`)
	}
}

func (w *pageWriter) region(region layout.Region, id string) {
	name := [...]string{layout.Text: "TextRegion", layout.Picture: "ImageRegion", layout.Rule: "SeparatorRegion"}[region.Kind]
	w.printf("    <%s id=%q", name, id)
	switch {
	case region.Kind != layout.Text || region.Type == "":
	case region.Type == page.Advert || region.Type == page.Table: // PAGE lacks these; Transkribus and Kraken read them here
		w.printf(` custom="structure {type:%s;}"`, region.Type)
	default:
		w.printf(` type="%s"`, escaped(string(region.Type)))
	}
	w.angle("orientation", region.Skew)
	fromRight := w.fromRight(region)
	if len(region.Lines) > 0 {
		w.direction(fromRight, w.pageFromRight)
	}
	w.printf(">\n")
	w.points(6, "Coords", closed(region.Polygon))
	for i, line := range region.Lines {
		w.line(line, fmt.Sprintf("%s_l%d", id, i+1), fromRight)
	}
	w.text(6, region.Text, 0)
	if region.Reversed {
		w.printf("      <TextStyle reverseVideo=\"true\"/>\n")
	}
	w.printf("    </%s>\n", name)
}

func (w *pageWriter) line(line layout.Line, id string, regionFromRight bool) {
	w.printf("      <TextLine id=%q", id)
	// Right to left is inherited: on a line that states it, OCR-D expects the words out of reading order.
	if !line.RightToLeft && !w.allFromRight {
		w.direction(false, regionFromRight)
	}
	w.printf(">\n")
	w.points(8, "Coords", closed(line.Polygon))
	if len(line.Baseline) > 1 {
		w.points(8, "Baseline", line.Baseline)
	}
	for i, word := range line.Words {
		w.print(8, `<Word id="`, id, "_w", strconv.Itoa(i+1), "\">\n")
		w.points(10, "Coords", closed(word.Polygon))
		w.text(10, word.Text, word.Confidence)
		w.print(8, "</Word>\n")
	}
	w.text(8, line.Text, line.Confidence)
	w.printf("      </TextLine>\n")
}

func (w *pageWriter) points(indent int, name string, points []page.Point) {
	w.print(indent, "<", name, ` points="`)
	w.path(points)
	w.print(0, "\"/>\n")
}

func (w *pageWriter) text(indent int, text string, confidence float32) {
	if text != "" {
		w.print(indent, "<TextEquiv")
		w.confidence("conf", confidence)
		w.print(0, "><Unicode>", escaped(text), "</Unicode></TextEquiv>\n")
	}
}
