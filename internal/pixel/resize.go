package pixel

import (
	"math"

	"foxing/page"
)

const (
	lobes = 3 // of the Lanczos window, as in Pillow
	// weightBits leaves room in an int16 for weights above 1, which the negative lobes cause.
	weightBits = 14
	// rowLanes is the most bytes that are blended at once, and so how many rows make a band.
	rowLanes = 64
)

// Resizer scales images up or down with a Lanczos filter. The zero value is ready. It keeps its
// buffers between calls, so each goroutine needs its own.
type Resizer struct {
	across, down  filter
	rows, columns []uint8
}

// Resize fills dst with the part of src inside from. Both have the same number of channels.
//
// Blending whole rows is several times as fast as blending along one, so each band of rows is
// turned on its side for the second pass.
func (r *Resizer) Resize(dst, src page.Image, from page.Box) {
	if dst.Channels != src.Channels || from.Intersect(src.Bounds()) != from || from.Empty() {
		panic("pixel: Resize needs the same channels and a box inside the source")
	}
	channels, stride := src.Channels, src.Width*src.Channels
	width := int(from.X1 - from.X0)
	r.across.plan(dst.Width, width)
	r.down.plan(dst.Height, int(from.Y1-from.Y0))
	wide, narrow, column := roundUp(width*channels, tileColumns), roundUp(dst.Width*channels, tileRows), rowLanes*channels
	r.rows, r.columns = resized(r.rows, max(wide, narrow)*rowLanes), resized(r.columns, max(wide, narrow)*rowLanes)
	corner := src.Pix[int(from.Y0)*stride+int(from.X0)*channels:]
	for top := 0; top < dst.Height; top += rowLanes {
		band := r.down.taps[top:min(top+rowLanes, dst.Height)]
		blendRows(r.rows, width*channels, wide, corner, stride, band, r.down.weights)
		Transpose(r.columns, r.rows, wide, rowLanes)
		blendRows(r.rows, column, column, r.columns, column, r.across.taps, r.across.weights)
		Transpose(r.columns, r.rows, rowLanes, narrow)
		for y := range band {
			copy(dst.Row(top+y), r.columns[y*narrow:])
		}
	}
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

// filterPhases is how finely an output is placed among the inputs. Outputs at one phase share weights.
const filterPhases = 128

// filter says which inputs make each output, along one axis.
type filter struct {
	taps    []taps
	weights []int16
	exact   []float64
}

// taps are a filter's weights from one index up to another, and the input that the first is for.
// It is an alias for the same reason as [Mark].
type taps = struct{ first, from, to int }

func (f *filter) plan(to, from int) {
	f.taps, f.weights = f.taps[:0], f.weights[:0]
	scale := float64(from) / float64(to)
	spread := max(scale, 1)
	reach := float64(lobes * spread)
	var shared [filterPhases]taps // with first counted from the input that holds the centre
	for i := range to {
		steps := ((2*i+1)*from*filterPhases + to) / (2 * to)
		centre, input := float64(steps)/filterPhases, steps/filterPhases
		t := shared[steps%filterPhases]
		if t.first += input; t.to == 0 || t.first < 0 || t.first+t.to-t.from > from {
			first, end := int(math.Floor(centre-reach+0.5)), int(centre+reach+0.5)
			t = f.add(centre, spread, max(first, 0), min(end, from))
			if first >= 0 && end <= from {
				shared[steps%filterPhases] = taps{first - input, t.from, t.to}
			}
		}
		f.taps = append(f.taps, t)
	}
}

// add appends the weights of some inputs. They sum to exactly one, so a flat area keeps its level.
// The conversions of products stop arm64 from fusing operations, which would round differently.
func (f *filter) add(centre, spread float64, first, end int) taps {
	f.exact = f.exact[:0]
	sum, step := 0.0, lanczosSteps/spread
	for at := first; at < end; at++ {
		sum += lanczos[min(int(float64(math.Abs(float64(at)+0.5-centre)*step)+0.5), len(lanczos)-1)]
		f.exact = append(f.exact, sum)
	}
	given, unit := 0, (1<<weightBits)/sum
	for _, partial := range f.exact {
		due := int(float64(partial*unit)+1<<weightBits+0.5) - 1<<weightBits // the bias makes negative sums round like others
		f.weights, given = append(f.weights, int16(due-given)), due
	}
	return taps{first, len(f.weights) - len(f.exact), len(f.weights)}
}

func blended(sum int32) uint8 { return uint8(min(max((sum+1<<(weightBits-1))>>weightBits, 0), 255)) }

// blendRows makes a row of dst for each of the taps, as the weighted sum of successive rows of src.
func blendRows(dst []uint8, width, dstStride int, src []uint8, stride int, rows []taps, weights []int16) {
	if accelerated && width >= Chunk {
		last := rows[len(rows)-1] // reaches furthest
		_, _ = dst[(len(rows)-1)*dstStride+width-1], src[(last.first+last.to-last.from-1)*stride+width-1]
		blendRowsAVX2(dst, width, dstStride, src, stride, rows, weights)
		return
	}
	for y, t := range rows {
		for x := range width {
			var sum int32
			for i, weight := range weights[t.from:t.to] {
				sum += int32(weight) * int32(src[(t.first+i)*stride+x])
			}
			dst[y*dstStride+x] = blended(sum)
		}
	}
}
