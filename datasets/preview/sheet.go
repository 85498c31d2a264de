package preview

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"os"
	"slices"
	"strings"

	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"foxing/datasets/store"
	"foxing/page"
)

const (
	sheetWidth    = 1536 // four pages across
	gap           = 8
	captionHeight = 16
	maxPixels     = 250_000_000 // a gigabyte to draw on
)

var (
	tableColour    = color.RGBA{52, 58, 66, 255}
	captionColour  = color.RGBA{225, 228, 232, 255}
	wordColour     = color.NRGBA{230, 40, 40, 170}
	polygonColour  = color.NRGBA{0, 160, 70, 130}
	baselineColour = color.NRGBA{0, 90, 255, 200}
	patchColour    = color.NRGBA{255, 190, 0, 90}
)

// Look says how a sheet is drawn.
type Look struct {
	// Labels outlines words and answers in red and lines in green, and draws baselines in blue.
	// Answer patches are shaded in any case.
	Labels bool
	Scale  int // enlarges every pixel; 0 means 1
}

// Sheet lays the samples out in rows, each above its caption.
func Sheet(samples []Sample, look Look) (*image.RGBA, error) {
	if len(samples) == 0 {
		return nil, errors.New("there are no such rows to show")
	}
	scale := max(look.Scale, 1)
	var largest image.Point
	for _, sample := range samples {
		largest = image.Pt(max(largest.X, sample.Image.Width), max(largest.Y, sample.Image.Height))
	}
	across := min(len(samples), max(1, sheetWidth/(largest.X+gap)))
	cell := largest.Mul(scale).Add(image.Pt(gap, gap+captionHeight))
	size := image.Pt(across*cell.X+gap, (len(samples)+across-1)/across*cell.Y+gap)
	if size.X*size.Y > maxPixels {
		return nil, fmt.Errorf("the sheet would be %d×%d pixels: lower --count or --scale", size.X, size.Y)
	}
	sheet := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(sheet, sheet.Bounds(), image.NewUniform(tableColour), image.Point{}, draw.Src)
	for i, sample := range samples {
		corner := image.Pt(gap+i%across*cell.X, gap+i/across*cell.Y)
		source := sample.Image.Std()
		frame := image.Rectangle{Max: source.Bounds().Max.Mul(scale)}.Add(corner)
		xdraw.NearestNeighbor.Scale(sheet, frame, source, source.Bounds(), draw.Src, nil)
		tile{sheet.SubImage(frame).(*image.RGBA), scale}.overlay(sample, look.Labels)

		below := image.Rect(corner.X, frame.Max.Y, corner.X+cell.X-gap, frame.Max.Y+captionHeight)
		pen := font.Drawer{
			Dst: sheet.SubImage(below).(*image.RGBA), Src: image.NewUniform(captionColour),
			Face: basicfont.Face7x13, Dot: fixed.P(below.Min.X, below.Max.Y-basicfont.Face7x13.Descent),
		}
		pen.DrawString(sample.caption())
	}
	return sheet, nil
}

// Save draws the sheet into a PNG file.
func Save(path string, samples []Sample, look Look) error {
	sheet, err := Sheet(samples, look)
	if err != nil {
		return err
	}
	var data bytes.Buffer
	if err := png.Encode(&data, sheet); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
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

// tile is one sample's place on the sheet. Its methods take the page's coordinates.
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
	return image.Rect(int(box.X0)*t.scale, int(box.Y0)*t.scale, int(box.X1)*t.scale, int(box.Y1)*t.scale).Add(t.Rect.Min)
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
			at := image.Pt(int(x+dx*step/steps), int(y+dy*step/steps)).Add(t.Rect.Min)
			t.tint(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))}, colour)
		}
	}
}
