package model

import (
	"math"
	"math/rand/v2"

	"foxing/page"
)

// newPositions declares MAE's table of sines and cosines: a row of zeros for CLS, then for each
// patch the sines and cosines of its column and those of its row.
func newPositions(l *Layout, name string, role Role, grid page.Grid, width int) *Tensor {
	quarter := width / 4
	start := func(values []float32, _ *rand.Rand) {
		clear(values[:width])
		for patch := range grid.Patches() {
			row := values[(1+patch)*width:]
			for half, place := range []int{patch % grid.Columns, patch / grid.Columns} {
				for j := range quarter {
					sin, cos := math.Sincos(float64(place) * math.Pow(10000, -float64(j)/float64(quarter)))
					row[2*half*quarter+j], row[(2*half+1)*quarter+j] = float32(sin), float32(cos)
				}
			}
		}
	}
	t := l.add(name, role, start, 1, 1+grid.Patches(), width)
	t.refit = func(values []float32, shape []int) []float32 { return regrid(values, shape, grid, width) }
	return t
}

// regrid fits a position table that was made for another square grid to this one, as
// torch.nn.functional.interpolate does in its bicubic mode. It returns nil for anything else.
func regrid(values []float32, shape []int, grid page.Grid, width int) []float32 {
	if len(shape) != 3 || shape[0] != 1 || shape[1] < 2 || shape[2] != width {
		return nil
	}
	side := int(math.Sqrt(float64(shape[1] - 1)))
	if 1+side*side != shape[1] {
		return nil
	}
	fitted := make([]float32, (1+grid.Patches())*width)
	copy(fitted, values[:width]) // CLS
	for patch := range grid.Patches() {
		to := fitted[(1+patch)*width:][:width]
		for _, y := range cubicTaps(patch/grid.Columns, grid.Rows, side) {
			for _, x := range cubicTaps(patch%grid.Columns, grid.Columns, side) {
				for i, value := range values[(1+y.place*side+x.place)*width:][:width] {
					to[i] += float32(x.weight*y.weight) * value
				}
			}
		}
	}
	return fitted
}

type tap struct {
	place  int
	weight float64
}

// cubicTaps returns the four of the old places that make up one of the new.
func cubicTaps(place, newCount, oldCount int) (taps [4]tap) {
	const a = -0.75 // PyTorch's sharpness for Keys' kernel
	centre := (float64(place)+0.5)*float64(oldCount)/float64(newCount) - 0.5
	for i := range taps {
		old := int(math.Floor(centre)) - 1 + i
		d := math.Abs(centre - float64(old))
		weight := ((a+2)*d-(a+3))*d*d + 1
		if d > 1 {
			weight = a * (((d-5)*d+8)*d - 4)
		}
		taps[i] = tap{min(max(old, 0), oldCount-1), weight}
	}
	return taps
}
