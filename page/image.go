package page

import "image"

// Side is the width and height of the pages that PHD reads.
const Side = 368

// White is the level of bare paper; ink is darker.
const White = 255

// Image holds 8-bit pixels row by row with no padding: one grey channel, or red, green and blue.
type Image struct {
	Pix                     []uint8
	Width, Height, Channels int
}

// NewImage returns a white image.
func NewImage(width, height, channels int) Image {
	var im Image
	im.Reshape(width, height, channels)
	im.Fill(White)
	return im
}

// Reshape changes the size and keeps the buffer where it is large enough. The pixels are undefined.
func (im *Image) Reshape(width, height, channels int) {
	n := width * height * channels
	if cap(im.Pix) < n {
		im.Pix = allocate(n)
	}
	im.Pix, im.Width, im.Height, im.Channels = im.Pix[:n], width, height, channels
}

// Fill sets every channel of every pixel to level.
func (im Image) Fill(level uint8) {
	if len(im.Pix) == 0 {
		return
	}
	im.Pix[0] = level
	const cached = 16 << 10 // what is copied from stays in the nearest cache
	for done := 1; done < len(im.Pix); {
		done += copy(im.Pix[done:], im.Pix[:min(done, cached)])
	}
}

// Row returns the pixels of row y, sharing the image's buffer.
func (im Image) Row(y int) []uint8 {
	stride := im.Width * im.Channels
	return im.Pix[y*stride : (y+1)*stride]
}

// Bounds returns the box that covers the whole image.
func (im Image) Bounds() Box {
	return Box{X1: int32(im.Width), Y1: int32(im.Height)}
}

// Std returns the image as the standard library's type. A grey image shares its pixels.
func (im Image) Std() image.Image {
	bounds := image.Rect(0, 0, im.Width, im.Height)
	if im.Channels == 1 {
		return &image.Gray{Pix: im.Pix, Stride: im.Width, Rect: bounds}
	}
	out := image.NewRGBA(bounds)
	for i := range im.Width * im.Height {
		copy(out.Pix[4*i:], im.Pix[3*i:3*i+3])
		out.Pix[4*i+3] = 255
	}
	return out
}
