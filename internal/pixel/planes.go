package pixel

import "foxing/page"

// Split copies RGB pixels into three planes.
func Split(red, green, blue, rgb []uint8) {
	green, blue, rgb = green[:len(red)], blue[:len(red)], rgb[:3*len(red)]
	n := bulk(len(red), Block)
	if n > 0 {
		splitAVX2(rgb, red[:n], green, blue)
	}
	for i := n; i < len(red); i++ {
		red[i], green[i], blue[i] = rgb[3*i], rgb[3*i+1], rgb[3*i+2]
	}
}

// Join undoes [Split].
func Join(rgb, red, green, blue []uint8) {
	green, blue, rgb = green[:len(red)], blue[:len(red)], rgb[:3*len(red)]
	n := bulk(len(red), Block)
	if n > 0 {
		joinAVX2(rgb, red[:n], green, blue)
	}
	for i := n; i < len(red); i++ {
		rgb[3*i], rgb[3*i+1], rgb[3*i+2] = red[i], green[i], blue[i]
	}
}

// bt601 holds the shares of red, green and blue in grey, by ITU-R BT.601.
var bt601 = []int16{4899, 9617, 1868}

// Luma writes the grey level of three planes that follow one another. Dst must not overlap them.
func Luma(dst, planes []uint8) {
	blendRows(dst, len(dst), 0, planes, len(dst), []taps{{to: len(bt601)}}, bt601)
}

// Grey returns an image's brightness. A grey image is returned as it is.
func Grey(im page.Image) page.Image {
	if im.Channels == 1 {
		return im
	}
	size := im.Width * im.Height
	planes := make([]uint8, 3*size)
	Split(planes[:size], planes[size:2*size], planes[2*size:], im.Pix)
	grey := page.Image{Pix: make([]uint8, size), Width: im.Width, Height: im.Height, Channels: 1}
	Luma(grey.Pix, planes)
	return grey
}
