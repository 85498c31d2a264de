package vips

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"foxing/internal/pixel"
	"foxing/internal/testenv"
	"foxing/page"
)

func need(t *testing.T) { testenv.Need(t, Available() == nil, "libvips") }

func write(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func encode(t *testing.T, im image.Image) []byte {
	var out bytes.Buffer
	if err := png.Encode(&out, im); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func decodeAll(path string, options Options) (pages []page.Image, err error) {
	f, err := Open(path, options)
	for n := 0; err == nil && n < f.Pages(); n++ {
		pages = append(pages, page.Image{})
		err = f.Decode(n, &pages[n])
	}
	return pages, err
}

// pillow writes, for every page of every file, its size and a 64×64 grey copy. A PDF's pages are
// its images as pdfimages extracts them, with no rendering.
const pillow = `
import subprocess, sys
from pathlib import Path
import numpy as np
from PIL import Image, ImageOps, ImageSequence
out, *files = map(Path, sys.argv[1:])
for file in files:
    if file.suffix == ".pdf":
        subprocess.run(["pdfimages", "-j", file, out / "image"], check=True, capture_output=True)
        pages = [Image.open(path).copy() for path in sorted(out.glob("image-*"))]
        [path.unlink() for path in out.glob("image-*")]
        if file.stem == "four-orientations":
            pages = [p.rotate(-90 * n, expand=True) for n, p in enumerate(pages)]
    else:
        frames = [Image.open(file)] if "pyramid" in file.name else ImageSequence.Iterator(Image.open(file))
        pages = [ImageOps.exif_transpose(frame) for frame in frames]
    for n, p in enumerate(pages):
        if p.mode.startswith("I;16"):
            p = Image.fromarray((np.asarray(p) >> 8).astype(np.uint8))
        small = p.convert("L").resize((64, 64), Image.Resampling.LANCZOS)
        (out / f"{file.name}.{n}").write_bytes(f"{p.width}x{p.height} ".encode() + small.tobytes())
`

func TestEveryFormatAgreesWithPillow(t *testing.T) {
	need(t)
	python := testenv.Program(t, "python3")
	testenv.Program(t, "pdfimages")
	testenv.Need(t, exec.Command(python, "-c", "import PIL, numpy").Run() == nil, "Pillow")
	all, _ := filepath.Glob(testenv.Data(t, "formats/*/*"))
	out := t.TempDir()
	args := []string{"-c", pillow, out}
	for _, file := range all {
		if testenv.Must(IsImage(file)) {
			args = append(args, file)
		}
	}
	if message, err := exec.Command(python, args...).CombinedOutput(); err != nil || len(args) < 40 {
		t.Fatalf("%d files: %v: %s", len(args), err, message)
	}
	for _, file := range args[3:] {
		name := filepath.Base(file)
		pages, err := decodeAll(file, Options{Grey: true})
		if wanted, _ := filepath.Glob(filepath.Join(out, name+".*")); err != nil || len(pages) != len(wanted) {
			t.Errorf("%s: %d pages, want %d: %v", name, len(pages), len(wanted), err)
			continue
		}
		for n, im := range pages {
			size, want, _ := bytes.Cut(read(t, filepath.Join(out, fmt.Sprint(name, ".", n))), []byte(" "))
			small, difference := page.NewImage(64, 64, 1), 0.0
			new(pixel.Resizer).Resize(small, im, im.Bounds())
			for i, level := range small.Pix {
				difference += float64(max(level, want[i])-min(level, want[i])) / float64(len(want))
			}
			tolerance := 1.5
			if name == "cmyk.jpg" || name == "ycck.jpg" {
				tolerance = 25 // Pillow converts without a colour profile
			}
			if got := fmt.Sprint(im.Width, "x", im.Height); got != string(size) || difference > tolerance {
				t.Errorf("%s page %d is %s, want %s; mean difference %.1f", name, n+1, got, size, difference)
			}
		}
	}
}

func TestAReducedPageShowsTheWholeOne(t *testing.T) {
	need(t)
	jpegs, _ := filepath.Glob(testenv.Data(t, "formats/jpeg/*.jpg"))
	jp2s, _ := filepath.Glob(testenv.Data(t, "formats/jp2/*.jp2"))
	halved := 0
	for _, path := range append(jpegs, jp2s...) {
		file := testenv.Must(Open(path, Options{Grey: true}))
		var whole, reduced page.Image
		testenv.Check(t, file.Decode(0, &whole))
		testenv.Check(t, file.DecodeReduced(0, 1, &reduced))
		if size := testenv.Must(file.Size(0)); size.Square != image.Pt(whole.Width, whole.Height) {
			t.Errorf("%s was said to be %v, and is %d×%d", path, size, whole.Width, whole.Height)
		}
		if reduced.Width < whole.Width {
			halved++
		}
		want, difference := page.NewImage(reduced.Width, reduced.Height, 1), 0.0
		new(pixel.Resizer).Resize(want, whole, whole.Bounds())
		for i, level := range reduced.Pix {
			difference += float64(max(level, want.Pix[i])-min(level, want.Pix[i])) / float64(len(want.Pix))
		}
		if difference > 8 || reduced.Width < whole.Width/2 {
			t.Errorf("%s: %d of %d wide, and %.1f levels off", path, reduced.Width, whole.Width, difference)
		}
	}
	if halved < len(jpegs)+2 {
		t.Errorf("only %d files were halved", halved)
	}
}

func TestColourIsKeptOnlyWhereThereIsSome(t *testing.T) {
	need(t)
	im := image.NewNRGBA(image.Rect(0, 0, 500, 900)) // transparent, and several bands high
	im.SetNRGBA(3, 0, color.NRGBA{A: 128})
	got, err := Read(write(t, "a[1].png", encode(t, im)), Options{})
	if err != nil || got.Channels != 1 || got.Pix[0] != 255 || got.Pix[3] != 127 {
		t.Fatalf("got %d channels, %v, %v", got.Channels, got.Pix[:4], err)
	}
	im.SetNRGBA(499, 899, color.NRGBA{R: 200, A: 255})
	got, err = Read(write(t, "wrong extension.tif", encode(t, im)), Options{})
	if err != nil || !bytes.Equal(got.Pix[8:12], []byte{255, 127, 127, 127}) || !bytes.HasSuffix(got.Pix, []byte{200, 0, 0}) {
		t.Fatalf("got %d channels, %v", got.Channels, err)
	}
}

func TestTruncatedFilesAreErrorsThatNameThem(t *testing.T) {
	need(t)
	var group sync.WaitGroup
	for _, name := range []string{
		"jpeg/exif-orientation-6.jpg", "page/SimplePage.png", "tiff/g4-min-is-white.tif", "tiff/g4-multipage-9.tif",
		"tiff/lzw-rgb-tiled.tif", "tiff/jpeg-ycbcr.tif", "tiff/bigtiff-rgb.tif", "jp2/rgb-lossless.jp2", "jp2/rgb-lossy-tiled.jp2",
		"pdf/ccitt.pdf", "pdf/book-page.pdf",
	} {
		data := read(t, testenv.Data(t, "formats/"+name))
		for _, size := range []int{0, 3, 20, len(data) / 2, len(data) * 2 / 3} {
			path := write(t, filepath.Base(name), data[:size])
			group.Go(func() {
				if _, err := decodeAll(path, Options{}); err == nil || !strings.HasPrefix(err.Error(), path) {
					t.Errorf("%s cut to %d bytes: %v", name, size, err)
				}
			})
		}
	}
	group.Wait()
}

func TestDamagedDataIsAnError(t *testing.T) {
	need(t)
	for _, name := range []string{
		"jpeg/exif-orientation-1.jpg", "page/SimplePage.png", "tiff/g4-min-is-white.tif", "tiff/lzw-bilevel.tif",
		"tiff/gray-16bit-deflate.tif", "tiff/jpeg-ycbcr.tif", "pdf/ccitt.pdf",
	} {
		data := read(t, testenv.Data(t, "formats/"+name))
		clear(data[len(data)/3 : len(data)*2/3]) // as a failed copy leaves it
		if _, err := decodeAll(write(t, filepath.Base(name), data), Options{}); err == nil {
			t.Errorf("%s was read with a third of it missing", name)
		}
	}
}

func TestHugeImageIsRefusedFromItsHeader(t *testing.T) {
	need(t)
	data := encode(t, image.NewGray(image.Rect(0, 0, 8, 8)))
	binary.BigEndian.PutUint32(data[16:], 30000)
	binary.BigEndian.PutUint32(data[20:], 20000)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	_, err := Read(write(t, "huge.png", data), Options{})
	if err == nil || !strings.Contains(err.Error(), "30000×20000 is 600 megapixels, over the limit of 500") {
		t.Fatal(err)
	}
}

func TestMissingLibraryNamesTheInstallLine(t *testing.T) {
	if err := load([]string{"no-such-library"}); !errors.Is(err, ErrMissing) || !strings.Contains(err.Error(), "apt install libvips42") {
		t.Fatal(err)
	}
}

func ExampleOpen() {
	file, err := Open("issue.pdf", Options{Grey: true})
	var im page.Image
	for n := 0; err == nil && n < file.Pages(); n++ {
		if err = file.Decode(n, &im); err == nil {
			fmt.Println(im.Width, im.Height)
		}
	}
}

func TestScanInPDFIsNotResampled(t *testing.T) {
	need(t)
	for pdf, scan := range map[string]string{
		"topaz-times-p1.pdf":          "topaz-times/topaz_times_1944-12-13_p1.tif",
		"ndnp-jpeg-with-ocr-text.pdf": "ndnp-ocr/park_record_1935-08-02_1289.jpg",
	} {
		got, err := Read(testenv.Data(t, "formats/pdf/"+pdf), Options{})
		want, scanErr := Read(testenv.Data(t, "pages/"+scan), Options{})
		if err != nil || scanErr != nil || len(got.Pix) != len(want.Pix) {
			t.Fatalf("%s: %d bytes, want %d: %v", pdf, len(got.Pix), len(want.Pix), errors.Join(err, scanErr))
		}
		difference := 0.0
		for i, level := range got.Pix {
			difference += float64(max(level, want.Pix[i])-min(level, want.Pix[i])) / float64(len(got.Pix))
		}
		if difference > 0.5 {
			t.Errorf("%s differs from its scan by %.2f levels a pixel", pdf, difference)
		}
	}
}
