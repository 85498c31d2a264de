package vips

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// directory is what tells a TIFF's pages from their reduced copies, which libvips does not report.
type directory struct {
	width, height uint64
	extra         bool // marked as a reduced copy or a mask
}

// tiffPages returns the loader's options for each page of a TIFF.
func tiffPages(source io.ReaderAt) ([]string, error) {
	directories, err := tiffDirectories(source)
	if err != nil {
		return nil, fmt.Errorf("corrupt or truncated: %w", err)
	}
	var pages []string
	for i, d := range directories {
		if i == 0 || !d.extra && !d.halves(directories[i-1]) {
			pages = append(pages, fmt.Sprintf("access=sequential,page=%d", i))
		}
	}
	return pages, nil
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
	const subfileType, imageWidth, imageLength = 254, 256, 257

	var directories []directory
	seen := map[uint64]bool{}
	for at := number(offsetSize, offsetSize); at != 0 && !seen[at]; {
		seen[at] = true
		var d directory
		entries := number(at, countSize)
		for i := range min(entries, 16) { // tags are sorted, and these come first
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
