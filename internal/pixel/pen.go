package pixel

import "math"

// Pen draws a straight stroke with round ends and a soft edge. The assembly knows its layout.
type Pen struct {
	X, Y         float32 // from the stroke's start to the middle of the first pixel
	WayX, WayY   float32 // from its start to its end
	unitX, unitY float32
	Reach        float32 // the distance at which the cover ends
	Slope, Full  float32 // the cover gained with each pixel nearer, and the most
}

// Draw raises the rectangle that starts at the first byte of a mask to the stroke's cover.
func (p Pen) Draw(mask []uint8, stride, width, height int) {
	if width <= 0 || height <= 0 {
		return
	}
	// The conversions stop arm64 from fusing operations, which would round differently.
	dot := func(a, b, c, d float32) float32 { return float32(a*b) + float32(c*d) }
	squared := max(dot(p.WayX, p.WayX, p.WayY, p.WayY), 1e-9)
	p.unitX, p.unitY = p.WayX/squared, p.WayY/squared
	if accelerated && (height-1)*stride+roundUp(width, 8) <= len(mask) {
		penAVX2(mask, stride, width, height, &p.X)
		return
	}
	for y := range height {
		row := mask[y*stride:][:width]
		for x := range row {
			across := p.X + float32(x)
			along := min(max(dot(across, p.unitX, p.Y, p.unitY), 0), 1)
			dx, dy := across-float32(along*p.WayX), p.Y-float32(along*p.WayY)
			if cover := (p.Reach - float32(math.Sqrt(float64(dot(dx, dx, dy, dy))))) * p.Slope; cover > 0 {
				row[x] = max(row[x], uint8(min(cover, p.Full)))
			}
		}
		p.Y++
	}
}
