package report

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"

	"foxing/internal/files"
	"foxing/internal/sheet"
	"foxing/page"
)

// CompletionTiles is how many pictures [Completion] makes of a page.
const CompletionTiles = 3

var (
	maskColour    = color.NRGBA{150, 160, 175, 255}
	heatColour    = color.NRGBA{255, 170, 0, 150}
	outlineColour = color.NRGBA{220, 60, 40, 255}
)

// Completion shows a page as it was, as the network saw it, and as the network completed it.
func Completion(original, completed page.Image, mask []bool, caption string) []sheet.Tile {
	if original.Height == page.PatchSide {
		cells := original.Width / page.PatchSide // a patch may be several cells wide
		wide := mask
		original, completed = fold(original), fold(completed)
		mask = make([]bool, page.GridOf(original.Width, original.Height).Patches())
		for cell := range cells {
			mask[cell] = wide[cell*len(wide)/cells]
		}
	}
	grid := page.GridOf(original.Width, original.Height)
	masked, outlined := canvas(original), canvas(completed)
	for patch, hidden := range mask {
		if !hidden {
			continue
		}
		r := rectangle(grid.Box(patch))
		tint(masked, r, maskColour)
		column, row := patch%grid.Columns, patch/grid.Columns
		for _, side := range sides {
			beside := image.Pt(column, row).Add(side)
			if !beside.In(image.Rect(0, 0, grid.Columns, grid.Rows)) || !mask[beside.Y*grid.Columns+beside.X] {
				tint(outlined, edge(r, side, 1), outlineColour)
			}
		}
	}
	return []sheet.Tile{
		{Image: original.Std(), Caption: "original"}, {Image: masked, Caption: "masked"}, {Image: outlined, Caption: "completed, " + caption},
	}
}

// foldedWidth holds whole patches of 16, 32 or 64, and makes a strip about as large as a page.
const foldedWidth = 384

// fold cuts a strip into lines.
func fold(strip page.Image) page.Image {
	lines := (strip.Width + foldedWidth - 1) / foldedWidth
	folded := page.NewImage(foldedWidth, lines*strip.Height, strip.Channels)
	for y := range folded.Height {
		copy(folded.Row(y), strip.Row(y % strip.Height)[y/strip.Height*foldedWidth*strip.Channels:])
	}
	return folded
}

// canvas returns a copy of an image to draw on in colour.
func canvas(im page.Image) *image.RGBA {
	source := im.Std()
	copied := image.NewRGBA(source.Bounds())
	draw.Draw(copied, copied.Rect, source, image.Point{}, draw.Src)
	return copied
}

func tint(im *image.RGBA, r image.Rectangle, colour color.Color) {
	draw.Draw(im, r, image.NewUniform(colour), image.Point{}, draw.Over)
}

func rectangle(box page.Box) image.Rectangle {
	return image.Rect(int(box.X0), int(box.Y0), int(box.X1), int(box.Y1))
}

// Spot is a part of a scan, and how likely it is to hold the answer.
type Spot struct {
	page.Box
	Strength float32
}

// Saliency shades a scan by the strongest spot over each pixel, and outlines the answers.
func Saliency(scan page.Image, spots []Spot, answers []page.Box) image.Image {
	im := canvas(scan)
	heat := image.NewAlpha(im.Rect)
	for _, spot := range slices.SortedFunc(slices.Values(spots), func(a, b Spot) int { return cmp.Compare(a.Strength, b.Strength) }) {
		draw.Draw(heat, rectangle(spot.Box), image.NewUniform(color.Alpha{uint8(255 * spot.Strength)}), image.Point{}, draw.Src)
	}
	draw.DrawMask(im, im.Rect, image.NewUniform(heatColour), image.Point{}, heat, image.Point{}, draw.Over)
	thickness := 1 + scan.Width/page.Side
	for _, answer := range answers {
		for _, side := range sides {
			tint(im, edge(rectangle(answer), side, thickness), outlineColour)
		}
	}
	return im
}

var sides = []image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}

// edge returns the band inside one side of a rectangle.
func edge(r image.Rectangle, side image.Point, thickness int) image.Rectangle {
	return r.Intersect(r.Add(image.Pt(side.X*(r.Dx()-thickness), side.Y*(r.Dy()-thickness))))
}

// SaveSheet writes tiles as one PNG file.
func SaveSheet(guard *files.Guard, path string, tiles []sheet.Tile, across int) error {
	picture, err := sheet.Draw(tiles, across)
	if err != nil {
		return err
	}
	return SavePicture(guard, path, picture)
}

// SavePicture writes a PNG file.
func SavePicture(guard *files.Guard, path string, picture image.Image) error {
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		return err
	}
	return guard.Write(path, data.Bytes())
}
