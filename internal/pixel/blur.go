package pixel

// Blur writes src convolved with [1 2 1]/4 along both axes, which is the 3×3 Gaussian. The image is
// reflected about its outermost pixels, as in OpenCV. The buffers must not overlap.
func Blur(dst, src []uint8, width, height, channels int) {
	stride := width * channels
	dst, src = dst[:height*stride], src[:height*stride]
	row := func(y int) []uint8 { return src[reflected(y, height)*stride:][:stride] }
	for y := range height {
		blurRow(dst[y*stride:][:stride], row(y-1), row(y), row(y+1), width, channels)
	}
}

func blurRow(dst, above, middle, below []uint8, width, channels int) {
	column := func(i int) int { return int(above[i]) + 2*int(middle[i]) + int(below[i]) }
	set := func(i, left, right int) { dst[i] = uint8((column(left) + 2*column(i) + column(right) + 8) >> 4) }

	last := len(dst) - channels
	for c := range channels {
		set(c, reflected(-1, width)*channels+c, reflected(1, width)*channels+c)
		set(last+c, reflected(width-2, width)*channels+c, reflected(width, width)*channels+c)
	}
	if accelerated && last-channels >= Block {
		blurAVX2(dst[channels:last], above, middle, below, channels)
		return
	}
	for i := channels; i < last; i++ {
		set(i, i-channels, i+channels)
	}
}

// reflected brings an index from -1 to n back inside.
func reflected(i, n int) int {
	switch {
	case i < 0:
		return min(1, n-1)
	case i >= n:
		return max(0, n-2)
	}
	return i
}
