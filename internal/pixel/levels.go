package pixel

import "math"

// times multiplies by a fraction of 2^15 and rounds, as the instruction PMULHRSW does.
func times(a, fraction int) int { return (a*fraction + 1<<14) >> 15 }

// fixed returns x in units of 1/one, as far as 16 bits hold it.
func fixed(x, one float64) int {
	// The bias lets the conversion round, which math.Round is too slow to do for every row.
	const bias = 1 << 20
	return min(max(int(float64(x*one)+(bias+0.5))-bias, -math.MaxInt16), math.MaxInt16)
}

func clamped(level int) uint8 { return uint8(min(max(level, 0), 255)) }

// Mix moves dst towards a level: by the given share of the way where mask is 255, and not at all
// where it is 0.
func Mix(dst, mask []uint8, level uint8, share float64) {
	mask = mask[:len(dst)]
	n, weight := bulk(len(dst), Block), fixed(max(share, 0), 1<<15)
	if n > 0 {
		mixAVX2(dst[:n], mask, int(level), weight)
	}
	for i := n; i < len(dst); i++ {
		cover := int(mask[i])<<7 | int(mask[i])>>1
		dst[i] = uint8(int(dst[i]) + times(int(level)-int(dst[i]), times(cover, weight)))
	}
}

// Ramp sets dst to to + gain × (src − from), clamped. The gain stops at ±128. Dst may be src.
func Ramp(dst, src []uint8, from, to uint8, gain float64) {
	src = src[:len(dst)]
	n, slope := bulk(len(dst), Block), fixed(gain, 1<<8)
	if n > 0 {
		rampAVX2(dst[:n], src, int(from), int(to), slope)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = clamped(int(to) + times((int(src[i])-int(from))<<7, slope))
	}
}

// Invert sets dst to the negative of src. Dst may be src.
func Invert(dst, src []uint8) { Ramp(dst, src, 0, 255, -1) }

// Offset adds plus − minus to dst, clamped.
func Offset(dst, plus, minus []uint8) {
	plus, minus = plus[:len(dst)], minus[:len(dst)]
	n := bulk(len(dst), Block)
	if n > 0 {
		offsetAVX2(dst[:n], plus, minus)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = clamped(int(dst[i]) + int(plus[i]) - int(minus[i]))
	}
}

// EvenPressure is the pressure under which a [Press] takes the relief as it is.
const EvenPressure = 64

// Press prints a relief anew. Its darkness below Paper, times the pressure, less Cut, times Gain,
// is how far the result lies below the paper, down to Ink. So bare paper stays bare.
type Press struct {
	Paper, Ink, Cut uint8
	Gain            float64 // up to 32
}

// Print replaces the ink in dst, and keeps whatever is lighter than Paper. Dst may be the relief.
func (p Press) Print(dst, relief, pressure []uint8) {
	relief, pressure = relief[:len(dst)], pressure[:len(dst)]
	paper, depth, cut, gain := int(p.Paper), max(int(p.Paper)-int(p.Ink), 0), 4*int(p.Cut), fixed(max(p.Gain, 0), 1<<10)
	n := bulk(len(dst), Block)
	if n > 0 {
		pressAVX2(dst[:n], relief, pressure, paper, depth, cut, gain)
	}
	for i := n; i < len(dst); i++ {
		quarters := times(max(paper-int(relief[i]), 0)<<7, int(pressure[i])<<4)
		dst[i] = uint8(max(int(dst[i]), paper) - min(depth, times(max(quarters-cut, 0)<<3, gain)))
	}
}
