package pixel

import (
	"image"
	"math"
	"testing"

	"golang.org/x/image/draw"
	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/page"
)

func TestResizeIsTheSameInAssembly(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		size, channels := rapid.IntRange(1, 100), rapid.SampledFrom([]int{1, 3}).Draw(t, "channels")
		src := page.NewImage(size.Draw(t, "width"), size.Draw(t, "height"), channels)
		src.Pix = drawLevels(t, len(src.Pix))
		width, height := size.Draw(t, "new width"), size.Draw(t, "new height")
		agree(t, func() []uint8 {
			dst := page.NewImage(width, height, channels)
			new(Resizer).Resize(dst, src, src.Bounds())
			return dst.Pix
		})
	})
}

func TestResizeAgreesWithXImage(t *testing.T) {
	window := &draw.Kernel{Support: 3, At: func(x float64) float64 {
		if x *= math.Pi; x == 0 {
			return 1
		}
		return 3 * math.Sin(x) * math.Sin(x/3) / (x * x)
	}}
	var r Resizer
	testenv.Property(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 90)
		channels := rapid.SampledFrom([]int{1, 3}).Draw(t, "channels")
		src := page.NewImage(size.Draw(t, "width")+3, size.Draw(t, "height")+5, channels)
		for i := range src.Pix {
			src.Pix[i] = uint8(64 + i*i%127) // far enough from the limits that neither pass clips
		}
		dst := page.NewImage(size.Draw(t, "new width"), size.Draw(t, "new height"), channels)
		r.Resize(dst, src, page.Box{X0: 2, Y0: 4, X1: int32(src.Width - 1), Y1: int32(src.Height - 1)})

		want := image.NewRGBA(image.Rect(0, 0, dst.Width, dst.Height))
		window.Scale(want, want.Rect, src.Std(), image.Rect(2, 4, src.Width-1, src.Height-1), draw.Src, nil)
		for i, level := range dst.Pix {
			if other := want.Pix[i/channels*4+i%channels]; math.Abs(float64(level)-float64(other)) > 2 {
				t.Fatalf("byte %d is %d, x/image has %d", i, level, other)
			}
		}
	})
}

func BenchmarkResize(b *testing.B) {
	src, dst := page.NewImage(900, 900, 1), page.NewImage(page.Side, page.Side, 1)
	var r Resizer
	for b.Loop() {
		r.Resize(dst, src, src.Bounds())
	}
}
