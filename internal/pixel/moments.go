package pixel

// Moments are sums over one rectangle of two planes.
type Moments struct{ Count, A, B, AA, BB, AB int }

// Compare sums the rectangle that starts at the first byte of a and of b.
func Compare(a, b []uint8, stride, width, height int) Moments {
	const maxRows = 2048 // keeps a block's squares within 31 bits
	m := Moments{Count: width * height}
	for y := 0; y < height; y += maxRows {
		for x := 0; x < width; x += Block {
			s := moments(a[y*stride+x:], b[y*stride+x:], stride, min(Block, width-x), min(maxRows, height-y))
			m.A, m.B, m.AA, m.BB, m.AB = m.A+int(s[0]), m.B+int(s[1]), m.AA+int(s[2]), m.BB+int(s[3]), m.AB+int(s[4])
		}
	}
	return m
}

func moments(a, b []uint8, stride, width, height int) (sums [8]int32) {
	if accelerated && (height-1)*stride+Block <= min(len(a), len(b)) {
		momentsAVX2(a, b, stride, width, height, &sums)
		return sums
	}
	for row := range height {
		for i := row * stride; i < row*stride+width; i++ {
			x, y := int32(a[i]), int32(b[i])
			sums[0], sums[1], sums[2], sums[3], sums[4] = sums[0]+x, sums[1]+y, sums[2]+x*x, sums[3]+y*y, sums[4]+x*y
		}
	}
	return sums
}
