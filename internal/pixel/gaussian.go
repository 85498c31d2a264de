package pixel

import "math"

// Gaussian blurs planes by any amount. The zero value is ready, and keeps its buffers.
type Gaussian struct {
	weights, folded []int16
	exact           []float64
	line            []uint8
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
		due := int(math.Round(partial / sum * (1 << weightBits)))
		g.weights, given = append(g.weights, int16(due-given)), due
	}
}

// Row writes row y of the blurred plane, whose width is that of dst. Its edges are repeated outwards.
func (g *Gaussian) Row(dst, plane []uint8, y int) {
	width, reach := len(dst), len(g.weights)/2
	top, bottom, down := max(y-reach, 0), min(y+reach, len(plane)/width-1), g.weights
	if bottom-top < 2*reach {
		g.folded = resized(g.folded, bottom-top+1)
		down = g.folded
		clear(down)
		for i, weight := range g.weights {
			down[min(max(y-reach+i, top), bottom)-top] += weight
		}
	}
	g.line = resized(g.line, width+2*reach)
	blendRows(g.line[reach:][:width], plane[top*width:], width, down)
	for i := range reach {
		g.line[i], g.line[reach+width+i] = g.line[reach], g.line[reach+width-1]
	}
	blendRows(dst, g.line, 1, g.weights)
}
