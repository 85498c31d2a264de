package vips

import (
	"encoding/binary"

	"foxing/page"
)

// flatten packs pixels in place to one or three channels, laying any transparency over white.
func flatten(pixels []uint8, bands int, alpha bool) []uint8 {
	channels := 1
	if bands >= 3 {
		channels = 3
	}
	if bands == channels {
		return pixels
	}
	in, out := 0, 0
	for ; bands == 4 && in < len(pixels) && pixels[in+3] == 255; in, out = in+4, out+3 { // as all of a PDF's are
		*(*[4]uint8)(pixels[out:]) = [4]uint8(pixels[in:])
	}
	for ; in < len(pixels); in += bands {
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
	const twoPixels = 0x00ffff00ffff // the bytes that must equal the next
	for ; len(rgb) >= 8; rgb = rgb[6:] {
		if word := binary.LittleEndian.Uint64(rgb); (word^word>>8)&twoPixels != 0 {
			return false
		}
	}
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
