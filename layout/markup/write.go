package markup

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"time"

	"foxing/layout"
	"foxing/page"
)

const pageNamespace = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"

// MarshalPAGE returns a layout, whose coordinates are pixels, as PAGE 2019. The schema requires a
// time of creation; it is the caller's so that a rerun can give the same bytes.
func MarshalPAGE(l *layout.Layout, imageFilename string, created time.Time) []byte {
	w := pageWriter{writer{size: page.Point{X: l.Width, Y: l.Height}}}
	stamp := created.UTC().Format(time.RFC3339)
	w.printf("%s<PcGts xmlns=%q>\n", xml.Header, pageNamespace)
	w.printf("  <Metadata>\n    <Creator>Foxing</Creator>\n    <Created>%s</Created>\n    <LastChange>%[1]s</LastChange>\n  </Metadata>\n", stamp)
	w.printf(`  <Page imageFilename="%s" imageWidth="%.0f" imageHeight="%.0f"`, escaped(imageFilename), l.Width, l.Height)
	if l.Skew != 0 {
		w.printf(` orientation="%.2f"`, l.Skew)
	}
	if l.RightToLeft {
		w.printf(` readingDirection="right-to-left"`)
	}
	w.printf(">\n")
	if text := l.TextRegions(); len(text) > 0 {
		w.printf("    <ReadingOrder>\n      <OrderedGroup id=\"order\">\n")
		for i := range text {
			w.printf("        <RegionRefIndexed index=\"%d\" regionRef=\"r%d\"/>\n", i, i+1)
		}
		w.printf("      </OrderedGroup>\n    </ReadingOrder>\n")
	}
	for i, region := range l.Regions {
		w.region(region, fmt.Sprint("r", i+1))
	}
	w.printf("  </Page>\n</PcGts>\n")
	return w.out.Bytes()
}

type pageWriter struct{ writer }

// writer is what PAGE and ALTO share.
type writer struct {
	out  bytes.Buffer
	size page.Point
}

func (w *writer) printf(format string, values ...any) { fmt.Fprintf(&w.out, format, values...) }

func (w *pageWriter) region(region layout.Region, id string) {
	name := [...]string{layout.Text: "TextRegion", layout.Picture: "ImageRegion", layout.Rule: "SeparatorRegion"}[region.Kind]
	w.printf("    <%s id=%q", name, id)
	if region.Kind == layout.Text && region.Type != "" {
		w.printf(` type="%s"`, escaped(string(region.Type)))
	}
	w.printf(">\n")
	w.points(6, "Coords", region.Polygon)
	for i, line := range region.Lines {
		w.printf("      <TextLine id=\"%s_l%d\">\n", id, i+1)
		w.points(8, "Coords", line.Polygon)
		if len(line.Baseline) > 1 {
			w.points(8, "Baseline", line.Baseline)
		}
		for j, word := range line.Words {
			w.printf("        <Word id=\"%s_l%d_w%d\">\n", id, i+1, j+1)
			w.points(10, "Coords", rectangle(word.Min, word.Max))
			w.text(10, word.Text)
			w.printf("        </Word>\n")
		}
		w.text(8, line.Text)
		w.printf("      </TextLine>\n")
	}
	w.text(6, region.Text)
	w.printf("    </%s>\n", name)
}

func (w *pageWriter) points(indent int, name string, points []page.Point) {
	w.printf("%*s<%s points=\"", indent, "", name)
	w.path(points)
	w.printf("\"/>\n")
}

// path writes an outline. PAGE allows whole, unsigned numbers only, and at least two points; Kraken
// refuses a line that has one beyond the last pixel.
func (w *writer) path(points []page.Point) {
	if len(points) < 2 {
		points = rectangle(corners(points))
	}
	within := func(value, limit float32) int { return int(math.Round(float64(max(min(value, limit-1), 0)))) }
	for _, p := range points {
		w.printf("%d,%d ", within(p.X, w.size.X), within(p.Y, w.size.Y))
	}
	w.out.Truncate(w.out.Len() - 1)
}

func (w *pageWriter) text(indent int, text string) {
	if text != "" {
		w.printf("%*s<TextEquiv><Unicode>%s</Unicode></TextEquiv>\n", indent, "", escaped(text))
	}
}

func escaped(text string) string {
	var out bytes.Buffer
	_ = xml.EscapeText(&out, []byte(text)) // a buffer cannot fail
	return out.String()
}
