// Package markup reads the layout files that archives and OCR engines deliver (PAGE 2010 to 2019,
// ALTO, hOCR and METS), and writes PAGE.
package markup

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"foxing/internal/files"
	"foxing/layout"
	"foxing/page"
)

// ErrNotLayout is returned for a file that is some other XML or HTML.
var ErrNotLayout = errors.New("not a PAGE, ALTO or hOCR file")

// ReadFile returns the pages of a PAGE, ALTO or hOCR file. Call [layout.Layout.Fit] on a page to
// have its coordinates in pixels of an image.
func ReadFile(path string) ([]*layout.Layout, error) {
	data, err := readWhole(path)
	if err != nil {
		return nil, err
	}
	pages, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return pages, nil
}

// maxFileBytes is a hundred times the ALTO of a broadsheet page, and enough for the hOCR of a volume.
const maxFileBytes = 512 << 20

func readWhole(path string) ([]byte, error) {
	if info, err := files.Lookup(path); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: the file is larger than %d MB", path, maxFileBytes>>20)
	}
	return files.ReadFile(path)
}

// Parse is ReadFile for the contents of a file, which it may overwrite.
func Parse(data []byte) ([]*layout.Layout, error) {
	data, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	var read func(*document) []*layout.Layout
	parse := parseXML
	switch rootName(data) {
	case "PcGts":
		read = readPAGE
	case "alto":
		read = readALTO
	case "html", "head", "body", "div":
		read, parse = readHOCR, parseHTML
	case "":
		return nil, errors.New("the file is empty, or is not XML or HTML")
	default:
		return nil, ErrNotLayout
	}
	doc, err := parse(data)
	if err != nil {
		return nil, err
	}
	defer doc.release()
	pages := read(doc)
	switch {
	case doc.err != nil:
		return nil, doc.err
	case len(pages) == 0:
		return nil, fmt.Errorf("%w: it describes no page", ErrNotLayout)
	}
	for _, l := range pages {
		l.Regions = slices.DeleteFunc(l.Regions, func(r layout.Region) bool { return len(r.Polygon) < 3 })
		for i := range l.Regions {
			compose(&l.Regions[i])
		}
	}
	return pages, nil
}

// compose gives an accented letter one spelling (NFC), whatever saved the file.
func compose(region *layout.Region) {
	region.Text = norm.NFC.String(region.Text)
	for i := range region.Lines {
		line := &region.Lines[i]
		line.Text = norm.NFC.String(line.Text)
		for j := range line.Words {
			line.Words[j].Text = norm.NFC.String(line.Words[j].Text)
		}
	}
}

// number reads one coordinate, and records the first that is not one as the document's error.
func (e element) number(text string) float32 {
	whole := 0 // nearly all are small whole numbers, and a page has a hundred thousand
	for i := 0; i < len(text) && i < 8 && '0' <= text[i] && text[i] <= '9'; i++ {
		if whole = 10*whole + int(text[i]-'0'); i == len(text)-1 {
			return float32(whole)
		}
	}
	const limit = 1e8 // far past any page in any unit, and within an int32
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 32)
	if err != nil || !(math.Abs(value) < limit) {
		e.fail("%q is not a coordinate", text)
		return 0
	}
	return float32(value)
}

// measure returns a numeric attribute, or 0 where it is absent.
func (e element) measure(name string) float32 {
	if text := e.attr(name); text != "" {
		return e.number(text)
	}
	return 0
}

// points reads x and y in turn, separated by commas, spaces or both.
func (e element) points(text string) []page.Point {
	points := make([]page.Point, 0, 4)
	count, start := 0, 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && text[i] > ' ' && text[i] != ',' {
			continue
		}
		if i > start {
			if value := e.number(text[start:i]); count%2 == 0 {
				points = append(points, page.Point{X: value})
			} else {
				points[count/2].Y = value
			}
			count++
		}
		start = i + 1
	}
	if count%2 != 0 {
		e.fail("the last point of %q has no y", text)
	}
	return points
}

func rectangle(low, high page.Point) []page.Point {
	return []page.Point{low, {X: high.X, Y: low.Y}, high, {X: low.X, Y: high.Y}}
}

// corners returns those of the upright box around the points.
func corners(points []page.Point) (low, high page.Point) {
	box := page.Bounds(points).Quad()
	return box[0], box[2]
}

// around returns a rectangle that holds all the lines, for a region that has no outline of its own.
func around(lines []layout.Line) []page.Point {
	var box page.Box
	for _, line := range lines {
		box = box.Union(line.Box())
	}
	if box.Empty() {
		return nil
	}
	quad := box.Quad()
	return quad[:]
}

func joinWords(words []layout.Word) string {
	var text strings.Builder
	for _, word := range words {
		if word.Text != "" && text.Len() > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(word.Text)
	}
	return text.String()
}

// ranked is a region with its place in the file's reading order.
type ranked struct {
	layout.Region
	rank int
}

// unranked sorts a region that the reading order leaves out after those that it names.
const unranked = math.MaxInt

// ranks numbers the names in a reading order by where each first appears.
type ranks map[string]int

func (r ranks) add(name string) {
	if _, seen := r[name]; !seen && name != "" {
		r[name] = len(r)
	}
}

// of returns the rank of a name, or otherwise where it has none.
func (r ranks) of(name string, otherwise int) int {
	if rank, ok := r[name]; ok {
		return rank
	}
	return otherwise
}

// inOrder returns the text regions by rank, then the others.
func inOrder(found []ranked) []layout.Region {
	slices.SortStableFunc(found, func(a, b ranked) int {
		if a.Kind != b.Kind {
			return int(a.Kind) - int(b.Kind)
		}
		return a.rank - b.rank
	})
	regions := make([]layout.Region, len(found))
	for i, r := range found {
		regions[i] = r.Region
	}
	return regions
}
