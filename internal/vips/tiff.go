package vips

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// directory is what tells a TIFF's pages from their reduced copies, which libvips does not report.
type directory struct {
	width, height uint64
	extra         bool // marked as a reduced copy or a mask
	nested        bool // has directories of its own
}

// tiffPages returns the loader's options for each page of a TIFF.
func tiffPages(source io.ReaderAt) ([]string, error) {
	directories, err := tiffDirectories(source)
	if err != nil {
		return nil, fmt.Errorf("corrupt or truncated: %w", err)
	}
	// Where all are marked, the page is nested in its thumbnail, or else the marks mean nothing.
	marked := slices.ContainsFunc(directories, func(d directory) bool { return !d.extra })
	var pages []string
	for i, d := range directories {
		previous, next := directories[max(i-1, 0)], directories[min(i+1, len(directories)-1)]
		switch {
		case d.extra && marked, d.previews(previous), d.previews(next), i > 0 && d.halves(previous) && len(pages) > 0:
		case d.extra && d.nested:
			pages = append(pages, fmt.Sprintf("access=sequential,page=%d,subifd=0", i))
		default:
			pages = append(pages, fmt.Sprintf("access=sequential,page=%d", i))
		}
	}
	if len(pages) == 0 {
		return nil, errors.New("the TIFF holds only reduced copies")
	}
	return pages, nil
}

// previews reports whether d is a thumbnail that its writer did not mark: tiny, and of the shape of
// a neighbour several times its size.
func (d directory) previews(other directory) bool {
	const largest, leastScale, rounding = 512, 4, 1.5
	scale := float64(other.width) / float64(d.width)
	return max(d.width, d.height) <= largest && scale >= leastScale && math.Abs(float64(other.height)/scale-float64(d.height)) <= rounding
}

// halves reports whether d is the next level of a pyramid whose writer did not mark it so.
func (d directory) halves(above directory) bool {
	half := func(small, large uint64) bool { return small == large/2 || small == (large+1)/2 }
	return half(d.width, above.width) && half(d.height, above.height)
}

// tiffDirectories walks the chain of image file directories of a classic TIFF or a BigTIFF.
func tiffDirectories(source io.ReaderAt) ([]directory, error) {
	var failed error
	var order binary.ByteOrder = binary.LittleEndian
	number := func(at, size uint64) uint64 {
		var raw [8]byte
		if _, err := source.ReadAt(raw[:size], int64(at)); err != nil {
			failed = err
		}
		switch size {
		case 2:
			return uint64(order.Uint16(raw[:]))
		case 4:
			return uint64(order.Uint32(raw[:]))
		}
		return order.Uint64(raw[:])
	}
	if number(0, 2) == 'M'<<8|'M' {
		order = binary.BigEndian
	}
	offsetSize, countSize := uint64(4), uint64(2)
	if number(2, 2) == '+' {
		offsetSize, countSize = 8, 8
	}
	entrySize := 4 + 2*offsetSize
	const short, long8 = 3, 16 // field types; the others that these tags use have four bytes
	const subfileType, oldSubfileType, imageWidth, imageLength, subIFDs = 254, 255, 256, 257, 330

	var directories []directory
	seen := map[uint64]bool{}
	for at := number(offsetSize, offsetSize); at != 0 && !seen[at]; {
		seen[at] = true
		var d directory
		entries := number(at, countSize)
		for i := range min(entries, 48) { // tags are sorted, and these come early
			entry, size := at+countSize+i*entrySize, uint64(4)
			switch number(entry+2, 2) {
			case short:
				size = 2
			case long8:
				size = 8
			}
			switch value := number(entry+4+offsetSize, size); number(entry, 2) {
			case subfileType:
				d.extra = value&0b101 != 0
			case oldSubfileType:
				d.extra = d.extra || value == 2
			case subIFDs:
				d.nested = true
			case imageWidth:
				d.width = value
			case imageLength:
				d.height = value
			}
		}
		at = number(at+countSize+entries*entrySize, offsetSize)
		if failed != nil {
			return nil, fmt.Errorf("TIFF directory %d lies past the end of the file", len(directories)+1)
		}
		directories = append(directories, d)
	}
	if len(directories) == 0 {
		return nil, errors.New("the TIFF holds no image")
	}
	return directories, nil
}
