// Package sheet lays pictures out in a grid, each above its caption.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"foxing/internal/files"
)

const (
	fullWidth = 1536 // four pages across
	gap       = 8
	maxPixels = 250_000_000 // a gigabyte to draw on
)

var (
	tableColour   = color.RGBA{52, 58, 66, 255}
	captionColour = color.RGBA{225, 228, 232, 255}
)

// Tile is one picture and its caption.
type Tile struct {
	Image   image.Image
	Caption string
}

// Draw lays the tiles out in rows of across, or with 0 of as many as fit a screen.
func Draw(tiles []Tile, across int) (*image.RGBA, error) {
	if len(tiles) == 0 {
		return nil, errors.New("there is nothing to show")
	}
	var largest image.Point
	for _, tile := range tiles {
		largest = image.Pt(max(largest.X, tile.Image.Bounds().Dx()), max(largest.Y, tile.Image.Bounds().Dy()))
	}
	cell := largest.Add(image.Pt(gap, gap+captionHeight))
	if across == 0 {
		across = min(len(tiles), max(1, fullWidth/cell.X))
	}
	size := image.Pt(across*cell.X+gap, (len(tiles)+across-1)/across*cell.Y+gap)
	if size.X*size.Y > maxPixels {
		return nil, fmt.Errorf("the sheet would be %d×%d pixels: ask for fewer or smaller pictures", size.X, size.Y)
	}
	pen, err := newPen()
	if err != nil {
		return nil, err
	}
	sheet := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(sheet, sheet.Bounds(), image.NewUniform(tableColour), image.Point{}, draw.Src)
	for i, tile := range tiles {
		corner, bounds := image.Pt(gap+i%across*cell.X, gap+i/across*cell.Y), tile.Image.Bounds()
		frame := bounds.Sub(bounds.Min).Add(corner)
		draw.Draw(sheet, frame, tile.Image, bounds.Min, draw.Src)
		below := image.Rect(corner.X, frame.Max.Y, corner.X+largest.X, frame.Max.Y+captionHeight)
		if err := pen.write(sheet, below, tile.Caption); err != nil {
			return nil, err
		}
	}
	return sheet, nil
}

// Save draws the tiles into a PNG file.
func Save(path string, tiles []Tile, across int) error {
	sheet, err := Draw(tiles, across)
	if err != nil {
		return err
	}
	return SavePicture(path, sheet)
}

// SavePicture writes one picture as a PNG file.
func SavePicture(path string, picture image.Image) error {
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		return err
	}
	return files.WriteWhole(path, data.Bytes())
}
