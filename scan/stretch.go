package scan

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"math"
	"slices"

	"foxing/layout"
	"foxing/page"
)

// Unstretch moves a layout from the page's Image to the pixels that its file stores, which is what a
// layout file must refer to. They differ only if those are not square.
func (p *Page) Unstretch(l *layout.Layout) {
	if p.size.Square != p.size.Stored {
		resize(l, p.size.Stored)
	}
}

// UnstretchBox is [Page.Unstretch] for a box.
func (p *Page) UnstretchBox(box page.Box) page.Box {
	across := func(x int32) int32 { return int32(int(x) * p.size.Stored.X / p.size.Square.X) }
	down := func(y int32) int32 { return int32(int(y) * p.size.Stored.Y / p.size.Square.Y) }
	return page.Box{X0: across(box.X0), Y0: down(box.Y0), X1: across(box.X1), Y1: down(box.Y1)}
}

func resize(l *layout.Layout, to image.Point) {
	across, down := float32(to.X)/l.Width, float32(to.Y)/l.Height
	l.Move(func(p page.Point) page.Point { return page.Point{X: p.X * across, Y: p.Y * down} })
	sin, cos := math.Sincos(float64(l.Skew) * math.Pi / 180)
	l.Skew = float32(math.Atan2(sin*float64(down), cos*float64(across)) * 180 / math.Pi)
	l.Width, l.Height = float32(to.X), float32(to.Y)
}

// aspect is the width and the height of a pixel, in any one unit.
type aspect struct{ width, height int }

// stateIn adds a pHYs chunk after the header of a PNG whose pixels are not square.
func (a aspect) stateIn(png []byte) []byte {
	if a.width == a.height {
		return png
	}
	const afterHeader, perMetre, metres = 33, 8000, 1 // 8,000 a metre is a fax's 204 dpi
	chunk := []byte("\x00\x00\x00\x09pHYs")
	chunk = binary.BigEndian.AppendUint32(chunk, perMetre)
	chunk = binary.BigEndian.AppendUint32(chunk, uint32(perMetre*a.width/a.height))
	chunk = append(chunk, metres)
	return slices.Insert(png, afterHeader, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))...)
}
