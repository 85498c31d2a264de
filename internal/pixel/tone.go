package pixel

// Darken stamps a black-on-white picture: each byte of dst becomes the darker of itself and src.
func Darken(dst []uint8, dstStride int, src []uint8, srcStride, width, height int) {
	for y := range height {
		to := dst[y*dstStride:][:width]
		for x, level := range src[y*srcStride:][:width] {
			to[x] = min(to[x], level)
		}
	}
}

// GreyToRGB writes each byte of src three times.
func GreyToRGB(dst, src []uint8) {
	for i, level := range src {
		dst[3*i], dst[3*i+1], dst[3*i+2] = level, level, level
	}
}
