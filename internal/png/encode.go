// Package png writes and reads the PNG files of a dataset.
//
// The encoder is made for pages of text. Searching for matches gains little on them, so it codes
// bytes one by one with a Huffman code fitted to a sample of the page, and uses matches only for
// long runs. The decoder is fast for these files and leaves all others to image/png.
package png

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"foxing/page"
)

const signature = "\x89PNG\r\n\x1a\n"

// Colour types and row filters of the PNG specification.
const (
	typeGrey     = 0
	typeRGB      = 2
	typePaletted = 3

	filterNone = 0
	filterUp   = 2
)

// Encoder keeps buffers between images. The zero value is ready; it serves one goroutine.
type Encoder struct {
	plain, up plan
	colours   colourIndex
}

// Encode appends the image, which must have at least one pixel, to dst as a PNG file. An RGB image
// with at most 256 colours is stored with a palette.
func (e *Encoder) Encode(dst []byte, im page.Image) []byte {
	colourType := byte(typeGrey)
	if im.Channels == 3 {
		colourType = typeRGB
		if indexed, ok := e.colours.reduce(im); ok {
			colourType, im = typePaletted, indexed
		}
	}
	dst = append(dst, signature...)
	var header [13]byte
	binary.BigEndian.PutUint32(header[0:], uint32(im.Width))
	binary.BigEndian.PutUint32(header[4:], uint32(im.Height))
	header[8], header[9] = 8, colourType
	dst = appendChunk(dst, "IHDR", header[:])
	if colourType == typePaletted {
		dst = appendChunk(dst, "PLTE", e.colours.palette)
	}
	start := len(dst)
	dst = e.choose(im).deflate(openChunk(dst, "IDAT"), im)
	return appendChunk(closeChunk(dst, start), "IEND", nil)
}

// choose filters the image. Sharp type on even paper is smallest with no filter, as a filter writes
// each edge twice; the Up filter is tried only where no one level dominates.
func (e *Encoder) choose(im page.Image) *plan {
	e.plain.prepare(im, filterNone)
	if e.plain.flat() {
		return &e.plain
	}
	e.up.prepare(im, filterUp)
	if e.up.bits < e.plain.bits {
		return &e.up
	}
	return &e.plain
}

func appendChunk(dst []byte, kind string, data []byte) []byte {
	return closeChunk(append(openChunk(dst, kind), data...), len(dst))
}

func openChunk(dst []byte, kind string) []byte { return append(append(dst, 0, 0, 0, 0), kind...) }

// closeChunk gives its length and checksum to the chunk that was opened at start.
func closeChunk(dst []byte, start int) []byte {
	binary.BigEndian.PutUint32(dst[start:], uint32(len(dst)-start-8))
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start+4:]))
}

// resized returns n elements, in the same memory where they fit.
func resized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }
