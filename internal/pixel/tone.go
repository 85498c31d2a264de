package pixel

import "encoding/binary"

// Whole is the weight that stands for 1.
const Whole = 256

// Block is the number of pixels that most kernels take at once. Multiples of it are fastest.
const Block = 16

// bulk returns how many of n elements the assembly takes, given that it works in steps.
func bulk(n, step int) int {
	if !accelerated {
		return 0
	}
	return n - n%step
}

// Blend sets dst to weight parts of itself and the rest of src, out of [Whole].
func Blend(dst, src []uint8, weight int) {
	src = src[:len(dst)]
	n := bulk(len(dst), Block)
	if n > 0 {
		blendAVX2(dst[:n], src, weight)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = uint8((int(dst[i])*weight + int(src[i])*(Whole-weight) + Whole/2) >> 8)
	}
}

// Shade multiplies dst by weight out of [Whole] where mask is 255. Elsewhere mask must be 0.
func Shade(dst, mask []uint8, weight int) {
	mask = mask[:len(dst)]
	n := bulk(len(dst), Block)
	if n > 0 {
		shadeAVX2(dst[:n], mask, weight)
	}
	for i := n; i < len(dst); i++ {
		shaded := uint8((int(dst[i])*weight + Whole/2) >> 8)
		dst[i] = shaded&mask[i] | dst[i]&^mask[i]
	}
}

// Map replaces each byte by its entry in the table.
func Map(pixels []uint8, table *[256]uint8) {
	for i, level := range pixels {
		pixels[i] = table[level]
	}
}

// GreyToRGB writes each byte of src three times.
func GreyToRGB(dst, src []uint8) {
	dst = dst[:3*len(src)]
	n := bulk(len(src), Block)
	if n > 0 {
		greyToRGBAVX2(dst, src[:n])
	}
	for i := n; i < len(src); i++ {
		dst[3*i], dst[3*i+1], dst[3*i+2] = src[i], src[i], src[i]
	}
}

// Palette holds colours in the form that [Pack] gives.
type Palette [256]uint32

// Pack joins red, green and blue, with red lowest.
func Pack(rgb [3]uint8) uint32 {
	return uint32(rgb[0]) | uint32(rgb[1])<<8 | uint32(rgb[2])<<16
}

// Colourise writes the red, green and blue of each index's entry in the palette.
func Colourise(dst, indices []uint8, palette *Palette) {
	dst = dst[:3*len(indices)]
	for ; len(indices) >= 4 && len(dst) >= 12; indices, dst = indices[4:], dst[12:] {
		a, b, c, d := palette[indices[0]], palette[indices[1]], palette[indices[2]], palette[indices[3]]
		binary.LittleEndian.PutUint64(dst, uint64(a)|uint64(b)<<24|uint64(c)<<48)
		binary.LittleEndian.PutUint32(dst[8:], c>>16|d<<8)
	}
	for i, index := range indices {
		colour := palette[index]
		dst[3*i], dst[3*i+1], dst[3*i+2] = uint8(colour), uint8(colour>>8), uint8(colour>>16)
	}
}
