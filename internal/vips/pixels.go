package vips

import "foxing/page"

// flatten packs pixels in place to one or three channels, laying any transparency over white.
func flatten(pixels []uint8, bands int, alpha bool) []uint8 {
	channels := 1
	if bands >= 3 {
		channels = 3
	}
	if bands == channels {
		return pixels
	}
	out := 0
	for in := 0; in < len(pixels); in += bands {
		opacity := uint32(255)
		if alpha {
			opacity = uint32(pixels[in+channels])
		}
		for _, level := range pixels[in : in+channels] {
			pixels[out] = uint8(255 - (uint32(255-level)*opacity+127)/255)
			out++
		}
	}
	return pixels[:out]
}

// store puts pixels into the image from the given pixel on. The image stays grey until the first
// colour arrives, since most PDFs and many RGB scans have none.
func store(into *page.Image, at int, pixels []uint8, channels int, grey bool) {
	if channels == 3 && into.Channels == 1 {
		if grey || isGrey(pixels) {
			luma(into.Pix[at:], pixels)
			return
		}
		done := into.Pix[:at]
		into.Reshape(into.Width, into.Height, 3)
		for i := at - 1; i >= 0; i-- { // backwards, as the buffer may be the same
			level := done[i]
			into.Pix[3*i], into.Pix[3*i+1], into.Pix[3*i+2] = level, level, level
		}
	}
	copy(into.Pix[at*channels:], pixels)
}

func isGrey(rgb []uint8) bool {
	for ; len(rgb) >= 3; rgb = rgb[3:] {
		if rgb[0] != rgb[1] || rgb[1] != rgb[2] {
			return false
		}
	}
	return true
}

// luma weighs the channels as ITU-R 601 does, in 256ths.
func luma(grey, rgb []uint8) {
	for i := 0; len(rgb) >= 3; i, rgb = i+1, rgb[3:] {
		grey[i] = uint8((77*uint32(rgb[0]) + 150*uint32(rgb[1]) + 29*uint32(rgb[2]) + 128) >> 8)
	}
}

// setUpright undoes an EXIF or TIFF orientation, from 1 to 8.
func setUpright(im *page.Image, orientation int) {
	if orientation < 2 || orientation > 8 {
		return
	}
	*im = Turned(*im, orientation)
}

// Turned returns a copy of an image as an EXIF orientation from 1 to 8 says to show it.
func Turned(im page.Image, orientation int) page.Image {
	// Where the upright image starts in the stored one, and the steps to its right and down.
	right, bottom := im.Width-1, (im.Height-1)*im.Width
	walk := [...]struct{ start, across, down int }{
		{0, 1, im.Width}, {right, -1, im.Width}, {right + bottom, -1, -im.Width}, {bottom, 1, -im.Width},
		{0, im.Width, 1}, {bottom, -im.Width, 1}, {right + bottom, -im.Width, -1}, {right, im.Width, -1},
	}[orientation-1]
	var out page.Image
	if orientation <= 4 {
		out.Reshape(im.Width, im.Height, im.Channels)
	} else {
		out.Reshape(im.Height, im.Width, im.Channels)
	}
	n := im.Channels
	for y := range out.Height {
		row, from := out.Row(y), (walk.start+y*walk.down)*n
		for x := 0; x < len(row); x, from = x+n, from+walk.across*n {
			for channel := range n {
				row[x+channel] = im.Pix[from+channel]
			}
		}
	}
	return out
}
