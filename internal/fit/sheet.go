package fit

import (
	"bytes"
	"image/png"
	"math"
	"path"
	"slices"

	"foxing/internal/pixel"
	"foxing/internal/sheet"
	"foxing/page"
)

// sheet returns a PNG in which each of some real windows has the synthetic one that is most like it to its right.
func (s *shop) sheet(windows []window, fitted ageing) ([]byte, error) {
	const pairs, across = 8, 4
	var made []window
	err := s.age(fitted, 3, func(im page.Image) {
		made = append(made, window{Image: part(im, im.Bounds()), look: lookOf(pixel.Grey(im))})
	})
	if err != nil {
		return nil, err
	}
	var tiles []sheet.Tile
	for _, real := range evenly(distinct(windows), pairs) {
		best := 0
		for i := range made {
			if real.look.distance(made[i].look) < real.look.distance(made[best].look) {
				best = i
			}
		}
		box := real.Bounds().Intersect(made[best].Bounds())
		tiles = append(tiles,
			sheet.Tile{Image: part(real.Image, box).Std(), Caption: "real: " + path.Base(real.source)},
			sheet.Tile{Image: part(made[best].Image, box).Std(), Caption: "synthetic"})
		made = slices.Delete(made, best, best+1)
	}
	picture, err := sheet.Draw(tiles, across)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = png.Encode(&file, picture)
	return file.Bytes(), err
}

func (l look) distance(other look) (sum float64) {
	for m, value := range l.values {
		sum += math.Asinh(math.Abs(value-other.values[m]) / finest[m])
	}
	return sum
}
