package typecase

import (
	"image"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/vector"
)

func TestFillingTheContoursGivesTheInkAgain(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 50 {
		c := new(cell)
		for range 12 { // boxes that cut holes into one another, up to the cell's edge
			box := image.Rect(random.IntN(cellWidth+1), random.IntN(cellHeight+1), random.IntN(cellWidth+1), random.IntN(cellHeight+1))
			for y := box.Min.Y; y < box.Max.Y; y++ {
				for x := box.Min.X; x < box.Max.X; x++ {
					c.row(y)[x] ^= 255
				}
			}
		}
		pen := vector.NewRasterizer(cellWidth, cellHeight)
		for _, contour := range c.contours() {
			contour = thinned(contour)
			pen.MoveTo(float32(contour[0].x), float32(contour[0].y))
			for _, p := range contour {
				pen.LineTo(float32(p.x), float32(p.y))
			}
			pen.ClosePath()
		}
		filled := image.NewAlpha(wholeCell)
		pen.Draw(filled, wholeCell, image.Opaque, image.Point{})
		for i, ink := range c {
			const slack = 40 // a pixel by itself becomes a diamond of half its area
			if difference := int(filled.Pix[i]) - int(ink); max(difference, -difference) > solid+slack {
				t.Fatalf("trial %d: pixel %d has %d, not %d", trial, i, filled.Pix[i], ink)
			}
		}
	}
}
