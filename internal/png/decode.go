package png

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"

	"foxing/internal/pixel"
	"foxing/page"
)

const (
	// maxPixels is the largest image that Decode reads: that of the largest synthetic page.
	maxPixels = 1 << 28
	// Deflate packs at most 1032 bytes into one, and a byte holds at most 8 pixels.
	maxPixelsPerByte = 1032 * 8
)

// Decode reads any PNG file into an image, reusing its buffer. A grey file gives one channel and all
// others three. Transparency is laid over white. It is safe to call from several goroutines.
func Decode(data []byte, into *page.Image) error {
	d, _ := decoders.Get().(*decoder)
	defer decoders.Put(d)
	if d.decodeOwn(data, into) {
		return nil
	}
	return decodeForeign(data, into)
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

type decoder struct {
	stream   bytes.Reader
	inflater io.ReadCloser
	rows     []byte
}

// inflate fills rows, and fails unless the stream is sound and holds just that much.
func (d *decoder) inflate(stream []byte) (err error) {
	d.stream.Reset(stream)
	if d.inflater == nil {
		d.inflater, err = zlib.NewReader(&d.stream)
	} else {
		err = d.inflater.(zlib.Resetter).Reset(&d.stream, nil)
	}
	if err != nil {
		return err
	}
	if _, err := io.ReadFull(d.inflater, d.rows); err != nil {
		return err
	}
	if _, err := io.ReadFull(d.inflater, make([]byte, 1)); !errors.Is(err, io.EOF) || d.stream.Len() > 0 { // which checks the sum
		return zlib.ErrChecksum
	}
	return nil
}

// decodeOwn reports false for a damaged file, and for one with chunks or filters that [Encoder] does not use.
func (d *decoder) decodeOwn(data []byte, into *page.Image) bool {
	rest, _ := bytes.CutPrefix(data, []byte(signature))
	if len(rest) == len(data) {
		return false
	}
	header, colours, stream := cutChunk(&rest, "IHDR"), cutChunk(&rest, "PLTE"), cutChunk(&rest, "IDAT")
	if len(header) != 13 || header[8] != 8 || [3]byte(header[10:]) != [3]byte{} || cutChunk(&rest, "IEND") == nil {
		return false
	}
	width, height := int(binary.BigEndian.Uint32(header)), int(binary.BigEndian.Uint32(header[4:]))
	if checkSize(width, height, len(stream)) != nil {
		return false
	}
	stride, channels := 1+width, 3
	var palette pixel.Palette
	switch colourType := header[9]; {
	case colourType == typeGrey && colours == nil:
		channels = 1
	case colourType == typeRGB && colours == nil:
		stride = 1 + 3*width
	case colourType == typePaletted && len(colours) > 0 && len(colours) <= 3*len(palette) && len(colours)%3 == 0:
		for i := range len(colours) / 3 {
			palette[i] = pixel.Pack([3]byte(colours[3*i:]))
		}
	default:
		return false
	}

	d.rows = resized(d.rows, stride*height)
	if d.inflate(stream) != nil {
		return false
	}
	into.Reshape(width, height, channels)
	for y := range height {
		filter, row := d.rows[y*stride], d.rows[y*stride+1:][:stride-1]
		if filter != filterNone && filter != filterUp {
			return false
		}
		if filter == filterUp && y > 0 {
			pixel.Add(row, row, d.rows[(y-1)*stride+1:])
		}
		if colours != nil {
			pixel.Colourise(into.Row(y), row, &palette)
		} else {
			copy(into.Row(y), row)
		}
	}
	return true
}

// cutChunk removes the next chunk and returns its data if it is whole and of that kind, or else nil.
func cutChunk(rest *[]byte, kind string) []byte {
	const frame = 12 // length, kind and checksum
	data := *rest
	if len(data) < frame || string(data[4:8]) != kind {
		return nil
	}
	end := 8 + int(binary.BigEndian.Uint32(data))
	if end+4 > len(data) || crc32.ChecksumIEEE(data[4:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil
	}
	*rest = data[end+4:]
	return data[8:end]
}

func checkSize(width, height, fileBytes int) error {
	switch {
	case width < 1 || height < 1 || width > maxPixels/height:
		return fmt.Errorf("png: %d×%d pixels; the limit is %d in all", width, height, maxPixels)
	case width*height/maxPixelsPerByte > fileBytes:
		return fmt.Errorf("png: the file is too short for %d×%d pixels", width, height)
	}
	return nil
}

func decodeForeign(data []byte, into *page.Image) error {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if err := checkSize(config.Width, config.Height, len(data)); err != nil {
		return err
	}
	im, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return err
	}
	bounds := im.Bounds()
	if grey, ok := im.(*image.Gray); ok {
		into.Reshape(config.Width, config.Height, 1)
		copy(into.Pix, grey.Pix)
		return nil
	}
	rgba, ok := im.(*image.RGBA) // image/png uses this type only for opaque files
	if !ok {
		rgba = image.NewRGBA(bounds)
		draw.Draw(rgba, bounds, image.NewUniform(color.White), image.Point{}, draw.Src)
		draw.Draw(rgba, bounds, im, image.Point{}, draw.Over)
	}
	// Bit 1 of the header's colour type says whether the file has colour.
	const colourTypeAt = len(signature) + 8 + 9
	if data[colourTypeAt]&typeRGB == 0 {
		into.Reshape(config.Width, config.Height, 1)
		for i := range into.Pix {
			into.Pix[i] = rgba.Pix[4*i]
		}
		return nil
	}
	into.Reshape(config.Width, config.Height, 3)
	for i := range config.Width * config.Height {
		*(*[3]byte)(into.Pix[3*i:]) = [3]byte(rgba.Pix[4*i:])
	}
	return nil
}
