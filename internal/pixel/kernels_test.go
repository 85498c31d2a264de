package pixel

import (
	"bytes"
	"hash/adler32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
)

// agree runs a kernel with and without assembly, and returns the result if it is the same.
func agree(t *rapid.T, kernel func() []uint8) []uint8 {
	first, was, wasWide := kernel(), accelerated, wide
	defer func() { accelerated, wide = was, wasWide }()
	wide = false
	if narrow := kernel(); !bytes.Equal(first, narrow) {
		t.Fatalf("AVX-512 gives\n%v\nAVX2 gives\n%v", first, narrow)
	}
	accelerated = false
	if plain := kernel(); !bytes.Equal(first, plain) {
		t.Fatalf("assembly gives\n%v\nplain Go gives\n%v", first, plain)
	}
	return first
}

func drawRandom(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

// drawLevels returns random bytes, of which some, none or all are white.
func drawLevels(t *rapid.T, n int) []uint8 {
	r, white := drawRandom(t), rapid.SampledFrom([]float64{0, 0.5, 0.98, 1}).Draw(t, "white")
	levels := bytes.Repeat([]uint8{255}, n)
	for i := range levels {
		if r.Float64() >= white {
			levels[i] = uint8(r.Uint32())
		}
	}
	return levels
}

func drawMask(t *rapid.T, n int) []uint8 {
	mask := drawLevels(t, n)
	for i, level := range mask {
		mask[i] = ^(level / 255 * 255)
	}
	return mask
}

func TestRowKernelsMatchTheirFormulas(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		n, weight := 3*rapid.IntRange(0, 70).Draw(t, "pixels"), rapid.IntRange(0, Whole).Draw(t, "weight")
		a, b, mask := drawLevels(t, n), drawLevels(t, n), drawMask(t, n)
		mix := func(x, y uint8) uint8 {
			return uint8(math.Round((float64(x)*float64(weight) + float64(y)*float64(Whole-weight)) / Whole))
		}
		var grey Palette
		for i := range grey {
			grey[i] = Pack([3]uint8{uint8(i), uint8(i + 1), uint8(i + 2)})
		}
		for name, c := range map[string]struct {
			run  func(dst []uint8)
			want func(i int) uint8
		}{
			"Blend":      {func(dst []uint8) { Blend(dst, b, weight) }, func(i int) uint8 { return mix(a[i], b[i]) }},
			"Shade":      {func(dst []uint8) { Shade(dst, mask, weight) }, func(i int) uint8 { return mix(a[i], a[i]&^mask[i]) }},
			"Add":        {func(dst []uint8) { Add(dst, dst, b) }, func(i int) uint8 { return a[i] + b[i] }},
			"Subtract":   {func(dst []uint8) { Subtract(dst, a, b) }, func(i int) uint8 { return a[i] - b[i] }},
			"GreyToRGB":  {func(dst []uint8) { GreyToRGB(dst, b[:n/3]) }, func(i int) uint8 { return b[i/3] }},
			"Colourise":  {func(dst []uint8) { Colourise(dst, b[:n/3], &grey) }, func(i int) uint8 { return b[i/3] + uint8(i%3) }},
			"Mirror":     {func(dst []uint8) { Mirror(dst, b, 1) }, func(i int) uint8 { return b[n-1-i] }},
			"Mirror RGB": {func(dst []uint8) { Mirror(dst, b, 3) }, func(i int) uint8 { return b[n-3-i/3*3+i%3] }},
		} {
			guard := make([]uint8, 64)
			got := agree(t, func() []uint8 {
				dst := slices.Concat(a, guard)
				c.run(dst[:n])
				return dst
			})
			for i := range n {
				if got[i] != c.want(i) {
					t.Fatalf("%s: byte %d is %d, want %d", name, i, got[i], c.want(i))
				}
			}
			if !bytes.Equal(got[n:], guard) {
				t.Fatalf("%s wrote past the end", name)
			}
		}
	})
}

func TestImageKernelsAgree(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 150).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height")
		channels := rapid.SampledFrom([]int{1, 1, 3}).Draw(t, "channels")
		src, r := drawLevels(t, width*height*channels), drawRandom(t)
		reach := rapid.SampledFrom([]int{Unit / 10, 3 * Unit}).Draw(t, "distortion")
		off := func() int { return r.IntN(2*reach) - reach }
		m := Affine{Unit + off(), off(), 20 * off(), off(), Unit + off(), 20 * off()}
		agree(t, func() []uint8 {
			dst := make([]uint8, 2*len(src))
			Blur(dst, src, width, height, channels)
			Warp(dst[len(src):], src, width, height, channels, m)
			return dst
		})
	})
}

func TestStencilsAgree(t *testing.T) {
	var reused Stencil
	testenv.Property(t, func(t *rapid.T) {
		cells := rapid.IntRange(1, 50).Draw(t, "cells")
		size, mask := cells+rapid.IntRange(0, 120).Draw(t, "growth"), drawMask(t, cells*cells)
		s := &reused
		agree(t, func() (all []uint8) {
			s.Enlarge(mask, cells, cells, size)
			for y := range size {
				all = append(all, s.Row(y)...)
			}
			s = new(Stencil)
			return all
		})
	})
}

func TestMarkBelowAgrees(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		mask, r := drawMask(t, rapid.IntRange(0, 100).Draw(t, "n")), drawRandom(t)
		values := make([]float32, 2*len(mask))
		for i := range values {
			values[i] = float32(r.IntN(6)) // few values, so that some tie
		}
		agree(t, func() []uint8 {
			dst := bytes.Clone(mask)
			MarkBelow(dst, values, values[len(mask):], 2)
			return dst
		})
	})
}

func TestCompressionKernelsAgree(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		data, r := drawLevels(t, 1+drawRandom(t).IntN(20_000)), drawRandom(t)
		var codes Codes
		for i := range 256 {
			n := min(MaxCodeBits, 1+r.IntN(2*MaxCodeBits))
			codes.Set(uint8(i), uint16(r.IntN(1<<n)), n)
		}
		cut := r.IntN(len(data))
		agree(t, func() []uint8 {
			if got, want := Adler32(Adler32(1, data[:len(data)/3]), data[len(data)/3:]), adler32.Checksum(data); got != want {
				t.Fatalf("Adler32 is %x, want %x", got, want)
			}
			flags := make([]uint8, (len(data)-1)/Chunk)
			Repeats(flags, data)
			var w BitWriter
			w.Reserve(2 * len(data))
			w.WriteSymbols(data[:cut], &codes)
			w.WriteSymbols(data[cut:], &codes)
			return append(flags, w.Bytes()...)
		})
	})
}
