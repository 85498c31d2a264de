package vips

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
)

// format is a kind of file, and the libvips operation that loads it.
type format struct {
	loader     string
	extensions string
	signatures []string // ? stands for any byte
}

const (
	jpegLoader = "jpegload_source"
	tiffLoader = "tiffload_source"
	pdfLoader  = "pdfload_source"
	jp2Loader  = "jp2kload_source"

	// These two are decoded in Go. libvips leaves BMP to ImageMagick, and its own reader of Netpbm
	// takes a truncated bitmap for whole.
	bmpLoader    = "bmp"
	netpbmLoader = "netpbm"
)

// formats are told apart by their first bytes. Choosing the loader here keeps users' files away from
// the loaders that libvips calls untrusted and that no scanner needs: ImageMagick, SVG, Matlab and the like.
var formats = []format{
	{jpegLoader, ".jpg .jpeg .jpe .jfif", []string{"\xff\xd8\xff"}},
	{"pngload_source", ".png", []string{"\x89PNG"}},
	{tiffLoader, ".tif .tiff .ptif", []string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}},
	{jp2Loader, ".jp2 .j2k .jpx .jpf", []string{"\x00\x00\x00\x0cjP  ", "\xff\x4f\xff\x51"}},
	{pdfLoader, ".pdf", []string{"%PDF"}},
	{"webpload_source", ".webp", []string{"RIFF????WEBP"}},
	{"gifload_source", ".gif", []string{"GIF8"}},
	{"heifload_source", ".heic .heif .avif", []string{"????ftyphei", "????ftypmif1", "????ftypavif"}},
	{"jxlload_source", ".jxl", []string{"\xff\x0a", "\x00\x00\x00\x0cJXL "}},
	{bmpLoader, ".bmp", []string{"BM?????????????\x00\x00\x00"}},
	{netpbmLoader, ".pbm .pgm .ppm .pnm", nil}, // known by its whole header
}

var errFormat = errors.New("not a JPEG, PNG, TIFF, JPEG 2000, PDF, WebP, GIF, HEIF, AVIF, JPEG XL, BMP or Netpbm file")

// notImages need no look at their bytes: what lies beside scans, and cameras' raw files, which begin
// as a TIFF of their thumbnail.
var notImages = strings.Fields(".xml .hocr .html .xhtml .txt .json .jsonl .csv .tsv .md .md5 .dng .nef .cr2 .arw .pef")

// headSize holds any signature, and a Netpbm header with a scanner's comments.
const headSize = 4096

// loaderOf returns "" for a file in no known format.
func loaderOf(head []byte) string {
	matches := func(signature string) bool {
		for i := range len(signature) {
			if i == len(head) || signature[i] != '?' && signature[i] != head[i] {
				return false
			}
		}
		return true
	}
	for _, f := range formats {
		if slices.ContainsFunc(f.signatures, matches) {
			return f.loader
		}
	}
	if netpbmHeader.Match(head) {
		return netpbmLoader
	}
	return ""
}

// IsImageExtension reports whether an ending such as ".JPG" is that of a format which Open reads.
func IsImageExtension(extension string) bool {
	return slices.ContainsFunc(formats, func(f format) bool {
		return slices.Contains(strings.Fields(f.extensions), strings.ToLower(extension))
	})
}

// IsImage reports whether a file is meant for [Open], by its extension or else by its first bytes. Only
// an outage is an error.
func IsImage(path string) (bool, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if IsImageExtension(extension) {
		return true, nil
	}
	if slices.Contains(notImages, extension) {
		return false, nil
	}
	info, err := files.Lookup(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false, files.Outage(err)
	}
	head := make([]byte, min(info.Size(), headSize))
	_, err = files.At(path).ReadAt(head, 0)
	return err == nil && loaderOf(head) != "", files.Outage(err)
}

func readHead(source io.ReaderAt) ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(source, 0, headSize))
}
