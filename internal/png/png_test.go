package png_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	stdpng "image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/png"
	"foxing/internal/testenv"
	"foxing/page"
)

func Example() {
	var encoder png.Encoder
	file := encoder.Encode(nil, page.NewImage(page.Side, page.Side, 1))

	var im page.Image
	err := png.Decode(file, &im)
	fmt.Println(im.Width, im.Height, im.Channels, err)
	// Output: 368 368 1 <nil>
}

// drawImage makes runs of any length from a few or many colours, with very uneven frequencies.
func drawImage(t *rapid.T) page.Image {
	im := page.NewImage(rapid.IntRange(1, 700).Draw(t, "width"), rapid.IntRange(1, 60).Draw(t, "height"),
		rapid.SampledFrom([]int{1, 3}).Draw(t, "channels"))
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	colours := rapid.SampledFrom([]int{1, 2, 20, 256, 257, 5000}).Draw(t, "colours")
	longest := rapid.SampledFrom([]int{1, 4, 100, 2000}).Draw(t, "longest run")
	skewed, smooth := rapid.Bool().Draw(t, "skewed"), rapid.Bool().Draw(t, "rows alike")
	for at := 0; at < len(im.Pix); {
		pick := r.IntN(colours)
		if skewed {
			pick = int(r.ExpFloat64()*1.5) % colours
		}
		colour := binary.LittleEndian.AppendUint32(nil, uint32(pick)*0x9e3779b1)
		for n := 1 + r.IntN(longest); n > 0 && at < len(im.Pix); n-- {
			at += copy(im.Pix[at:], colour[:im.Channels])
		}
	}
	for y := 1; smooth && y < im.Height; y++ {
		if r.IntN(8) > 0 {
			copy(im.Row(y), im.Row(y-1))
		}
	}
	return im
}

func same(a, b page.Image) bool {
	return a.Width == b.Width && a.Height == b.Height && a.Channels == b.Channels && bytes.Equal(a.Pix, b.Pix)
}

func TestBothDecodersReadWhatWasEncoded(t *testing.T) {
	var (
		reused png.Encoder
		got    page.Image
	)
	testenv.Property(t, func(t *rapid.T) {
		im := drawImage(t)
		if rapid.IntRange(0, 9).Draw(t, "tall") == 0 { // of several bands
			copies := 1 + 1<<20/len(im.Pix)
			im.Pix, im.Height = bytes.Repeat(im.Pix, copies), copies*im.Height
		}
		reused.Small = rapid.Bool().Draw(t, "small")
		file := (&png.Encoder{Small: reused.Small}).Encode(nil, im)
		if again := reused.Encode([]byte("x"), im); string(again) != "x"+string(file) {
			t.Fatal("a used encoder appends other bytes than a new one")
		}
		if err := png.DecodeForeign(file, &got); err != nil || !same(got, im) {
			t.Fatalf("image/png reads other pixels (error: %v)", err)
		}
		clear(got.Pix)
		if !png.DecodeOwn(file, &got) || !same(got, im) {
			t.Fatal("the fast decoder declines the file or reads other pixels")
		}
	})
}

// The chunk's checksum is repaired, so that the damage reaches the inflater.
func TestDamageIsJudgedAsImagePNGJudgesIt(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		file := new(png.Encoder).Encode(nil, drawImage(t))
		start, end := bytes.Index(file, []byte("IDAT")), len(file)-16
		for range 10 {
			damaged := bytes.Clone(file)
			damaged[rapid.IntRange(start+4, end-1).Draw(t, "byte")] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
			binary.BigEndian.PutUint32(damaged[end:], crc32.ChecksumIEEE(damaged[start:end]))
			var got, want page.Image
			if png.DecodeOwn(damaged, &got) && (png.DecodeForeign(damaged, &want) != nil || !same(got, want)) {
				t.Fatal("the fast decoder accepts what image/png refuses or reads differently")
			}
		}
		if png.Decode(file[:rapid.IntRange(0, len(file)-1).Draw(t, "cut")], new(page.Image)) == nil {
			t.Fatal("a truncated file was accepted")
		}
	})
}

func TestOtherProgramsFiles(t *testing.T) {
	one := image.Rect(0, 0, 1, 1)
	for name, c := range map[string]struct {
		source image.Image
		want   []uint8
	}{
		"grey":        {&image.Gray{Pix: []uint8{7}, Stride: 1, Rect: one}, []uint8{7}},
		"16-bit grey": {&image.Gray16{Pix: []uint8{7, 200}, Stride: 2, Rect: one}, []uint8{7}},
		"RGB":         {&image.RGBA{Pix: []uint8{1, 2, 3, 255}, Stride: 4, Rect: one}, []uint8{1, 2, 3}},
		"translucent": {&image.NRGBA{Pix: []uint8{0, 0, 255, 51}, Stride: 4, Rect: one}, []uint8{204, 204, 255}},
		"paletted":    {image.NewPaletted(one, color.Palette{color.RGBA{9, 8, 7, 255}}), []uint8{9, 8, 7}},
	} {
		var file bytes.Buffer
		if err := stdpng.Encode(&file, c.source); err != nil {
			t.Fatal(err)
		}
		var got page.Image
		if err := png.Decode(file.Bytes(), &got); err != nil || !bytes.Equal(got.Pix, c.want) {
			t.Errorf("%s: got %v, want %v (error: %v)", name, got.Pix, c.want, err)
		}
	}
}

func TestAFalseSizeIsRefused(t *testing.T) {
	for side, want := range map[uint32]string{100_000: "the limit is", 10_000: "too short"} {
		file := new(png.Encoder).Encode(nil, page.NewImage(1, 1, 1))
		binary.BigEndian.PutUint32(file[16:], side)
		binary.BigEndian.PutUint32(file[20:], side)
		binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
		if err := png.Decode(file, new(page.Image)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("side %d: got %v, want %q", side, err, want)
		}
	}
}

func TestALargeImage(t *testing.T) {
	im := page.NewImage(3000, 4000, 1)
	for i := 0; i < len(im.Pix)/2; i += 7 {
		im.Pix[i] = uint8(i >> 3)
	}
	file := new(png.Encoder).Encode(nil, im)
	var fast, standard page.Image
	if !png.DecodeOwn(file, &fast) || png.DecodeForeign(file, &standard) != nil || !same(fast, im) || !same(standard, im) {
		t.Error("the pixels did not survive")
	}
}
