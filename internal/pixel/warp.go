package pixel

// Mirror writes the pixels of one row in reverse order. The buffers must not overlap.
func Mirror(dst, src []uint8, channels int) {
	dst = dst[:len(src)]
	n := 0
	if channels == 1 {
		n = bulk(len(src), Block)
	}
	if n > 0 {
		mirrorAVX2(dst[:n], src[len(src)-n:])
	}
	for c := range channels {
		for i := n + c; i < len(dst); i += channels {
			dst[i] = src[len(src)-channels-i+2*c]
		}
	}
}

// Unit is one pixel in the fixed-point numbers of an [Affine].
const Unit = 1 << unitBits

const (
	unitBits  = 16
	phaseBits = 6 // positions are rounded to 64ths of a pixel; OpenCV rounds to 32nds
	phases    = 1 << phaseBits
	paper     = 255

	// The assembly holds positions in 32 bits and works on eight pixels at once.
	warpMaxSide = 1 << (31 - unitBits)
	warpStep    = 8
)

// Affine says where the pixel (x, y) of a result comes from: (XX·x + XY·y + X, YX·x + YY·y + Y) in
// units of 1/[Unit], where whole numbers are the centres of pixels.
type Affine struct{ XX, XY, X, YX, YY, Y int }

// Warp resamples src bilinearly into a dst of the same size. All outside src is white.
func Warp(dst, src []uint8, width, height, channels int, m Affine) {
	stride := width * channels
	dst = dst[:height*stride]
	from := sampler{src[:height*stride], width, height, channels}
	fast := accelerated && channels == 1 && max(width, height) < warpMaxSide
	const halfPhase = Unit / phases / 2
	for y := range height {
		row := dst[y*stride:][:stride]
		u0, v0 := m.XY*y+m.X+halfPhase, m.YY*y+m.Y+halfPhase
		inside := func(x int) bool { return from.wellInside(u0+m.XX*x, v0+m.YX*x) }
		for x, end := 0, width; x < width; x++ {
			u, v := u0+m.XX*x, v0+m.YX*x
			if fast && x+warpStep <= end && inside(x) {
				for !inside(end - 1) {
					end--
				}
				if n := bulk(end-x, warpStep); n > 0 {
					warpAVX2(row[x:x+n], src, width, u, v, m.XX, m.YX)
					x += n - 1
					continue
				}
			}
			from.sample(row[x*channels:][:channels], u, v)
		}
	}
}

type sampler struct {
	pix                     []uint8
	width, height, channels int
}

// wellInside leaves room for the assembly, which loads four bytes where it needs two.
func (s *sampler) wellInside(u, v int) bool {
	x, y := u>>unitBits, v>>unitBits
	return x >= 0 && x+3 < s.width && y >= 0 && y+1 < s.height
}

func (s *sampler) sample(into []uint8, u, v int) {
	x, y := u>>unitBits, v>>unitBits
	if x < -1 || x >= s.width || y < -1 || y >= s.height {
		for c := range into {
			into[c] = paper
		}
		return
	}
	right, down := u>>(unitBits-phaseBits)&(phases-1), v>>(unitBits-phaseBits)&(phases-1)
	if len(into) == 1 && s.wellInside(u, v) { // nearly always, and several times as fast
		above, below := s.pix[y*s.width+x:][:2], s.pix[(y+1)*s.width+x:][:2]
		upper, lower := int(above[0])*(phases-right)+int(above[1])*right, int(below[0])*(phases-right)+int(below[1])*right
		into[0] = uint8((upper*(phases-down) + lower*down + phases*phases/2) >> (2 * phaseBits))
		return
	}
	for c := range into {
		upper := s.at(x, y, c)*(phases-right) + s.at(x+1, y, c)*right
		lower := s.at(x, y+1, c)*(phases-right) + s.at(x+1, y+1, c)*right
		into[c] = uint8((upper*(phases-down) + lower*down + phases*phases/2) >> (2 * phaseBits))
	}
}

func (s *sampler) at(x, y, channel int) int {
	if uint(x) >= uint(s.width) || uint(y) >= uint(s.height) {
		return paper
	}
	return int(s.pix[(y*s.width+x)*s.channels+channel])
}
