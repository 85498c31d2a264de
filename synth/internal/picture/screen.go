// Package picture prints grey pictures in black ink, as halftones or engravings, and draws simple
// ones for runs that have none of the user's. It works in whole numbers, for the same page on any processor.
package picture

import (
	"foxing/internal/pixel"
	"foxing/page"
)

// Screen is how tones are broken into ink and paper.
type Screen struct {
	Engraved bool // lines that swell with the tone; otherwise dots
	Pitch    int  // between dots or lines, in sixteenths of a pixel
}

// Press keeps its buffers between pictures, and serves one goroutine.
type Press struct {
	tones, canvas page.Image
	resizer       pixel.Resizer
}

// Print fills a box, which lies on the image, with the middle of a grey picture.
func (p *Press) Print(on page.Image, box page.Box, picture page.Image, screen Screen) {
	width, height := int(box.X1-box.X0), int(box.Y1-box.Y0)
	across, down := max(min(picture.Width, picture.Height*width/height), 1), max(min(picture.Height, picture.Width*height/width), 1)
	left, top := (picture.Width-across)/2, (picture.Height-down)/3 // faces are above the middle
	p.tones.Reshape(width, height, 1)
	p.resizer.Resize(p.tones, picture, page.Box{X0: int32(left), Y0: int32(top), X1: int32(left + across), Y1: int32(top + down)})

	step := 16 << 16 / screen.Pitch // of a wave, for each pixel
	hardness := max(screen.Pitch/32, 2)
	for y := range height {
		row := on.Row(int(box.Y0) + y)[box.X0:box.X1]
		for x, level := range p.tones.Row(y) {
			tone, slant := int(level), step*181>>8 // the diagonal is longer by the root of 2
			var light int
			if screen.Engraved {
				// The graver follows the form, and crosses its lines in the shadows.
				light = min(tone+tone/8-wave(y*step+tone<<8+wave(x*step/24)<<7), 2*tone+96-wave((x+y)*slant))
			} else {
				light = tone - (wave((x+y)*slant)+wave((x-y)*slant))/2
			}
			row[x] = uint8(min(max(128+light*hardness, 0), page.White))
		}
	}
}

// wave runs from 0 up to 255 and back in 65536 steps.
func wave(at int) int {
	phase := at >> 7 & 511
	return min(phase, 511-phase)
}
