package glyph

import (
	"encoding/binary"
	"math/bits"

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
	var room [pixel.StampWidth]uint8
	b.Rows(part, left, top, func(x, y int32, cover []uint8) {
		if first, last := inked(append(room[:0], cover...), len(cover)); first < last {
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
			row[i] = uint8(max(int(row[i])-int(ink), 0)) // on bytes, Go would branch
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

// inked returns the stretch of a row of so many pixels that lies between its faint ends. It takes
// eight at a time, and may read as many past the end.
func inked(row []uint8, width int) (first, last int) {
	const ones, tops = 0x0101_0101_0101_0101, 0x8080_8080_8080_8080
	first = width
	for x := 0; x < width; x += 8 {
		levels := binary.LittleEndian.Uint64(row[x:x+8]) & firstBytes(width-x)
		if solid := (levels&^tops + (0x80-faint)*ones | levels) & tops; solid != 0 {
			first, last = min(first, x+bits.TrailingZeros64(solid)/8), x+bits.Len64(solid)/8
		}
	}
	return first, last
}

// firstBytes returns the mask of so many bytes of a word, which may be none or more than all.
func firstBytes(count int) uint64 { return 1<<(8*max(count, 0)) - 1 }
