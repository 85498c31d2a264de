package pixel

import "math"

// Gaussian blurs planes by any amount. The zero value is ready, and keeps its buffers.
type Gaussian struct {
	weights    []uint8 // out of Whole; none where the blur is too slight to show
	exact      []float64
	line, rows []uint8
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

// Row writes row y of the blurred plane, whose width is that of dst. Its edges are repeated outwards.
func (g *Gaussian) Row(dst, plane []uint8, y int) {
	width, reach := len(dst), g.Reach()
	if reach == 0 {
		copy(dst, plane[y*width:])
		return
	}
	rows := plane[max(y-reach, 0)*width:]
	if y < reach || (y+reach+1)*width > len(plane) {
		g.rows = resized(g.rows, len(g.weights)*width)
		rows = g.rows
		for i := range g.weights {
			copy(rows[i*width:][:width], plane[min(max(y-reach+i, 0)*width, len(plane)-width):])
		}
	}
	g.line = resized(g.line, width+2*reach)
	soften(g.line[reach:][:width], rows, width, g.weights)
	for i := range reach {
		g.line[i], g.line[reach+width+i] = g.line[reach], g.line[reach+width-1]
	}
	soften(dst, g.line, 1, g.weights)
}

// soften sets dst to the weighted sum of successive rows of src. There are three or more, and an odd number.
func soften(dst, src []uint8, stride int, weights []uint8) {
	if accelerated && len(dst) >= Chunk {
		_ = src[(len(weights)-1)*stride+len(dst)-1]
		softenAVX2(dst, src, stride, weights)
		return
	}
	for x := range dst {
		sum := Whole / 2
		for i, weight := range weights {
			sum += int(weight) * int(src[i*stride+x])
		}
		dst[x] = uint8(sum / Whole)
	}
}
