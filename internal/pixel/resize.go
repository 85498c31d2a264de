package pixel

import (
	"math"
	"slices"

	"foxing/page"
)

const (
	lobes = 3 // of the Lanczos window, as in Pillow
	// weightBits leaves room in an int16 for weights above 1, which the negative lobes cause.
	weightBits = 14
	// rowLanes and tapLanes are how many bytes the two passes take at a time; outputLanes is how
	// many the pass along a row gives.
	rowLanes, tapLanes, outputLanes = 32, 16, 4
)

// Resizer scales images up or down with a Lanczos filter. The zero value is ready. It keeps its
// buffers between calls, so each goroutine needs its own.
type Resizer struct {
	row, out     []uint8
	starts       []int32
	across, down []int16
	exact        []float64
}

// Resize fills dst with the part of src inside from. Both have the same number of channels.
func (r *Resizer) Resize(dst, src page.Image, from page.Box) {
	if dst.Channels != src.Channels || from.Intersect(src.Bounds()) != from || from.Empty() {
		panic("pixel: Resize needs the same channels and a box inside the source")
	}
	channels, stride := src.Channels, src.Width*src.Channels
	width, height := int(from.X1-from.X0), int(from.Y1-from.Y0)
	taps := r.planRow(dst.Width, width, channels)
	r.row = slices.Grow(r.row[:0], width*channels+taps)[:width*channels+taps]
	r.out = slices.Grow(r.out[:0], len(r.starts))[:len(r.starts)]
	for y := range dst.Height {
		var first int
		first, r.down = r.weights(r.down[:0], y, dst.Height, height)
		blendRows(r.row[:width*channels], src.Pix[(int(from.Y0)+first)*stride+int(from.X0)*channels:], stride, r.down)
		blendTaps(r.out, r.row, r.starts, r.across, taps)
		copy(dst.Row(y), r.out)
	}
}

// planRow lays out the same number of weights for every byte of an output row, and returns that
// number. The weights of the other channels are zero.
func (r *Resizer) planRow(to, from, channels int) (taps int) {
	reach := int(math.Ceil(2 * lobes * max(float64(from)/float64(to), 1)))
	taps = roundUp((min(reach+1, from)-1)*channels+1, tapLanes)
	outputs := roundUp(to*channels, outputLanes)
	r.starts = append(r.starts[:0], make([]int32, outputs)...)
	r.across = append(r.across[:0], make([]int16, outputs*taps)...)
	for x := range to {
		var first int
		first, r.down = r.weights(r.down[:0], x, to, from)
		for channel := range channels {
			at := x*channels + channel
			r.starts[at] = int32(first*channels + channel)
			for i, weight := range r.down {
				r.across[at*taps+i*channels] = weight
			}
		}
	}
	return taps
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// lanczosSteps is how finely the window is tabulated: a sine per tap would cost more than the blending.
const lanczosSteps = 1024

var lanczos = func() (table [lobes*lanczosSteps + 1]float64) {
	table[0] = 1
	for i := 1; i < lobes*lanczosSteps; i++ {
		x := math.Pi * float64(i) / lanczosSteps
		table[i] = lobes * math.Sin(x) * math.Sin(x/lobes) / (x * x)
	}
	return table
}()

// weights appends those of the inputs that make output i of to, and returns the first such input.
// They sum to exactly one, so a flat area keeps its level. The conversions of products stop arm64
// from fusing operations, which would round differently.
func (r *Resizer) weights(weights []int16, i, to, from int) (int, []int16) {
	scale := float64(from) / float64(to)
	spread, centre := max(scale, 1), float64((float64(i)+0.5)*scale)
	first, end := max(int(centre-float64(lobes*spread)+0.5), 0), min(int(centre+float64(lobes*spread)+0.5), from)
	r.exact = r.exact[:0]
	sum, step := 0.0, lanczosSteps/spread
	for at := first; at < end; at++ {
		sum += lanczos[min(int(float64(math.Abs(float64(at)+0.5-centre)*step)+0.5), len(lanczos)-1)]
		r.exact = append(r.exact, sum)
	}
	given, unit := 0, (1<<weightBits)/sum
	for _, partial := range r.exact {
		due := int(float64(partial*unit)+1<<weightBits+0.5) - 1<<weightBits // the bias makes negative sums round like others
		weights, given = append(weights, int16(due-given)), due
	}
	return first, weights
}

func blended(sum int32) uint8 { return uint8(min(max((sum+1<<(weightBits-1))>>weightBits, 0), 255)) }

// blendRows sets dst to the weighted sum of successive rows of src.
func blendRows(dst, src []uint8, stride int, weights []int16) {
	if accelerated && len(dst) >= rowLanes {
		_ = src[(len(weights)-1)*stride+len(dst)-1]
		blendRowsAVX2(dst, src, stride, weights)
		return
	}
	for x := range dst {
		var sum int32
		for i, weight := range weights {
			sum += int32(weight) * int32(src[i*stride+x])
		}
		dst[x] = blended(sum)
	}
}

// blendTaps sets each byte of dst to the weighted sum of the taps bytes of src from its start on.
func blendTaps(dst, src []uint8, starts []int32, weights []int16, taps int) {
	if accelerated {
		blendTapsAVX2(dst, src, starts, weights, taps)
		return
	}
	for x, start := range starts {
		var sum int32
		for i, weight := range weights[x*taps:][:taps] {
			sum += int32(weight) * int32(src[int(start)+i])
		}
		dst[x] = blended(sum)
	}
}
