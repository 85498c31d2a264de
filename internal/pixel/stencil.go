package pixel

import (
	"bytes"
	"slices"
)

// MarkBelow sets mask[i] to 255 where thresholds[i] < scale × weights[i], and keeps the rest.
func MarkBelow(mask []uint8, thresholds, weights []float32, scale float32) {
	thresholds, weights = thresholds[:len(mask)], weights[:len(mask)]
	n := bulk(len(mask), Block)
	if n > 0 {
		markBelowAVX2(mask[:n], thresholds, weights, scale)
	}
	for i := n; i < len(mask); i++ {
		if thresholds[i] < scale*weights[i] {
			mask[i] = 255
		}
	}
}

// Stencil is a square mask enlarged bicubically, as by OpenCV's INTER_CUBIC. It covers the pixels
// where the result rounds to more than 0. The zero value is ready, and keeps its buffers.
type Stencil struct {
	cells, size int
	taps        []tapBlock
	stretched   []int16 // each row of cells, enlarged sideways
	used        []bool  // whether a row has a cell set; if not, its part of stretched is undefined
	zeros       []int16
	line        []uint8
}

// tapBlock says how [Block] neighbouring pixels draw on cells. The assembly knows its layout.
type tapBlock struct {
	offsets [Block][2]uint8 // of a pixel's first tap from base; twice, to shuffle bytes into words
	weights [4][Block]int16
	base    int64 // in cells, from two before the first
}

// set plans pixel i, after those before it.
func (b *tapBlock) set(i, first int, weights *[4]int16) {
	if i == 0 {
		b.base = int64(first)
	}
	offset := uint8(int64(first) - b.base)
	b.offsets[i] = [2]uint8{offset, offset}
	for tap, weight := range weights {
		b.weights[tap][i] = weight
	}
}

const (
	tapBits = 14
	// After both passes 1 is 2^13, so this is the 0.5/255 that rounds to level 1.
	faintest = 16
)

// Enlarge takes cells×cells bytes of 0 or 255, in rows stride apart. Size must not be less than cells.
func (s *Stencil) Enlarge(mask []uint8, stride, cells, size int) {
	s.cells, s.size = cells, size
	blocks := (size + Block - 1) / Block
	width := blocks * Block
	s.taps, s.stretched, s.used = resized(s.taps, blocks), resized(s.stretched, cells*width), resized(s.used, cells)
	s.zeros, s.line = resized(s.zeros, width), resized(s.line, width+Block+4)

	for x := range width {
		first, weights := cubicTaps(min(x, size-1), cells, size)
		s.taps[x/Block].set(x%Block, first+2, &weights)
	}
	for y := range cells {
		row := mask[y*stride:][:cells]
		if s.used[y] = bytes.IndexByte(row, 255) >= 0; s.used[y] {
			copy(s.line[2:], row)
			s.line[0], s.line[1], s.line[cells+2], s.line[cells+3] = row[0], row[0], row[cells-1], row[cells-1]
			stretch(s.stretched[y*width:][:width], s.line, s.taps)
		}
	}
}

// Row returns row y as 0 and 255, valid until the next call, or nil if no cell is near it.
func (s *Stencil) Row(y int) []uint8 {
	block, i, width := &s.taps[y/Block], y%Block, len(s.zeros)
	first := int(block.base) + int(block.offsets[i][0]) - 2
	var (
		rows    [4][]int16
		weights [4]int16
		near    bool
	)
	for tap := range rows {
		rows[tap], weights[tap] = s.zeros, block.weights[tap][i]
		if cell := min(max(first+tap, 0), s.cells-1); s.used[cell] {
			rows[tap], near = s.stretched[cell*width:][:width], true
		}
	}
	if !near {
		return nil
	}
	cover(s.line[:width], &rows, &weights)
	return s.line[:s.size]
}

// cubicTaps returns the first of the four cells under a pixel, and their weights by Keys' cubic
// with a = -3/4.
func cubicTaps(x, cells, size int) (first int, weights [4]int16) {
	const one = 1 << tapBits
	position := (2*x+1)*cells*one/(2*size) - one/2
	t := position & (one - 1)
	inner := func(d int) int { return (5*d-9*one)*d*d>>(2*tapBits+2) + one }
	before := -3 * t * (one - t) * (one - t) >> (2*tapBits + 2)
	left, right := inner(t), inner(one-t)
	return position>>tapBits - 1, [4]int16{int16(before), int16(left), int16(right), int16(one - before - left - right)}
}

func stretch(dst []int16, cells []uint8, taps []tapBlock) {
	if accelerated {
		stretchAVX2(dst, cells, &taps[0].offsets[0][0])
		return
	}
	for x := range dst {
		block, i := &taps[x/Block], x%Block
		var sum int16
		for tap, cell := range cells[int(block.base)+int(block.offsets[i][0]):][:4] {
			sum += block.weights[tap][i] & int16(int8(cell))
		}
		dst[x] = sum
	}
}

func cover(dst []uint8, rows *[4][]int16, weights *[4]int16) {
	if accelerated {
		coverAVX2(dst, rows[0], rows[1], rows[2], rows[3], weights)
		return
	}
	for x := range dst {
		var sum int32
		for tap, weight := range weights {
			sum += (int32(rows[tap][x])*int32(weight) + 1<<14) >> 15
		}
		dst[x] = uint8((faintest - sum) >> 31)
	}
}

// resized returns n elements in the same memory where they fit. Any new memory is zero.
func resized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }
