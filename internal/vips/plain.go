package vips

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"io"
	"regexp"
	"strconv"

	"golang.org/x/image/bmp"

	"foxing/page"
)

// netpbmHeader matches the kind, the width, the height and, but for bitmaps, the level of white.
var netpbmHeader = func() *regexp.Regexp {
	const number = `(?:\s|#.*\n)+([1-9]\d{0,8})`
	return regexp.MustCompile(`^(?:P([14])` + number + number + `|P([2356])` + number + number + number + `)\s`)
}()

// netpbm is the header of a PBM, PGM or PPM file.
type netpbm struct{ kind, width, height, white, length int }

func parseNetpbm(head []byte) netpbm {
	match := netpbmHeader.FindSubmatch(head)
	var numbers []int
	for _, group := range match[1:] {
		if number, err := strconv.Atoi(string(group)); err == nil {
			numbers = append(numbers, number)
		}
	}
	numbers = append(numbers, 1) // the white of a bitmap
	return netpbm{numbers[0], numbers[1], numbers[2], numbers[3], len(match[0])}
}

// plainSize is [File.Size] for the formats that are decoded in Go.
func (f *File) plainSize() (Size, error) {
	head, err := readHead(f.source)
	if err != nil {
		return Size{}, err
	}
	if loaderOf(head) != f.loader {
		return Size{}, errors.New("the file changed while it was read")
	}
	if f.loader == netpbmLoader {
		header := parseNetpbm(head)
		return f.admit(header.width, header.height, 1)
	}
	config, err := bmp.DecodeConfig(f.contents())
	if errors.Is(err, bmp.ErrUnsupported) {
		return Size{}, errors.New("compressed, 16-bit and OS/2 BMP files cannot be read; save it as PNG")
	}
	if err != nil || config.Width == 0 {
		return Size{}, errors.New("corrupt or truncated: the BMP header")
	}
	const pixelsPerMetre = 38 // where the header has them, across and then down
	across, down := binary.LittleEndian.Uint32(head[pixelsPerMetre:]), binary.LittleEndian.Uint32(head[pixelsPerMetre+4:])
	return f.admit(config.Width, config.Height, float64(across)/float64(down))
}

func (f *File) decodePlain(into *page.Image) (Size, error) {
	size, err := f.plainSize()
	if err != nil {
		return size, err
	}
	into.Reshape(size.Stored.X, size.Stored.Y, 1)
	decode := decodeNetpbm
	if f.loader == bmpLoader {
		decode = decodeBMP
	}
	err = decode(bufio.NewReaderSize(f.contents(), bandBytes), func(y int, row []uint8) {
		store(into, y*into.Width, row, len(row)/into.Width, f.options.Grey)
	})
	if err != nil {
		return size, fmt.Errorf("corrupt or truncated: %w", err)
	}
	return size, nil
}

func decodeBMP(source *bufio.Reader, use func(y int, row []uint8)) error {
	decoded, err := bmp.Decode(source)
	if err != nil {
		return err
	}
	row := image.NewNRGBA(image.Rect(0, 0, decoded.Bounds().Dx(), 1))
	for y := range decoded.Bounds().Dy() {
		draw.Draw(row, row.Rect, decoded, image.Pt(0, y), draw.Src)
		use(y, flatten(row.Pix, 4, true))
	}
	return nil
}

func decodeNetpbm(source *bufio.Reader, use func(y int, row []uint8)) error {
	head, _ := source.Peek(headSize) // a small file has less
	h := parseNetpbm(head)
	_, _ = source.Discard(h.length) // which is buffered
	bitmap, packed := h.kind%3 == 1, h.kind > 3
	row := make([]uint8, h.width)
	if h.kind%3 == 0 {
		row = make([]uint8, 3*h.width)
	}
	var raw []byte
	var sample func(i int) int
	var err error
	switch {
	case packed && bitmap:
		raw, sample = make([]byte, (len(row)+7)/8), func(i int) int { return int(raw[i/8] >> (7 - i%8) & 1) }
	case packed && h.white > 255:
		raw, sample = make([]byte, 2*len(row)), func(i int) int { return int(raw[2*i])<<8 | int(raw[2*i+1]) }
	case packed:
		raw, sample = make([]byte, len(row)), func(i int) int { return int(raw[i]) }
	default:
		words := bufio.NewScanner(source)
		words.Split(bufio.ScanWords)
		var digits string // of a bitmap, they need no space between them
		sample = func(int) int {
			if digits == "" && words.Scan() {
				digits = words.Text()
			}
			length := len(digits)
			if bitmap {
				length = min(length, 1)
			}
			number, bad := strconv.Atoi(digits[:length])
			digits = digits[length:]
			if bad != nil {
				err = errors.New("a sample is missing, or is no number")
			}
			return number
		}
	}
	for y := 0; y < h.height && err == nil; y++ {
		_, err = io.ReadFull(source, raw)
		for i := range row {
			row[i] = uint8((min(sample(i), h.white)*255 + h.white/2) / h.white)
			if bitmap { // whose ones are ink
				row[i] = 255 - row[i]
			}
		}
		use(y, row)
	}
	return err
}
