package png_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	standard "image/png"
	"testing"

	"foxing/internal/png"
	"foxing/page"
)

// withChecksums mends each chunk's CRC, which would otherwise turn away nearly every mutation.
func withChecksums(data []byte) []byte {
	const signature, frame = 8, 12
	data = bytes.Clone(data)
	for rest := data[min(signature, len(data)):]; len(rest) >= frame; {
		end := frame + int(binary.BigEndian.Uint32(rest))
		if end > len(rest) {
			break
		}
		binary.BigEndian.PutUint32(rest[end-4:], crc32.ChecksumIEEE(rest[4:end-4]))
		rest = rest[end:]
	}
	return data
}

// FuzzDecode holds grey images to the standard library's reading.
func FuzzDecode(f *testing.F) {
	for _, channels := range []int{1, 3} {
		for _, levels := range []int{2, 256} {
			im := page.NewImage(40, 9, channels)
			for i := range im.Pix {
				im.Pix[i] = uint8(i * i / 500 % levels)
			}
			f.Add(new(png.Encoder).Encode(nil, im))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = withChecksums(data)
		var im page.Image
		if png.Decode(data, &im) != nil {
			return
		}
		theirs, _ := standard.Decode(bytes.NewReader(data))
		if grey, ok := theirs.(*image.Gray); ok && !bytes.Equal(grey.Pix, im.Pix) {
			t.Error("the pixels are not those that image/png reads")
		}
	})
}
