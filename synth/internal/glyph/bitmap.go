package glyph

import (
	"foxing/internal/pixel"
	"foxing/page"
)

// Bitmap is the ink of a glyph, trimmed to it.
type Bitmap struct {
	// Cover holds bands of [pixel.StampWidth] columns, one after another, each Height rows tall.
	Cover                    []uint8
	Left, Top, Width, Height int16 // from the glyph's origin, y pointing down
	Bevels                   page.Bevels
}

// faint is the least cover that counts as ink. Rows and columns at a glyph's edge that have none
// are left out, so that a box ends where a reader sees the ink end.
const faint = 24

// InkIn returns the bounds of the ink inside part of the bitmap, whose corner is at left and top.
func (b *Bitmap) InkIn(part page.Box, left, top int32) (ink page.Box) {
	b.Rows(part, left, top, func(x, y int32, cover []uint8) {
		if first, last := inked(cover); first < last {
			ink = ink.Union(page.Box{X0: x + int32(first), Y0: y, X1: x + int32(last), Y1: y + 1})
		}
	})
	return ink
}

// DrawIn stamps part of the bitmap, whose corner is at left and top, on a grey image.
func (b *Bitmap) DrawIn(im page.Image, part page.Box, left, top int32) {
	b.Rows(part, left, top, func(x, y int32, cover []uint8) {
		row := im.Pix[int(y)*im.Width+int(x):][:len(cover)]
		for i, ink := range cover {
			row[i] -= min(row[i], ink)
		}
	})
}

// Rows visits each row of each band, as far as it lies in part.
func (b *Bitmap) Rows(part page.Box, left, top int32, visit func(x, y int32, cover []uint8)) {
	for x := part.X0; x < part.X1; {
		band, column := (x-left)/pixel.StampWidth, (x-left)%pixel.StampWidth
		width := min(part.X1-x, pixel.StampWidth-column)
		for y := part.Y0; y < part.Y1; y++ {
			visit(x, y, b.Cover[(band*int32(b.Height)+y-top)*pixel.StampWidth+column:][:width])
		}
		x += width
	}
}

// inked returns the stretch of a row that lies between its faint ends.
func inked(row []uint8) (first, last int) {
	last = len(row)
	for first < last && row[first] < faint {
		first++
	}
	for first < last && row[last-1] < faint {
		last--
	}
	return first, last
}
