package verso

import (
	"foxing/degrade"
	"foxing/internal/chance"
	"foxing/internal/pixel"
	"foxing/internal/quantile"
	"foxing/page"
)

// Of returns backs for one scan, made of its own print with the upper and lower parts exchanged. So the
// back is in the scan's own type, and lies behind its text, as the two sides of a leaf do.
func Of(front page.Image) degrade.Verso {
	return func(_, _ int, _ float64, seed uint64) page.Image {
		ink := inkOf(front)
		back, block := page.NewImage(front.Width, front.Height, 1), printed(ink)
		if block.Empty() {
			return page.Image{}
		}
		back.Fill(page.White)
		top, height := int(block.Y0), int(block.Y1-block.Y0)
		turn := chance.Between(chance.Stream(seed, 0, "verso"), height/4, height*3/4)
		for y := range height { // the back is seen in a mirror, so its margins are exchanged
			copy(back.Row(top + y)[front.Width-int(block.X1):], ink.Row(top + (y+turn)%height)[block.X0:block.X1])
		}
		return back
	}
}

// inkOf returns a scan as black ink on white, without its paper and stains.
func inkOf(scan page.Image) page.Image {
	grey := page.NewImage(scan.Width, scan.Height, 1)
	if scan.Channels == 1 {
		copy(grey.Pix, scan.Pix)
	} else {
		pixel.Luma(grey.Pix, scan.Pix)
	}
	const step, leastContrast = 7, 40
	var counts [256]int
	for i := 0; i < len(grey.Pix); i += step {
		counts[grey.Pix[i]]++
	}
	paper := quantile.Bin(counts[:], 0.7)
	contrast := max(paper-quantile.Bin(counts[:], 0.02), leastContrast)
	pixel.Ramp(grey.Pix, grey.Pix, uint8(max(paper-contrast/4, 0)), page.White, 2*page.White/float64(contrast))
	return grey
}

// printed returns the bounds of the rows and columns that cross many strokes, which a margin or a black border does not.
func printed(ink page.Image) page.Box {
	across, down := make([]int, ink.Height), make([]int, ink.Width)
	for y := 1; y < ink.Height; y++ {
		above, row := ink.Row(y-1), ink.Row(y)
		for x := 1; x < ink.Width; x++ {
			across[y] += int(row[x]^row[x-1]) >> 7
			down[x] += int(row[x]^above[x]) >> 7
		}
	}
	y0, y1 := busy(across)
	x0, x1 := busy(down)
	return page.Box{X0: x0, Y0: y0, X1: x1, Y1: y1}
}

// busy returns the range of the counts that reach half of their mean.
func busy(counts []int) (first, end int32) {
	total := 0
	for _, count := range counts {
		total += count
	}
	for i, count := range counts {
		if 2*count*len(counts) > total {
			if end == 0 {
				first = int32(i)
			}
			end = int32(i + 1)
		}
	}
	return first, end
}
