package store

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"

	"foxing/internal/png"
	"foxing/page"
)

// maxJPEGPixels refuses, from its header, an image that would take gigabytes to decode.
const maxJPEGPixels = 500_000_000

// Image is an image as Parquet holds it, still encoded.
type Image struct {
	Bytes []byte
	Path  string // Foxing writes none
}

// Decode reads a PNG or JPEG into an image, reusing its buffer. The result is grey or RGB as the
// file is: a page without colour is stored grey even in an RGB dataset.
func (im Image) Decode(into *page.Image) error {
	switch {
	case bytes.HasPrefix(im.Bytes, []byte("\x89PNG")):
		return png.Decode(im.Bytes, into)
	case bytes.HasPrefix(im.Bytes, []byte("\xff\xd8")):
		return decodeJPEG(im.Bytes, into)
	case len(im.Bytes) == 0 && im.Path != "":
		return fmt.Errorf("the row holds only the path %s, not the image itself", im.Path)
	case len(im.Bytes) == 0:
		return errors.New("the row holds no image")
	}
	return errors.New("the image is neither PNG nor JPEG")
}

func decodeJPEG(data []byte, into *page.Image) error {
	if header, err := jpeg.DecodeConfig(bytes.NewReader(data)); err == nil && header.Width*header.Height > maxJPEGPixels {
		return fmt.Errorf("the image has %d×%d pixels, over the limit of %d million", header.Width, header.Height, maxJPEGPixels/1_000_000)
	}
	decoded, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return err
	}
	bounds := decoded.Bounds()
	if grey, ok := decoded.(*image.Gray); ok {
		into.Reshape(bounds.Dx(), bounds.Dy(), 1)
		for y := range into.Height {
			copy(into.Row(y), grey.Pix[y*grey.Stride:])
		}
		return nil
	}
	rgba := image.NewRGBA(bounds)
	draw.Draw(rgba, bounds, decoded, bounds.Min, draw.Src)
	into.Reshape(bounds.Dx(), bounds.Dy(), 3)
	for i := range into.Width * into.Height {
		copy(into.Pix[3*i:3*i+3], rgba.Pix[4*i:])
	}
	return nil
}
