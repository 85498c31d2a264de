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
	"os"
	"sort"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	fullWidth     = 1536 // four pages across
	gap           = 8
	captionHeight = 16
	captionSize   = 12
	maxPixels     = 250_000_000 // a gigabyte to draw on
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
	face, err := captionFace()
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
		pen := font.Drawer{
			Dst: sheet.SubImage(below).(*image.RGBA), Src: image.NewUniform(captionColour),
			Face: face, Dot: fixed.P(below.Min.X, below.Max.Y-face.Metrics().Descent.Ceil()),
		}
		pen.DrawString(shortened(tile.Caption, face, largest.X))
	}
	return sheet, nil
}

// shortened ends a caption that is too wide with an ellipsis, so that half a number is not read as a whole one.
func shortened(caption string, face font.Face, width int) string {
	tooWide := func(text string) bool { return font.MeasureString(face, text).Ceil() > width }
	if !tooWide(caption) {
		return caption
	}
	letters := []rune(caption)
	kept := sort.Search(len(letters), func(n int) bool { return tooWide(string(letters[:n+1]) + "…") })
	return string(letters[:kept]) + "…"
}

// captionFace has the widest range of characters of the fonts that the programs carry anyway.
func captionFace() (font.Face, error) {
	parsed, err := opentype.Parse(dejavusans.TTF)
	if err != nil {
		return nil, err
	}
	const pointsPerInch = 72 // makes a point a pixel
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: captionSize, DPI: pointsPerInch, Hinting: font.HintingFull})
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
	return os.WriteFile(path, data.Bytes(), 0o666)
}
