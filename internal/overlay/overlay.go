// Package overlay draws a layout on its page, so that a reader can check it at a glance.
package overlay

import (
	"image"
	"image/color"
	"strconv"

	"golang.org/x/image/font/basicfont"

	"foxing/internal/pixel"
	"foxing/layout"
	"foxing/page"
)

// longestSide keeps a broadsheet's type just legible, in a file of a few megabytes.
const longestSide = 2400

type rgb [3]uint8

// Colours from Okabe and Ito's palette for colour-blind readers. Neighbouring text regions alternate.
var (
	textColours   = [...]rgb{{0, 114, 178}, {213, 94, 0}}
	pictureColour = rgb{0, 158, 115}
	ruleColour    = rgb{204, 121, 167}
)

// Draw returns the page in RGB, reduced if it is large, with its regions outlined and its baselines
// drawn. Text regions are numbered in reading order from 1, with the initial of any type but paragraph.
func Draw(im page.Image, l *layout.Layout) page.Image {
	scale := min(longestSide/float32(max(im.Width, im.Height)), 1)
	out := page.NewImage(max(int(float32(im.Width)*scale), 1), max(int(float32(im.Height)*scale), 1), im.Channels)
	new(pixel.Resizer).Resize(out, im, im.Bounds())
	if grey := out; grey.Channels == 1 {
		out = page.NewImage(grey.Width, grey.Height, 3)
		pixel.GreyToRGB(out.Pix, grey.Pix)
	}
	for i, region := range l.Regions {
		colour := [...]rgb{layout.Text: textColours[i%2], layout.Picture: pictureColour, layout.Rule: ruleColour}[region.Kind]
		for j, a := range region.Polygon {
			stroke(out, a, region.Polygon[(j+1)%len(region.Polygon)], scale, 2, colour)
		}
		for _, line := range region.Lines {
			for j := 1; j < len(line.Baseline); j++ {
				stroke(out, line.Baseline[j-1], line.Baseline[j], scale, 1, colour)
			}
		}
	}
	for i, region := range l.TextRegions() {
		box := region.Box()
		name := strconv.Itoa(i + 1)
		if region.Type != "" && region.Type != page.Paragraph {
			name += string(region.Type[:1])
		}
		label(out, image.Pt(int(float32(box.X0)*scale), int(float32(box.Y0)*scale)), name, textColours[i%2])
	}
	return out
}

func stroke(im page.Image, a, b page.Point, scale float32, thickness int, colour rgb) {
	steps := max(b.X-a.X, a.X-b.X, b.Y-a.Y, a.Y-b.Y, 1) * scale
	for step := float32(0); step <= steps; step++ {
		x, y := int((a.X+(b.X-a.X)*step/steps)*scale), int((a.Y+(b.Y-a.Y)*step/steps)*scale)
		paint(im, image.Rect(x+1-thickness, y+1-thickness, x+1, y+1), colour)
	}
}

func paint(im page.Image, area image.Rectangle, colour rgb) {
	area = area.Intersect(image.Rect(0, 0, im.Width, im.Height))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			copy(im.Row(y)[3*x:], colour[:])
		}
	}
}

// label writes text in white on a coloured tab, at twice the size of the bitmap font.
func label(im page.Image, corner image.Point, text string, colour rgb) {
	const zoom = 2
	face := basicfont.Face7x13
	height := face.Ascent + face.Descent
	paint(im, image.Rect(0, 0, zoom*(len(text)*face.Advance+1), zoom*height).Add(corner), colour)
	for i, letter := range text {
		for y := range height {
			for x := range face.Width {
				if color.AlphaModel.Convert(face.Mask.At(x, int(letter-' ')*height+y)) == (color.Alpha{A: 255}) {
					dot := image.Pt(i*face.Advance+1+x, y).Mul(zoom).Add(corner)
					paint(im, image.Rectangle{Min: dot, Max: dot.Add(image.Pt(zoom, zoom))}, rgb{255, 255, 255})
				}
			}
		}
	}
}
