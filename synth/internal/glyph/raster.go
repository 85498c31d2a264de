package glyph

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/vector"

	"foxing/internal/pixel"
	"foxing/page"
)

// Rasteriser holds one goroutine's scratch space. The zero value is ready for use.
type Rasteriser struct {
	vector vector.Rasterizer
	fine   image.Alpha // Phases samples to a pixel's width
	pixels []uint8
	covers []uint8
	rows   []page.Box // the ink of each row of pixels
}

// draw rasterises an outline once, finely, and sums that up for each phase. It also returns the
// bytes taken.
func (r *Rasteriser) draw(o *outline, scale point) (*[Phases]Bitmap, int) {
	const headerBytes = Phases * 40
	bitmaps := new([Phases]Bitmap)
	if len(o.points) == 0 {
		return bitmaps, headerBytes
	}
	// A blank column on the left and the right leaves room to shift.
	left, top := int(math.Floor(float64(o.low.x*scale.x)))-1, int(math.Floor(float64(o.low.y*scale.y)))
	width, height := int(math.Ceil(float64(o.high.x*scale.x)))+1-left, int(math.Ceil(float64(o.high.y*scale.y)))-top
	r.vector.Reset(width*Phases, height)
	r.vector.DrawOp = draw.Src
	start := 0
	for _, end := range o.ends {
		for i, p := range o.points[start:end] {
			x, y := (float32(p.x*scale.x)-float32(left))*Phases, float32(p.y*scale.y)-float32(top)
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

	r.covers = r.covers[:0]
	for phase := range bitmaps {
		b := r.shifted(phase, width, height)
		b.Left, b.Top = b.Left+int16(left), b.Top+int16(top)
		bitmaps[phase] = b
	}
	covers := slices.Clone(r.covers) // one block for all phases
	for phase, b := range bitmaps {
		bitmaps[phase].Cover, covers = covers[:len(b.Cover)], covers[len(b.Cover):]
	}
	return bitmaps, headerBytes + len(r.covers)
}

// shifted sums the fine samples into pixels, moved right by so many samples, and trims them.
func (r *Rasteriser) shifted(phase, width, height int) Bitmap {
	r.pixels = slices.Grow(r.pixels[:0], width*height)[:width*height]
	pixels, fine := r.pixels, r.fine.Pix
	var ink page.Box
	r.rows = r.rows[:0]
	for y := range height {
		row, samples := pixels[y*width+1:(y+1)*width], fine[(y*width+1)*Phases-phase:]
		for x := range row {
			row[x] = uint8((uint16(samples[Phases*x]) + uint16(samples[Phases*x+1])) / Phases)
		}
		if first, last := inked(row); first < last {
			span := page.Box{X0: int32(first + 1), Y0: int32(y), X1: int32(last + 1), Y1: int32(y + 1)}
			ink, r.rows = ink.Union(span), append(r.rows, span)
		}
	}
	if ink.Empty() {
		return Bitmap{}
	}
	x0, y0, x1, y1 := int(ink.X0), int(ink.Y0), int(ink.X1), int(ink.Y1)
	start := len(r.covers)
	r.covers = append(r.covers, make([]uint8, (x1-x0+pixel.StampWidth-1)/pixel.StampWidth*pixel.StampWidth*(y1-y0))...)
	to := r.covers[start:]
	for x := x0; x < x1; x += pixel.StampWidth {
		for y := y0; y < y1; y++ {
			copy(to, pixels[y*width+x:y*width+min(x+pixel.StampWidth, x1)])
			to = to[pixel.StampWidth:]
		}
	}
	return Bitmap{r.covers[start:], int16(x0), int16(y0), int16(x1 - x0), int16(y1 - y0), page.BevelsOf(ink, r.rows...)}
}
