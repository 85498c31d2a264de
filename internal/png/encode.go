// Package png writes and reads the PNG files of a dataset.
//
// The encoder is made for pages of text. Searching for matches is slow, so it codes
// bytes one by one with a Huffman code fitted to a sample of the page, and uses matches only for
// long runs. The decoder is fast for these files and leaves all others to image/png.
package png

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/klauspost/compress/zlib"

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
	// Small searches for matches after all. That halves a page whose letters are all alike, and gains
	// little once each has been aged by itself.
	Small bool

	plain, up plan
	searcher  *zlib.Writer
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
	if dst = openChunk(dst, "IDAT"); e.Small {
		dst = e.search(dst, im)
	} else {
		dst = e.choose(im).deflate(dst, im)
	}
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

// search appends the image as a zlib stream with matches.
func (e *Encoder) search(dst []byte, im page.Image) []byte {
	const level = 5 // 7 saves 3% more, and takes half as long again
	out, best := bytes.NewBuffer(dst), e.choose(im)
	if e.searcher == nil {
		e.searcher, _ = zlib.NewWriterLevel(nil, level) // the level is valid
	}
	e.searcher.Reset(out)
	for top, height := 0, bandRows(im); top < im.Height; top += height {
		best.load(im, top, min(top+height, im.Height), 1)
		_, _ = e.searcher.Write(best.rows) // a buffer takes all
	}
	_ = e.searcher.Close()
	return out.Bytes()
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
