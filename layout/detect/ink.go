package detect

import (
	"encoding/binary"
	"math"
	"math/bits"

	"foxing/internal/quantile"
	"foxing/page"
)

const (
	// workingPixels bounds the size at which a page is analysed. A broadsheet has about 200 dpi
	// at this size, where its smallest type is still 8 pixels high.
	workingPixels = 20e6
	// tilesAlong is how many tiles of even lighting lie along a page's longer side.
	tilesAlong = 40
	// dimmest is the share of the page's usual paper level below which a tile is not shaded paper
	// but a border or a picture.
	dimmest = 0.45
	// faintest is the lightest ink, as a share of the paper level. Show-through and stains are lighter.
	faintest = 0.82
	// palest is the same for a page that has no darker type.
	palest = 0.87
	// leastContrast, in levels, is the least by which type differs from its paper.
	leastContrast = 10
	// paleShare is how much of the usual type's contrast a paler passage has. Show-through has less.
	paleShare = 0.5
	// strokeShare is the quantile of a tile's levels that is the middle of its strokes.
	strokeShare = 0.04
	// strokeEdge is how far from that level to the paper's a pixel is still ink, at the least.
	strokeEdge = 0.45
	// paperShare is the quantile of a tile's levels that is paper: even dense type leaves a fifth bare.
	paperShare = 0.8
	// samplesAlong gives some 600 samples in a tile, which fix its quantile to a level or two.
	samplesAlong = 24
)

// reduce returns the page in grey, made smaller by a whole factor if it is large.
func (d *Detector) reduce(im page.Image) (page.Image, int) {
	factor := int(math.Ceil(math.Sqrt(float64(im.Width) * float64(im.Height) / workingPixels)))
	factor = min(factor, im.Width, im.Height)
	if factor <= 1 && im.Channels == 1 {
		return im, 1
	}
	d.grey.Reshape(im.Width/factor, im.Height/factor, 1)
	sums, step := make([]uint32, d.grey.Width), factor*im.Channels
	share := uint64(1<<32/(factor*factor) + 1)
	for y := range d.grey.Height {
		clear(sums)
		for i := range factor * factor {
			row := im.Row(y*factor + i/factor)[i%factor*im.Channels+im.Channels/2:] // of colour, the green
			for x := range sums {
				sums[x] += uint32(row[x*step])
			}
		}
		row := d.grey.Row(y)
		for x, sum := range sums {
			row[x] = uint8(uint64(sum) * share >> 32)
		}
	}
	return d.grey, factor
}

// run is a stretch of ink in one row. Lists of runs are sorted by y, then x.
type run struct{ y, x0, x1 int32 }

func (r run) box() box { return box{int(r.x0), int(r.y), int(r.x1), int(r.y) + 1} }

// threshold appends the ink of a page: what is darker than a share of the paper around it.
func (d *Detector) threshold(runs []run, grey page.Image) []run {
	tile := (max(grey.Width, grey.Height)/tilesAlong/8 + 1) * 8
	columns := (grey.Width + tile - 1) / tile
	limits := d.inkLimits(grey, tile, columns)
	along := make([]uint8, (grey.Width+7)/8) // the limit for each eight pixels of a row
	for y := range grey.Height {
		if y%tile == 0 {
			for i := range along {
				along[i] = limits[y/tile*columns+8*i/tile]
			}
		}
		row, start := grey.Row(y), -1
		var before uint64 // the top bit of its first byte says whether the last pixel was ink
		for i, limit := range along {
			var dark uint64
			if x := 8 * i; x+8 <= len(row) {
				dark = below(binary.LittleEndian.Uint64(row[x:x+8]), limit)
			} else {
				padded := [8]uint8{255, 255, 255, 255, 255, 255, 255, 255}
				copy(padded[:], row[x:])
				dark = below(binary.LittleEndian.Uint64(padded[:]), limit)
			}
			for edges := dark ^ (dark<<8 | before); edges != 0; edges &= edges - 1 {
				if at := 8*i + bits.TrailingZeros64(edges)/8; start < 0 {
					start = at
				} else {
					runs, start = append(runs, run{int32(y), int32(start), int32(at)}), -1
				}
			}
			before = dark >> 56
		}
		if start >= 0 {
			runs = append(runs, run{int32(y), int32(start), int32(len(row))})
		}
	}
	return runs
}

// below sets the top bit of each of eight bytes that is less than limit.
func below(levels uint64, limit uint8) uint64 {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	limits := uint64(limit) * ones
	lowBitsReach := (levels | tops) - limits&^tops
	return (^levels&limits | ^(levels^limits)&^lowBitsReach) & tops
}

type histogram [256]int32

// inkLimits returns for each tile the level below which a pixel is ink.
func (d *Detector) inkLimits(grey page.Image, tile, columns int) []uint8 {
	d.tiles = append(d.tiles[:0], make([]histogram, columns*((grey.Height+tile-1)/tile))...)
	tiles := d.tiles
	step := max(tile/samplesAlong, 1)
	for y := 0; y < grey.Height; y += step {
		row, x := grey.Row(y), 0
		for column := range columns {
			levels := &tiles[y/tile*columns+column]
			for end := min((column+1)*tile, len(row)); x < end; x += step {
				levels[row[x]]++
			}
		}
	}
	bare, grain := bareTiles(tiles)
	black := blackOf(tiles, bare)
	papers, inks := make([]int, len(tiles)), make([]int, len(tiles)) // above black
	var all, relative histogram
	for i := range tiles {
		papers[i], inks[i] = max(quantile.Bin(tiles[i][:], paperShare)-black, 0), max(quantile.Bin(tiles[i][:], strokeShare)-black, 0)
		all[papers[i]]++
		if bare[i] {
			inks[i] = papers[i]
		}
	}
	floor := max(int(dimmest*float64(quantile.Bin(all[:], paperShare))), 1)
	for i := range tiles {
		if papers[i] < floor || bare[i] {
			continue
		}
		for level, n := range tiles[i] {
			if n > 0 {
				relative[min(max(level-black, 0)*255/papers[i], 255)] += n
			}
		}
	}
	// A border or a picture that is blacker than the type would draw the limit down into the type.
	ink := usualInk(inks, papers, floor)
	share := max(min(relative.otsu()/255, faintest), ink+product(strokeEdge, 1-ink))
	limits := make([]uint8, len(tiles))
	for i, paper := range papers {
		limit := product(share, float64(paper))
		if depth := float64(paper - inks[i]); depth > paleShare*(1-ink)*float64(paper) { // type that is paler than the rest
			limit = max(limit, float64(inks[i])+product(strokeEdge, depth))
		}
		if bare[i] {
			limit = min(limit, float64(paper-grain))
		}
		limits[i] = uint8(max(black+min(int(math.Ceil(limit)), paper-leastContrast/2), 0))
		if paper < floor {
			limits[i] = uint8(black + floor) // solid, so that its grain is not taken for letters
		}
	}
	return limits
}

// blackOf returns the darkest level that a page has more than a trace of. All other levels count from
// it, so it does not matter how much contrast the scan has.
func blackOf(tiles []histogram, bare []bool) int {
	const trace = 0.001
	var all histogram
	for i := range tiles {
		if bare[i] {
			continue
		}
		for level, n := range &tiles[i] {
			all[level] += n
		}
	}
	return max(min(quantile.Bin(all[:], trace), quantile.Bin(all[:], paperShare)-2*leastContrast), 0)
}

// usualInk returns the level of the strokes in a usual tile of type, as a share of its paper's, or 0
// if no tile has any.
func usualInk(inks, papers []int, floor int) float64 {
	var shares []float64
	for i, paper := range papers {
		if share := float64(inks[i]) / float64(paper); paper >= floor && share < palest && paper-inks[i] >= leastContrast {
			shares = append(shares, share)
		}
	}
	return quantile.Median(shares)
}

// otsu returns the level halfway between the means of the two classes that differ most.
func (h *histogram) otsu() float64 {
	var count, sum, darkCount, darkSum, best float64
	for level, n := range h {
		count, sum = count+float64(n), sum+float64(level)*float64(n)
	}
	between := 128.0
	for level, n := range h {
		darkCount, darkSum = darkCount+float64(n), darkSum+float64(level)*float64(n)
		dark, light := darkSum/darkCount, (sum-darkSum)/(count-darkCount)
		if spread := darkCount * (count - darkCount) * (light - dark) * (light - dark); spread > best {
			best, between = spread, (dark+light)/2
		}
	}
	return between
}
