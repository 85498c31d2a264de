package pixel

// StampWidth is the number of columns in a [Mark].
const StampWidth = 16

// Mark is a band of a glyph's ink, and its place in an image. It is an alias because generated
// declarations cannot name this package's types.
type Mark = struct {
	Cover  []uint8 // whole rows of StampWidth; 0 leaves a pixel alone and 255 makes it black
	Offset int     // of its top left pixel
}

// Stamp subtracts each mark from dst, stopping at black. Where two glyphs meet in a pixel their
// ink adds up, so joined scripts show no seams.
func Stamp(dst []uint8, stride int, marks []Mark) {
	for _, mark := range marks {
		rows := len(mark.Cover) / StampWidth
		if stride < 0 || rows == 0 || mark.Offset < 0 || mark.Offset+(rows-1)*stride+StampWidth > len(dst) {
			panic("pixel: mark is empty or outside the image")
		}
	}
	// Neighbours overlap, and a load that overlaps a recent store waits for it. The order does
	// not alter the result, so marks are taken far apart.
	apart := 7
	if stride == StampWidth { // here they overlap by whole rows, which costs nothing
		apart = 1
	}
	for first := range min(apart, len(marks)) {
		stampEvery(dst, stride, marks[first:], apart)
	}
}

func stampEvery(dst []uint8, stride int, marks []Mark, step int) {
	if accelerated {
		stampEveryAVX2(dst, stride, marks, step)
		return
	}
	for i := 0; i < len(marks); i += step {
		offset := marks[i].Offset
		for cover := marks[i].Cover; len(cover) >= StampWidth; cover = cover[StampWidth:] {
			row := dst[offset : offset+StampWidth]
			for x, ink := range cover[:StampWidth] {
				row[x] -= min(row[x], ink)
			}
			offset += stride
		}
	}
}
