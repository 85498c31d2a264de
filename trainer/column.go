package trainer

import (
	"fmt"

	"foxing/internal/pixel"
	"foxing/page"
)

// maxColumnRows bounds a scan once it is scaled to a model's width: some 800 windows.
const maxColumnRows = 100_000

// column is a scan scaled to a model's width, as PHD treats paragraphs and adverts.
type column struct{ page.Image }

func newColumn(name string, scan page.Image, side int) (column, error) {
	if scan.Width == side {
		return column{scan}, nil
	}
	height := max((scan.Height*side+scan.Width/2)/scan.Width, 1)
	if height > maxColumnRows {
		return column{}, fmt.Errorf("%s is too tall and narrow: at a width of %d it has over %d rows", name, side, maxColumnRows)
	}
	var c column
	c.Reshape(side, height, scan.Channels)
	new(pixel.Resizer).Resize(c.Image, scan, scan.Bounds())
	return c, nil
}

// square returns the window that starts at a row, or as near as the column allows, and that row.
// A short column is padded with white.
func (c column) square(top int) (page.Image, int) {
	top = max(min(top, c.Height-c.Width), 0)
	im := page.NewImage(c.Width, c.Width, c.Channels)
	copy(im.Pix, c.Pix[top*c.Width*c.Channels:])
	return im, top
}
