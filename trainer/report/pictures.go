package report

import (
	"image"
	"image/color"
	"image/draw"

	"foxing/internal/sheet"
	"foxing/page"
)

// CompletionTiles is how many pictures [Completion] makes of a page.
const CompletionTiles = 3

var (
	maskColour    = color.NRGBA{150, 160, 175, 255}
	outlineColour = color.NRGBA{220, 60, 40, 255}
)

// Completion shows a page as it was, as the network saw it, and as the network completed it.
func Completion(original, completed page.Image, mask []bool, caption string) []sheet.Tile {
	grid := page.GridOf(original.Width, original.Height)
	masked, outlined := canvas(original), canvas(completed)
	for patch, hidden := range mask {
		if !hidden {
			continue
		}
		r := rectangle(grid.Box(patch))
		tint(masked, r, maskColour)
		column, row := patch%grid.Columns, patch/grid.Columns
		for _, side := range []image.Point{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			beside := image.Pt(column, row).Add(side)
			if !beside.In(image.Rect(0, 0, grid.Columns, grid.Rows)) || !mask[beside.Y*grid.Columns+beside.X] {
				tint(outlined, r.Intersect(r.Add(side.Mul(page.PatchSide-1))), outlineColour)
			}
		}
	}
	return []sheet.Tile{
		{Image: original.Std(), Caption: "original"}, {Image: masked, Caption: "masked"}, {Image: outlined, Caption: "completed, " + caption},
	}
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
