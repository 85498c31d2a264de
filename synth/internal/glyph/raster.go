package glyph

import (
	"encoding/binary"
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
	r.fine = image.Alpha{Pix: slices.Grow(r.fine.Pix[:0], size+slack)[:size], Stride: width * Phases, Rect: r.vector.Bounds()}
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

// slack is the bytes past the end of a buffer that are read along with its last ones.
const slack = 2 * pixel.StampWidth

// shifted sums the fine samples into pixels, moved right by so many samples, and trims them.
func (r *Rasteriser) shifted(phase, width, height int) Bitmap {
	r.pixels = slices.Grow(r.pixels[:0], width*height+slack)[:width*height+slack]
	pixels, fine := r.pixels, r.fine.Pix[:len(r.fine.Pix)+slack]
	for at := 1; at < width*height; at += 4 { // in words of four, for this is a tenth of a run with many fonts
		const lowBytes, lowPairs = 0x00ff_00ff_00ff_00ff, 0x0000_ffff_0000_ffff
		samples := binary.LittleEndian.Uint64(fine[at*Phases-phase:])
		means := (samples&lowBytes + samples>>8&lowBytes) >> 1 & lowBytes
		means = (means | means>>8) & lowPairs
		binary.LittleEndian.PutUint32(pixels[at:], uint32(means|means>>16))
	}
	var ink page.Box
	r.rows = r.rows[:0]
	for y := range height {
		if first, last := inked(pixels[y*width+1:], width-1); first < last {
			span := page.Box{X0: int32(first + 1), Y0: int32(y), X1: int32(last + 1), Y1: int32(y + 1)}
			ink, r.rows = ink.Union(span), append(r.rows, span)
		}
	}
	if ink.Empty() {
		return Bitmap{}
	}
	x0, y0, x1, y1 := int(ink.X0), int(ink.Y0), int(ink.X1), int(ink.Y1)
	start := len(r.covers)
	for x := x0; x < x1; x += pixel.StampWidth {
		left, right := firstBytes(x1-x), firstBytes(x1-x-8)
		for y := y0; y < y1; y++ {
			from := (*[pixel.StampWidth]uint8)(pixels[y*width+x:])
			r.covers = binary.LittleEndian.AppendUint64(r.covers, binary.LittleEndian.Uint64(from[:])&left)
			r.covers = binary.LittleEndian.AppendUint64(r.covers, binary.LittleEndian.Uint64(from[8:])&right)
		}
	}
	return Bitmap{r.covers[start:], int16(x0), int16(y0), int16(x1 - x0), int16(y1 - y0), page.BevelsOf(ink, r.rows...)}
}
