package pixel

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
)

// Field is a smooth grey image made a row at a time: a constant plus layers, each a lattice of
// cells under a cubic B-spline. The cells of noise are hashed from their place, so a texture never
// repeats and takes no memory. The zero value is ready, and keeps its buffers.
type Field struct {
	width  int
	layers []layer
	base   []int16 // in sixteenths of a level
	band   []uint8
}

type layer struct {
	across, down     axis
	gain             int                        // in units of 2^-11
	seed             uint64                     // of noise,
	shape            func(x, y float64) float64 // or else what the cells hold
	taps             []tapBlock
	cells            []uint8    // one row of them, signed
	rows             [4][]int16 // rows of cells enlarged sideways, by their number modulo 4
	held             [4]int
	sums             []int16 // of the base and the layers up to this one,
	row, rowsToAStep int     // at this row, which serves for a few
	pool             []int16 // that the rows lie in
	pooled           bool    // it holds all the rows that there will be
}

// An axis places pixels among cells, in units of 2^-16 cells.
type axis struct{ start, step int }

// newAxis takes the pixels to a cell. Fewer than one would not fit a tapBlock.
func newAxis(cell float64, phase uint16) axis {
	return axis{int(phase), max(1, int((1<<16)/max(cell, 1)))}
}

// taps returns the first of the four cells under a pixel, and their weights in units of 2^-15.
func (a axis) taps(pixel int) (first int, weights *[4]int16) {
	position := a.start + pixel*a.step
	return position >> 16, &bSpline[uint16(position)>>8]
}

// place returns where the middle of a cell is on the page.
func (a axis) place(cell int) float64 { return float64((cell-1)<<16-a.start)/float64(a.step) + 0.5 }

var bSpline = func() (table [256][4]int16) {
	const one, sum = 256, 1<<15 - 4 // so that rounding cannot overflow
	for t := range table {
		before, after := (one-t)*(one-t)*(one-t)/6>>9, t*t*t/6>>9
		left := (3*t*t*t - 6*t*t*one + 4*one*one*one) / 6 >> 9
		table[t] = [4]int16{int16(before), int16(left), int16(sum - before - left - after), int16(after)}
	}
	return table
}()

// Reset makes the field one level all over. That level may lie far outside 0 to 255, up to ±2047:
// rows are clamped only at the end.
func (f *Field) Reset(width int, level float64) {
	padded := roundUp(width, Block)
	f.width, f.layers = width, f.layers[:0]
	f.base = resized(f.base, padded)
	base := int16(fixed(level+0.5, 16))
	for i := range f.base {
		f.base[i] = base
	}
}

// noiseDeviation is that of random bytes, 73.9, after the spline has averaged them along both axes.
const noiseDeviation = 35.4

// AddNoise adds nearly normal noise with a standard deviation of up to 500 levels, and cells of the
// given size in pixels.
func (f *Field) AddNoise(seed uint64, cellWidth, cellHeight, deviation float64) {
	l := f.add(newAxis(cellWidth, uint16(seed)), newAxis(cellHeight, uint16(seed>>16)), deviation/noiseDeviation)
	l.seed, l.shape = seed, nil
}

// AddClouds is [Field.AddNoise] for a shading so gentle that a few neighbouring rows can share one
// value. That saves time only below any other layers.
func (f *Field) AddClouds(seed uint64, cellWidth, cellHeight, deviation float64) {
	const stepsToACell, mostRows = 4, 8
	f.AddNoise(seed, cellWidth, cellHeight, deviation)
	for l := &f.layers[len(f.layers)-1]; l.rowsToAStep < mostRows && float64(2*l.rowsToAStep*stepsToACell) <= cellHeight; {
		l.rowsToAStep *= 2
	}
}

// AddGrain is [Field.AddNoise] for cells of a few pixels, where most of the work is in making their
// rows. It makes a few, end to end, and takes each row from a place of its own among them. The
// joins are lost in so fine a grain.
func (f *Field) AddGrain(seed uint64, cellWidth, cellHeight, deviation float64) {
	const largestCell, pooledPixels = 5, 6000
	f.AddNoise(seed, cellWidth, cellHeight, deviation)
	if max(cellWidth, cellHeight) > largestCell {
		return
	}
	l, width := &f.layers[len(f.layers)-1], len(f.base)
	rows := 4 + pooledPixels/width
	l.pool, l.pooled = resized(l.pool, rows*width), true
	for row := range rows {
		l.make(l.pool[row*width:][:width], row)
	}
}

// AddShape adds levels × shape(x, y), where shape is from -1 to 1 and is asked once for each cell.
func (f *Field) AddShape(cellWidth, cellHeight, levels float64, shape func(x, y float64) float64) {
	f.add(newAxis(cellWidth, 0), newAxis(cellHeight, 0), levels/math.MaxInt8).shape = shape
}

func (f *Field) add(across, down axis, gain float64) *layer {
	const maxGain = 15 // keeps a layer within 16 bits
	f.layers = resized(f.layers, len(f.layers)+1)
	l := &f.layers[len(f.layers)-1]
	l.across, l.down, l.held, l.pooled = across, down, [4]int{-1, -1, -1, -1}, false
	l.gain = int(math.Round(min(max(gain, -maxGain), maxGain) * (1 << 11)))
	l.taps = resized(l.taps, len(f.base)/Block)
	for k := range l.taps {
		block, position := &l.taps[k], across.start+k*Block*across.step
		block.base, position = int64(position>>16), position&(1<<16-1)
		for i := range Block {
			offset, weights := uint8(position>>16), &bSpline[uint8(position>>8)]
			block.offsets[i] = [2]uint8{offset, offset}
			block.weights[0][i], block.weights[1][i], block.weights[2][i], block.weights[3][i] = weights[0], weights[1], weights[2], weights[3]
			position += across.step
		}
	}
	first, _ := across.taps(len(f.base) - 1)
	l.cells = resized(l.cells, roundUp(first+4, hashStep)+Block)[:first+4]
	l.pool, l.sums = resized(l.pool, len(l.rows)*len(f.base)), resized(l.sums, len(f.base))
	l.row, l.rowsToAStep = -1, 1
	return l
}

// Row returns row y, valid until the next call. The field must have a layer. Neighbouring rows
// share most of their work, so ask for them in order.
func (f *Field) Row(y int) []uint8 { return f.Rows(y, 1) }

// Rows is [Field.Row] for several, end to end.
func (f *Field) Rows(top, count int) []uint8 {
	f.band = resized(f.band, count*f.width+Block)
	for i := range count {
		line, before, changed := f.band[i*f.width:][:len(f.base)], f.base, false
		for k := range f.layers {
			l := &f.layers[k]
			row := (top + i) &^ (l.rowsToAStep - 1)
			if changed = changed || row != l.row || i == 0 && k == len(f.layers)-1; changed {
				l.addTo(line, before, row)
			}
			before = l.sums
		}
		if !changed {
			copy(line[:f.width], f.band[(i-1)*f.width:])
		}
	}
	return f.band[:count*f.width]
}

// addTo works out the layer's sums at a row, and writes them to a line as levels.
func (l *layer) addTo(line []uint8, before []int16, row int) {
	first, spline := l.down.taps(row)
	if l.held[first&3] != first || l.held[(first+3)&3] != first+3 {
		for cells := first; cells < first+4; cells++ {
			if l.held[cells&3] != cells {
				l.load(cells)
			}
		}
	}
	var weights [4]int16
	weight := func(tap int) { weights[(first+tap)&3] = int16(times(l.gain, int(spline[tap]))) }
	weight(0)
	weight(1)
	weight(2)
	weight(3)
	l.row = row
	weave(line, l.sums, before, &l.rows, &weights)
}

func (l *layer) load(row int) {
	slot, width := row&3, len(l.taps)*Block
	at := slot * width
	if l.pooled {
		at = int(uint64(uint32(l.seedOf(row)>>32)) * uint64(len(l.pool)-width) >> 32)
	}
	l.held[slot], l.rows[slot] = row, l.pool[at:][:width]
	if !l.pooled {
		l.make(l.rows[slot], row)
	}
}

func (l *layer) seedOf(row int) uint64 {
	return rand.NewPCG(l.seed, l.seed+uint64(row)*0x9e3779b97f4a7c15).Uint64()
}

// make enlarges a row of cells sideways.
func (l *layer) make(dst []int16, row int) {
	if l.shape == nil {
		hashCells(l.cells[:roundUp(len(l.cells), hashStep)], l.seedOf(row))
	} else {
		y := l.down.place(row)
		for i := range l.cells {
			l.cells[i] = uint8(int(float64(min(max(l.shape(l.across.place(i), y), -1), 1)*math.MaxInt8)+128.5) - 128)
		}
	}
	if accelerated {
		splineAVX2(dst, l.cells, &l.taps[0].offsets[0][0])
		return
	}
	for k := range l.taps {
		block, out := &l.taps[k], (*[Block]int16)(dst[k*Block:])
		for i := range out {
			cells := (*[4]uint8)(l.cells[int(block.base)+int(block.offsets[i][0]):])
			tap := func(n int) int { return times(int(int16(uint16(cells[n])*0x101)), int(block.weights[n][i])) }
			out[i] = int16(tap(0) + tap(1) + tap(2) + tap(3))
		}
	}
}

const hashStep = 32

// hashCells fills dst with the bytes of a keyed counter, mixed with the constants of MurmurHash3.
func hashCells(dst []uint8, seed uint64) {
	start, key := uint32(seed), uint32(seed>>32)
	if accelerated {
		hashAVX2(dst, int(start), int(key))
		return
	}
	for i := 0; i < len(dst); i += 4 {
		x := start + uint32(i/4)
		for _, factor := range [...]uint32{0x9e3779b1, 0x85ebca6b, 0xc2b2ae35} {
			x *= factor
			x ^= x>>15 ^ key
		}
		binary.LittleEndian.PutUint32(dst[i:], x)
	}
}

// weave adds four weighted rows to before, and writes the result to sums and, as levels, to dst.
func weave(dst []uint8, sums, before []int16, rows *[4][]int16, weights *[4]int16) {
	if accelerated {
		weaveAVX2(dst, sums, before, rows, weights)
		return
	}
	a, b, c, d := rows[0][:len(dst)], rows[1][:len(dst)], rows[2][:len(dst)], rows[3][:len(dst)]
	wa, wb, wc, wd := int(weights[0]), int(weights[1]), int(weights[2]), int(weights[3])
	sums, before = sums[:len(dst)], before[:len(dst)]
	for x := range dst {
		sum := int(before[x]) + times(int(a[x]), wa) + times(int(b[x]), wb) + times(int(c[x]), wc) + times(int(d[x]), wd)
		sums[x], dst[x] = int16(min(max(sum, math.MinInt16), math.MaxInt16)), clamped(sum>>4)
	}
}
