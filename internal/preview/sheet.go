package preview

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"strings"

	xdraw "golang.org/x/image/draw"

	"foxing/datasets/store"
	"foxing/internal/sheet"
	"foxing/page"
)

const (
	screenWidth = 1536        // four pages across, before they are enlarged
	maxPixels   = 125_000_000 // a gigabyte, for the tiles and the sheet together
)

// ErrTooLarge is returned for samples with more pixels than [Look.MaxPixels].
var ErrTooLarge = fmt.Errorf("the sheet would have more than %d million pixels", maxPixels/1_000_000)

var (
	wordColour     = color.NRGBA{230, 40, 40, 170}
	polygonColour  = color.NRGBA{0, 160, 70, 130}
	baselineColour = color.NRGBA{0, 90, 255, 200}
	regionColour   = color.NRGBA{170, 0, 220, 255}
	patchColour    = color.NRGBA{255, 190, 0, 90}
)

// Look says how a sheet is drawn.
type Look struct {
	// Labels outlines words and answers in red, lines in green and regions in purple, and draws baselines in blue.
	// Answer patches are shaded in any case.
	Labels bool
	Scale  int // enlarges every pixel; 0 means 1
}

// MaxPixels returns how many pixels the samples of one sheet may have.
func (look Look) MaxPixels() int64 {
	scale := int64(max(look.Scale, 1))
	return maxPixels / (scale * scale)
}

// Sheet lays the samples out in rows, each above its caption.
func Sheet(samples []Sample, look Look) (*image.RGBA, error) {
	if len(samples) == 0 {
		return nil, errors.New("there are no such rows to show")
	}
	if Pixels(samples) > look.MaxPixels() {
		return nil, ErrTooLarge
	}
	scale := max(look.Scale, 1)
	var tiles []sheet.Tile
	for _, sample := range samples {
		source := folded(sample.Image).Std()
		picture := image.NewRGBA(image.Rectangle{Max: source.Bounds().Max.Mul(scale)})
		xdraw.NearestNeighbor.Scale(picture, picture.Rect, source, source.Bounds(), draw.Src, nil)
		tile{picture, scale}.overlay(sample, look.Labels)
		tiles = append(tiles, sheet.Tile{Image: picture, Caption: sample.caption()})
	}
	return sheet.Draw(tiles, min(len(tiles), max(1, screenWidth/samples[0].Image.Width)))
}

func (s Sample) caption() string {
	parts := []string{fmt.Sprint(s.Index)}
	if s.Split != store.Train {
		parts = append(parts, s.Split)
	}
	if s.Answer != nil {
		parts = append(parts, *s.Answer)
	}
	parts = append(parts, s.class, s.Source)
	for _, effect := range s.Effects {
		if !slices.Contains(parts, effect.Name) {
			parts = append(parts, effect.Name)
		}
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// folded cuts a strip that is wider than a screen into rows, with a grey line below each. Other
// images stay as they are.
func folded(im page.Image) page.Image {
	if im.Height != page.PatchSide || im.Width <= screenWidth {
		return im
	}
	const pitch, grey = page.PatchSide + 1, 220
	rows := (im.Width + screenWidth - 1) / screenWidth
	out := page.NewImage(screenWidth, rows*pitch, im.Channels)
	out.Fill(grey)
	for row := range rows {
		for y := range im.Height {
			copy(out.Row(row*pitch+y), im.Row(y)[row*screenWidth*im.Channels:])
		}
	}
	return out
}

// tile is one sample's picture. Its methods take the page's coordinates.
type tile struct {
	*image.RGBA
	scale int
}

func (t tile) overlay(sample Sample, labels bool) {
	grid := page.GridOf(sample.Image.Width, sample.Image.Height)
	for _, patch := range sample.AnswerPatches {
		if patch >= 0 && patch < grid.Patches() {
			t.tint(t.rectangle(grid.Box(patch)), patchColour)
		}
	}
	if !labels {
		return
	}
	for _, region := range sample.Regions {
		if len(region.Polygon) > 0 {
			t.polyline(append(slices.Clip(region.Polygon), region.Polygon[0]), regionColour)
		}
	}
	for _, line := range sample.Lines {
		if len(line.Polygon) > 0 {
			t.polyline(append(slices.Clip(line.Polygon), line.Polygon[0]), polygonColour)
		}
		t.polyline(line.Baseline, baselineColour)
	}
	for _, box := range slices.Concat(sample.Words, sample.AnswerBoxes) {
		t.outline(t.rectangle(box), wordColour)
	}
}

func (t tile) rectangle(box page.Box) image.Rectangle {
	return image.Rect(int(box.X0)*t.scale, int(box.Y0)*t.scale, int(box.X1)*t.scale, int(box.Y1)*t.scale)
}

func (t tile) tint(r image.Rectangle, colour color.Color) {
	draw.Draw(t.RGBA, r, image.NewUniform(colour), image.Point{}, draw.Over)
}

// outline runs just outside r, so that it hides none of the ink.
func (t tile) outline(r image.Rectangle, colour color.Color) {
	t.tint(image.Rect(r.Min.X-1, r.Min.Y-1, r.Max.X+1, r.Min.Y), colour)
	t.tint(image.Rect(r.Min.X-1, r.Max.Y, r.Max.X+1, r.Max.Y+1), colour)
	t.tint(image.Rect(r.Min.X-1, r.Min.Y, r.Min.X, r.Max.Y), colour)
	t.tint(image.Rect(r.Max.X, r.Min.Y, r.Max.X+1, r.Max.Y), colour)
}

func (t tile) polyline(points []page.Point, colour color.Color) {
	scale := float64(t.scale)
	for i := 1; i < len(points); i++ {
		x, y := float64(points[i-1].X)*scale, float64(points[i-1].Y)*scale
		dx, dy := float64(points[i].X)*scale-x, float64(points[i].Y)*scale-y
		steps := min(math.Ceil(max(math.Abs(dx), math.Abs(dy))), float64(t.Rect.Dx()+t.Rect.Dy()))
		for step := 0.0; step < steps; step++ {
			at := image.Pt(int(x+dx*step/steps), int(y+dy*step/steps))
			t.tint(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))}, colour)
		}
	}
}
