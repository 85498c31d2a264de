// Package png writes and reads the PNG files of a dataset.
package png

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"

	"foxing/page"
)

// Encoder keeps buffers between images. The zero value is ready; it serves one goroutine.
type Encoder struct{}

// Encode appends the image, which must have at least one pixel, to dst as a PNG file.
func (e *Encoder) Encode(dst []byte, im page.Image) []byte {
	out := bytes.NewBuffer(dst)
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(out, im.Std())
	return out.Bytes()
}

// Decode reads a PNG file into an image of one or three channels, reusing its buffer.
func Decode(data []byte, into *page.Image) error {
	im, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if grey, ok := im.(*image.Gray); ok {
		into.Reshape(grey.Rect.Dx(), grey.Rect.Dy(), 1)
		copy(into.Pix, grey.Pix)
		return nil
	}
	rgba := image.NewRGBA(im.Bounds())
	draw.Draw(rgba, rgba.Rect, im, image.Point{}, draw.Src)
	into.Reshape(rgba.Rect.Dx(), rgba.Rect.Dy(), 3)
	for i := range into.Width * into.Height {
		copy(into.Pix[3*i:3*i+3], rgba.Pix[4*i:])
	}
	return nil
}
