package markup

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"

	"foxing/page"
)

// Shapes are the coordinates in one page of a PAGE or ALTO file. They let the file follow a warp of
// its image with all else as it was: version, identifiers, metadata and text.
type Shapes struct {
	// Points lie along every outline and baseline, in pixels of the image.
	Points []page.Point

	source      []byte
	scale, size page.Point // the file's units to a pixel; the image's size
	step        float32    // the most pixels between two Points of a side
	shapes      []shape
	dropped     []span
	imageNames  []span
}

// A shape is a run of Points, and the way to write it back.
type shape struct {
	corners []int // the places in Points of the file's own points, and of the end of the last side
	write   func(moved []page.Point) []edit
}

// Drawing is a PAGE or ALTO file, parsed once for the [Shapes] of all its pages.
type Drawing struct {
	doc        *document
	pages      []element
	imageNames []span
}

// ReadDrawing returns [ErrNotLayout] for hOCR too. The data may be overwritten.
func ReadDrawing(data []byte) (*Drawing, error) {
	data, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	if root := rootName(data); root != "PcGts" && root != "alto" {
		return nil, ErrNotLayout
	}
	doc, err := parseXML(data)
	if err != nil {
		return nil, err
	}
	d := &Drawing{doc: doc, pages: slices.Collect(doc.root().all("Page"))}
	for e := range doc.root().all("fileName") {
		whole := e.whole()
		text := data[whole.from:whole.to]
		if from, to := bytes.IndexByte(text, '>')+1, bytes.LastIndexByte(text, '<'); from <= to {
			d.imageNames = append(d.imageNames, span{whole.from + from, whole.from + to})
		}
	}
	return d, nil
}

// Shapes takes page n, counted from 0, which describes an image of the given size.
func (d *Drawing) Shapes(n, width, height int) (*Shapes, error) {
	pages := d.pages
	if n >= len(pages) {
		return nil, fmt.Errorf("there is no page %d", n+1)
	}
	d.doc.err = nil
	// A line that runs across the page gets some fifty points, which follow any bend.
	s := &Shapes{source: d.doc.source, size: page.Point{X: float32(width), Y: float32(height)}, step: float32(max(width, height)/100 + 8)}
	for _, other := range slices.Delete(slices.Clone(pages), n, n+1) {
		s.dropped = append(s.dropped, other.whole())
	}
	own := pages[n]
	stated := page.Point{X: own.measure("imageWidth"), Y: own.measure("imageHeight")}
	if _, isALTO := own.root().child("alto"); isALTO {
		stated = altoPageSize(own)
	}
	s.scale = page.Point{X: cmp.Or(stated.X, s.size.X) / s.size.X, Y: cmp.Or(stated.Y, s.size.Y) / s.size.Y}
	if name, ok := own.place("imageFilename"); ok {
		s.imageNames = append(s.imageNames, name)
	}
	s.imageNames = append(s.imageNames, d.imageNames...)
	s.collect(own)
	return s, d.doc.err
}

func (s *Shapes) collect(parent element) {
	for e := range parent.children() {
		if e.name() == "AlternativeImage" { // a picture of the page as it was
			s.dropped = append(s.dropped, e.whole())
			continue
		}
		s.addPath(e, "points", e.name() == "Coords")
		s.addPath(e, "POINTS", true)
		s.addPath(e, "BASELINE", false)
		s.addBox(e, "HPOS", "VPOS")
		if e.name() == "Point" {
			s.addBox(e, "x", "y")
		}
		s.collect(e)
	}
}

func (s *Shapes) addPath(e element, name string, closed bool) {
	place, ok := e.place(name)
	text := bytes.TrimSpace(s.source[place.from:place.to])
	if !ok || len(text) == 0 {
		return
	}
	if !bytes.ContainsAny(text, " ,") { // before ALTO 4.2 a baseline is a height
		low, high := altoBox(e)
		s.add([]page.Point{{X: (low.X + high.X) / 2, Y: e.measure(name)}}, false, func(moved []page.Point) []edit {
			return []edit{{place, decimal(moved[0].Y)}}
		})
		return
	}
	between := " "
	if bytes.ContainsRune(text, ',') {
		between = ","
	}
	s.add(e.points(e.attr(name)), closed, func(moved []page.Point) []edit {
		var list []byte
		for _, p := range moved {
			list = fmt.Append(list, " ", decimal(p.X), between, decimal(p.Y))
		}
		return []edit{{place, string(bytes.TrimSpace(list))}}
	})
}

// addBox adds an upright box, which may lack its width or its height.
func (s *Shapes) addBox(e element, x, y string) {
	if e.attr(x) == "" || e.attr(y) == "" {
		return
	}
	var places [4]span
	for i, name := range [...]string{x, y, "WIDTH", "HEIGHT"} {
		places[i], _ = e.place(name)
	}
	low := page.Point{X: e.measure(x), Y: e.measure(y)}
	high := page.Point{X: low.X + e.measure("WIDTH"), Y: low.Y + e.measure("HEIGHT")}
	s.add(rectangle(low, high), true, func(moved []page.Point) (edits []edit) {
		low, high := corners(moved)
		for i, value := range [...]float32{low.X, low.Y, high.X - low.X, high.Y - low.Y} {
			if places[i].from < places[i].to {
				edits = append(edits, edit{places[i], decimal(value)})
			}
		}
		return edits
	})
}

func decimal(x float32) string { return strconv.Itoa(int(x)) }

func (s *Shapes) add(path []page.Point, closed bool, write func([]page.Point) []edit) {
	const maxParts = 200 // whatever a wild coordinate says
	var corners []int
	for i, from := range path {
		to, parts := path[(i+1)%len(path)], 1
		from, to = page.Point{X: from.X / s.scale.X, Y: from.Y / s.scale.Y}, page.Point{X: to.X / s.scale.X, Y: to.Y / s.scale.Y}
		if closed || i+1 < len(path) {
			parts += int(min(max(to.X-from.X, from.X-to.X, to.Y-from.Y, from.Y-to.Y)/s.step, maxParts))
		}
		corners = append(corners, len(s.Points))
		for k := range parts {
			s.Points = append(s.Points, page.Point{
				X: from.X + (to.X-from.X)*float32(k)/float32(parts), Y: from.Y + (to.Y-from.Y)*float32(k)/float32(parts),
			})
		}
	}
	s.shapes = append(s.shapes, shape{append(corners, len(s.Points)), write})
}

// Marshal returns the file, as UTF-8, for a new image on which [Shapes.Points] lie at moved. Sides
// that have bent gain corners, and what has left the image is laid along its edge.
func (s *Shapes) Marshal(moved []page.Point, imageName string) []byte {
	var edits []edit
	for _, place := range s.dropped {
		edits = append(edits, edit{span: place})
	}
	for _, place := range s.imageNames {
		edits = append(edits, edit{place, html.EscapeString(imageName)})
	}
	var path []page.Point
	for _, shape := range s.shapes {
		first, end := shape.corners[0], shape.corners[len(shape.corners)-1]
		if slices.Equal(moved[first:end], s.Points[first:end]) {
			continue
		}
		path = path[:0]
		for i, from := range shape.corners[:len(shape.corners)-1] {
			to := shape.corners[i+1]
			path = appendBends(path, moved[from:to], moved[first+(to-first)%(end-first)])
		}
		for i, p := range path {
			path[i].X = float32(math.Round(float64(min(max(p.X, 0), s.size.X) * s.scale.X)))
			path[i].Y = float32(math.Round(float64(min(max(p.Y, 0), s.size.Y) * s.scale.Y)))
		}
		edits = append(edits, shape.write(path)...)
	}
	return edited(s.source, edits)
}

// appendBends appends the start of a side, and those of its further points that are needed to follow
// it up to end, by the method of Douglas and Peucker.
func appendBends(path, side []page.Point, end page.Point) []page.Point {
	const tolerance = 1 // pixel
	start, farthest := side[0], 0
	dx, dy := float64(end.X-start.X), float64(end.Y-start.Y)
	worst := tolerance * math.Hypot(dx, dy)
	for i, p := range side {
		if off := math.Abs(float64(p.X-start.X)*dy - float64(p.Y-start.Y)*dx); off > worst {
			farthest, worst = i, off
		}
	}
	if farthest == 0 {
		return append(path, start)
	}
	return appendBends(appendBends(path, side[:farthest], side[farthest]), side[farthest:], end)
}
