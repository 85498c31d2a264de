package pixel

// The assembly of [Transpose] takes tiles of this many rows and columns.
const tileRows, tileColumns = 32, 16

// Transpose writes the columns of src as the rows of dst. Neither has gaps between its rows.
func Transpose(dst, src []uint8, width, height int) {
	dst, src = dst[:width*height], src[:width*height]
	across, down := bulk(width, tileColumns), bulk(height, tileRows)
	for x := 0; x < across && down > 0; x += tileColumns {
		transposeAVX2(dst[x*height:][:down], src[x:], height, width)
	}
	rest := func(left, top, bottom int) {
		for y := top; y < bottom && left < width; y++ {
			for x := left; x < width; x++ {
				dst[x*height+y] = src[y*width+x]
			}
		}
	}
	rest(across, 0, down)
	rest(0, down, height)
}
