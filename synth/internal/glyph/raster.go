package glyph

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/vector"

	"foxing/internal/pixel"
)

// Bitmap is the ink of a glyph, trimmed to it.
type Bitmap struct {
	// Cover holds bands of [pixel.StampWidth] columns, one after another, each Height rows tall.
	Cover                    []uint8
	Left, Top, Width, Height int16 // from the glyph's origin, y pointing down
}

// At returns how much of a pixel is covered.
func (b *Bitmap) At(x, y int) uint8 {
	return b.Cover[(x/pixel.StampWidth*int(b.Height)+y)*pixel.StampWidth+x%pixel.StampWidth]
}

// Faint is the least cover that counts as ink. Rows and columns at a glyph's edge that have none
// are left out, so that a box ends where a reader sees the ink end.
const Faint = 24

// Rasteriser holds one goroutine's scratch space. The zero value is ready for use.
type Rasteriser struct {
	vector vector.Rasterizer
	fine   image.Alpha // Phases samples to a pixel's width
	pixels []uint8
}

// draw rasterises an outline once, finely, and sums that up for each phase. It also returns the
// bytes taken.
func (r *Rasteriser) draw(o *outline, scale float32) (*[Phases]Bitmap, int) {
	const headerBytes = Phases * 32
	bitmaps := new([Phases]Bitmap)
	if len(o.points) == 0 {
		return bitmaps, headerBytes
	}
	// A blank column on the left and the right leaves room to shift.
	left, top := int(math.Floor(float64(o.low.x*scale)))-1, int(math.Floor(float64(o.low.y*scale)))
	width, height := int(math.Ceil(float64(o.high.x*scale)))+1-left, int(math.Ceil(float64(o.high.y*scale)))-top
	r.vector.Reset(width*Phases, height)
	r.vector.DrawOp = draw.Src
	start := 0
	for _, end := range o.ends {
		for i, p := range o.points[start:end] {
			x, y := (float32(p.x*scale)-float32(left))*Phases, float32(p.y*scale)-float32(top)
			if i == 0 {
				r.vector.MoveTo(x, y)
			} else {
				r.vector.LineTo(x, y)
			}
		}
		r.vector.ClosePath()
		start = end
	}
	size := width * Phases * height
	r.fine = image.Alpha{Pix: slices.Grow(r.fine.Pix[:0], size)[:size], Stride: width * Phases, Rect: r.vector.Bounds()}
	r.vector.Draw(&r.fine, r.fine.Rect, image.Opaque, image.Point{})

	r.pixels = slices.Grow(r.pixels[:0], width*height)[:width*height]
	bytes := headerBytes
	for phase := range bitmaps {
		x0, y0, x1, y1 := width, height, 0, 0
		for y := range height {
			for x := 1; x < width; x++ {
				sum := 0
				for _, sample := range r.fine.Pix[(y*width+x)*Phases-phase:][:Phases] {
					sum += int(sample)
				}
				r.pixels[y*width+x] = uint8(sum / Phases)
				if sum >= Faint*Phases {
					x0, y0, x1, y1 = min(x0, x), min(y0, y), max(x1, x+1), y+1
				}
			}
		}
		if x0 >= x1 {
			continue
		}
		bands := (x1 - x0 + pixel.StampWidth - 1) / pixel.StampWidth
		cover := make([]uint8, bands*pixel.StampWidth*(y1-y0))
		to := cover
		for x := x0; x < x1; x += pixel.StampWidth {
			for y := y0; y < y1; y++ {
				copy(to, r.pixels[y*width+x:y*width+min(x+pixel.StampWidth, x1)])
				to = to[pixel.StampWidth:]
			}
		}
		bitmaps[phase] = Bitmap{cover, int16(left + x0), int16(top + y0), int16(x1 - x0), int16(y1 - y0)}
		bytes += len(cover)
	}
	return bitmaps, bytes
}
