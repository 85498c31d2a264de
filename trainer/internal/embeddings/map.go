package embeddings

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"image/jpeg"
	"io"
	"math"

	"foxing/internal/pixel"
	"foxing/page"
)

//go:embed map.html
var mapSource string

// thumbnailSide is half a crop's: its type is just legible, and a thousand take some 13 MB.
const thumbnailSide = 184

// Mark is one image on a map.
type Mark struct {
	Caption, Text string
	Picture       template.URL
	X, Y          float64 // from -0.5 to 0.5
}

// NewMark returns a mark that has no caption or place yet.
func NewMark(im page.Image, text string) (Mark, error) {
	small := page.NewImage(thumbnailSide, max(thumbnailSide*im.Height/im.Width, 1), im.Channels)
	new(pixel.Resizer).Resize(small, im, im.Bounds())
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, small.Std(), &jpeg.Options{Quality: 55})
	picture := template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes()))
	return Mark{Text: text, Picture: picture}, err
}

// WriteMap writes one HTML page that needs no other file, with each mark at its point.
func WriteMap(w io.Writer, title string, marks []Mark, points []Point) error {
	low, high := points[0], points[0]
	for _, p := range points {
		low, high = Point{min(low[0], p[0]), min(low[1], p[1])}, Point{max(high[0], p[0]), max(high[1], p[1])}
	}
	extent := max(high[0]-low[0], high[1]-low[1], math.SmallestNonzeroFloat32)
	for i, p := range points {
		place := func(axis int) float64 { return math.Round(1e4*(p[axis]-(low[axis]+high[axis])/2)/extent) / 1e4 }
		marks[i].X, marks[i].Y = place(0), place(1)
	}
	return template.Must(template.New("map").Parse(mapSource)).Execute(w, map[string]any{"Title": title, "Marks": marks})
}
