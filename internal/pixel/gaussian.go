package pixel

import (
	"math"
	"slices"
)

// Gaussian blurs planes by any amount. The zero value is ready, and keeps its buffers.
type Gaussian struct {
	weights     []uint8 // out of Whole; none where the blur is too slight to show
	exact       []float64
	lines, edge []uint8
}

// Reset sets the standard deviation, in pixels.
func (g *Gaussian) Reset(deviation float64) {
	const deviations = 2.5 // the tails beyond hold about 1%
	deviation = max(deviation, 0.01)
	reach, sum := max(1, int(float64(deviations*deviation)+0.5)), 0.0
	g.exact, g.weights = g.exact[:0], g.weights[:0]
	for i := -reach; i <= reach; i++ {
		// The last bit of math.Exp depends on the machine; single precision drops it.
		sum += float64(float32(math.Exp(-float64(i*i) / (2 * deviation * deviation))))
		g.exact = append(g.exact, sum)
	}
	given := 0
	for _, partial := range g.exact {
		due := int(math.Round(partial / sum * Whole))
		if due-given == Whole {
			g.weights = g.weights[:0]
			return
		}
		g.weights, given = append(g.weights, uint8(due-given)), due
	}
}

// Reach returns how many rows above and below a row go into it.
func (g *Gaussian) Reach() int { return len(g.weights) / 2 }

// Rows fills dst with rows of the blurred plane, from row y down. Its edges are repeated outwards.
func (g *Gaussian) Rows(dst, plane []uint8, width, y int) {
	reach, rows := g.Reach(), len(dst)/width
	if reach == 0 {
		copy(dst, plane[y*width:])
		return
	}
	from := plane[max(y-reach, 0)*width:]
	if y < reach || (y+rows+reach)*width > len(plane) {
		g.edge = resized(g.edge, (rows+2*reach)*width)
		from = g.edge
		for i := range rows + 2*reach {
			copy(from[i*width:][:width], plane[min(max(y-reach+i, 0)*width, len(plane)-width):])
		}
	}
	padded := width + 2*reach
	g.lines = resized(g.lines, rows*padded)
	g.blend(g.lines[reach:], from, width, rows, padded, width, width)
	for line := range slices.Chunk(g.lines, padded) {
		for i := range reach {
			line[i], line[reach+width+i] = line[reach], line[reach+width-1]
		}
	}
	g.blend(dst, g.lines, width, rows, width, padded, 1)
}

// blend sets some rows of dst to weighted sums of pixels that lie a stride apart in src.
func (g *Gaussian) blend(dst, src []uint8, width, rows, dstStep, srcStep, stride int) {
	if accelerated && width >= Chunk {
		_, _ = dst[(rows-1)*dstStep+width-1], src[(rows-1)*srcStep+(len(g.weights)-1)*stride+width-1]
		softenAVX2(dst, src, width, rows, dstStep, srcStep, stride, g.weights)
		return
	}
	for y := range rows {
		for x := range width {
			sum := Whole / 2
			for i, weight := range g.weights {
				sum += int(weight) * int(src[y*srcStep+i*stride+x])
			}
			dst[y*dstStep+x] = uint8(sum / Whole)
		}
	}
}
