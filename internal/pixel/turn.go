package pixel

import "foxing/page"

// The EXIF orientations that turn an image clockwise without mirroring it.
const (
	QuarterTurn      = 6
	HalfTurn         = 3
	ThreeQuarterTurn = 8
)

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
