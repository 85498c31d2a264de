package fit

import (
	"slices"

	"foxing/internal/pixel"
	"foxing/internal/quantile"
	"foxing/layout"
	"foxing/page"
	"foxing/scan"
)

// A window is a piece of real print, at the scale of the recipe's pages.
type window struct {
	page.Image
	source string
	look   look
}

const mostWindows = 144 // of all pages

// windowSize is large enough for some words of some lines, and otherwise small, since thousands are made.
func windowSize(xHeight float64) (width, height int) {
	return max(448, int(14*xHeight)), max(256, int(9*xHeight))
}

// cutWindows cuts as many windows from each of so many pages, some of them twice, so that all pages weigh the same.
func (s *surveyor) cutWindows(p *scan.Page, l *layout.Layout, blocks []block, pages int) (windows []window) {
	count := min(max(mostWindows/pages, 2), 16)
	var images []page.Image
	if s.Shape == Crop {
		for crop := range s.crops.Crops(p.Image, l, page.Side/2) {
			images = append(images, part(crop.Image, crop.Bounds()))
		}
	} else {
		for _, box := range evenly(boxesIn(blocks, p.Image.Bounds()), count) {
			images = append(images, part(p.Image, box))
		}
	}
	for i := range min(len(images), 1) * count {
		im := images[(2*i+1)*len(images)/(2*count)]
		look := lookOf(pixel.Grey(im))
		look.yellowing = yellowing(im)
		windows = append(windows, window{im, p.Scan.Name, look})
	}
	return windows
}

// distinct leaves out the repeats.
func distinct(windows []window) []window {
	return slices.CompactFunc(slices.Clone(windows), func(a, b window) bool { return &a.Pix[0] == &b.Pix[0] })
}

// boxesIn tiles the blocks with windows.
func boxesIn(blocks []block, bounds page.Box) (boxes []page.Box) {
	width, height := windowSize(usualXHeight(blocks))
	for _, b := range blocks {
		var lefts []int32
		for _, line := range b.Lines {
			lefts = append(lefts, line.Box().X0)
		}
		left := quantile.Median(lefts)
		room := page.Box{X0: left, Y0: b.Lines[0].Box().Y0, X1: left + int32(b.width), Y1: b.Lines[len(b.Lines)-1].Box().Y1}.Intersect(bounds)
		w, h := min(int32(width), room.X1-room.X0), min(int32(height), room.Y1-room.Y0)
		if min(w, h) < page.PatchSide {
			continue
		}
		for y := room.Y0; y+h <= room.Y1; y += h {
			x := room.X0 + (room.X1-room.X0-w)*int32(len(boxes)%3)/2
			boxes = append(boxes, page.Box{X0: x, Y0: y, X1: x + w, Y1: y + h})
		}
	}
	return boxes
}

// part copies a box that lies within an image.
func part(im page.Image, box page.Box) page.Image {
	cut := page.NewImage(int(box.X1-box.X0), int(box.Y1-box.Y0), im.Channels)
	for y := range cut.Height {
		copy(cut.Row(y), im.Row(int(box.Y0) + y)[int(box.X0)*im.Channels:])
	}
	return cut
}

// yellowing returns the share of the blue that the paper loses beyond what it loses of the red.
func yellowing(im page.Image) float64 {
	if im.Channels == 1 {
		return 0
	}
	var red, blue [256]int
	for rgb := range slices.Chunk(im.Pix, 3) {
		red[rgb[0]]++
		blue[rgb[2]]++
	}
	return min(max(1-float64(quantile.Bin(blue[:], paperShare))/float64(max(quantile.Bin(red[:], paperShare), 1)), 0), 0.6)
}
