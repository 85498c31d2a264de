package vips

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/image/bmp"

	"foxing/internal/testenv"
)

// These pass if damage gives pages or an error, and neither a panic nor an endless loop.

func FuzzTIFFPages(f *testing.F) {
	const width, height = "\x00\x01\x03\x00\x01\x00\x00\x00\x40\x00\x00\x00", "\x01\x01\x04\x00\x01\x00\x00\x00\x40\x00\x00\x00"
	f.Add([]byte("II*\x00\x08\x00\x00\x00\x02\x00" + width + height + "\x26\x00\x00\x00\x02\x00" + width + height + "\x00\x00\x00\x00"))
	f.Add([]byte("MM\x00+\x00\x08\x00\x00\x00\x00\x00\x00\x00\x00\x00\x10\x00\x00\x00\x00\x00\x00\x00\x01" + string(make([]byte, 28))))
	f.Fuzz(func(_ *testing.T, data []byte) { _, _ = tiffPages(bytes.NewReader(data)) })
}

// FuzzPDFResolutions mutates the objects, and gives them a sound table of offsets.
func FuzzPDFResolutions(f *testing.F) {
	f.Add([]byte("<</Pages 2 0 R>>|<</Type/Pages/Kids[3 0 R]/MediaBox[0 0 72 72]>>|" +
		"<</Type/Page/Contents 4 0 R/Resources<</XObject<</I 5 0 R>>>>>>|<</Length 28>>stream\nq 72 0 0 72 0 0 cm /I Do Q  \nendstream|" +
		"<</Subtype/Image/Width 300/Height 300/Length 0>>stream\n\nendstream"))
	f.Fuzz(func(_ *testing.T, data []byte) {
		objects := bytes.Split(data, []byte("|"))
		file, table := []byte("%PDF-1.7\n"), fmt.Appendf(nil, "xref\n1 %d\n", len(objects))
		for i, object := range objects {
			table = fmt.Appendf(table, "%010d 00000 n \n", len(file))
			file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
		}
		file = fmt.Appendf(file, "%strailer\n<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, len(file))
		scanResolutions(bytes.NewReader(file), int64(len(file)))
	})
}

func FuzzBMPAndNetpbm(f *testing.F) {
	var grey bytes.Buffer
	testenv.Check(f, bmp.Encode(&grey, image.NewGray(image.Rect(0, 0, 3, 2))))
	for _, seed := range []string{grey.String(), "P1 2 2 0110", "P2\n# a note\n2 1 9 3 12", "P4 9 1 ab", "P6 1 1 65535 abcdef"} {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "page")
	f.Fuzz(func(t *testing.T, data []byte) {
		if loader := loaderOf(data); loader != bmpLoader && loader != netpbmLoader {
			return
		}
		testenv.Check(t, os.WriteFile(path, data, 0o600))
		if im, err := Read(path, Options{MaxMegapixels: 0.1}); err == nil && (len(im.Pix) == 0 || len(im.Pix) != im.Width*im.Height*im.Channels) {
			t.Errorf("a page of %d×%d×%d has %d bytes", im.Width, im.Height, im.Channels, len(im.Pix))
		}
	})
}
