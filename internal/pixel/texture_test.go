package pixel

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/page"
)

func TestLevelKernelsMatchTheirFormulas(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		n, r := 3*rapid.IntRange(0, 40).Draw(t, "pixels"), drawRandom(t)
		a, b, c := drawLevels(t, n), drawLevels(t, n), drawLevels(t, n)
		from, to, share, gain := uint8(r.Uint32()), uint8(r.Uint32()), r.Float64(), r.NormFloat64()*4
		press := Press{Paper: max(from, to), Ink: min(from, to), Cut: uint8(r.IntN(128)), Gain: 3 * share}
		f := func(level uint8) float64 { return float64(level) }
		for name, kernel := range map[string]struct {
			run  func(dst []uint8)
			want func(i int) float64
		}{
			"Mix":    {func(dst []uint8) { Mix(dst, b, to, share) }, func(i int) float64 { return f(a[i]) + (f(to)-f(a[i]))*share*f(b[i])/255 }},
			"Ramp":   {func(dst []uint8) { Ramp(dst, b, from, to, gain) }, func(i int) float64 { return f(to) + gain*(f(b[i])-f(from)) }},
			"Offset": {func(dst []uint8) { Offset(dst, b, c) }, func(i int) float64 { return f(a[i]) + f(b[i]) - f(c[i]) }},
			"Split":  {func(dst []uint8) { Split(dst[:n/3], dst[n/3:], dst[2*n/3:], b) }, func(i int) float64 { return f(b[i%(n/3)*3+i/(n/3)]) }},
			"Join":   {func(dst []uint8) { Join(dst, b[:n/3], b[n/3:], b[2*n/3:]) }, func(i int) float64 { return f(b[i%3*(n/3)+i/3]) }},
			"Press": {func(dst []uint8) { press.Print(dst, b, c) }, func(i int) float64 {
				ink := (max(f(press.Paper)-f(b[i]), 0)*f(c[i])/EvenPressure - f(press.Cut)) * press.Gain
				return f(max(a[i], press.Paper)) - min(max(ink, 0), f(press.Paper-press.Ink))
			}},
		} {
			guard := make([]uint8, 64)
			got := agree(t, func() []uint8 {
				dst := slices.Concat(a, guard)
				kernel.run(dst[:n])
				return dst
			})
			for i := range n {
				if want := min(max(kernel.want(i), 0), 255); math.Abs(f(got[i])-want) > 1.1 {
					t.Fatalf("%s: byte %d is %d, want %.1f", name, i, got[i], want)
				}
			}
			if !bytes.Equal(got[n:], guard) {
				t.Fatalf("%s wrote past the end", name)
			}
		}
	})
}

func TestPlaneKernelsAgree(t *testing.T) {
	var reused Field
	testenv.Property(t, func(t *rapid.T) {
		width, height := rapid.IntRange(1, 150).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height")
		plane, r := drawLevels(t, width*height), drawRandom(t)
		var mesh Mesh
		mesh.Reset(width, height)
		reach := rapid.SampledFrom([]float64{0, 1, 200}).Draw(t, "reach")
		for i := range mesh.Shifts {
			mesh.Shifts[i] = page.Point{X: float32(reach * r.NormFloat64()), Y: float32(reach * r.NormFloat64())}
		}
		seed, quality, cell, deviation := r.Uint64(), 1+r.IntN(100), math.Exp(4*r.Float64())/2, math.Exp(8*r.Float64())
		field := &reused
		got := agree(t, func() []uint8 {
			out := slices.Concat(plane, plane, plane)
			mesh.Warp(out[:len(plane)], 200, new(page.Image))
			new(Quantiser).Apply(out[len(plane):2*len(plane)], width, quality)
			var g Gaussian
			g.Reset(cell)
			field.Reset(width, 100)
			field.AddNoise(seed, cell, 2*cell, deviation)
			field.AddShape(cell, cell, deviation, func(x, y float64) float64 { return math.Sin(x + y) })
			for y := range height {
				g.Rows(out[2*len(plane)+y*width : 3*len(plane)][:min(3, height-y)*width], plane, width, y)
				out = append(out, field.Row(y)...)
			}
			field = new(Field)
			points := []page.Point{{X: -9, Y: 3}, {X: float32(cell), Y: float32(deviation)}, {X: float32(width) / 3, Y: float32(height) / 2}}
			mesh.Move(points)
			pen := Pen{X: -points[2].X, Y: -points[2].Y, WayX: float32(reach), WayY: float32(quality - 50), Reach: float32(cell), Slope: 90, Full: 240}
			drawn := slices.Concat(plane, make([]uint8, 8))
			pen.Draw(drawn, width, width, height)
			g.Reset(cell / 20)
			g.Rows(out[2*len(plane):][:width], plane, width, 0)
			field.Reset(width, 100)
			field.AddClouds(seed, cell, 9*cell, deviation)
			field.AddGrain(seed, cell/4, cell/4, deviation)
			out = slices.Concat(fmt.Append(out, points), drawn, field.Rows(height, 5))
			return out
		})
		if reach == 0 && !bytes.Equal(got[:len(plane)], plane) {
			t.Fatal("a mesh without shifts changed the plane")
		}

		want, wide := Moments{}, 1+r.IntN(width)
		for i, level := range plane {
			if a, b := int(level), int(got[i]); i%width < wide {
				want = Moments{want.Count + 1, want.A + a, want.B + b, want.AA + a*a, want.BB + b*b, want.AB + a*b}
			}
		}
		if m := Compare(plane, got, width, wide, height); m != want {
			t.Fatalf("Compare gives %v, want %v", m, want)
		}
	})
}

func correlation(m Moments) float64 {
	n, a, b := float64(m.Count), float64(m.A), float64(m.B)
	return (n*float64(m.AB) - a*b) / math.Sqrt((n*float64(m.AA)-a*a)*(n*float64(m.BB)-b*b))
}

func TestNoiseHasItsDeviationAndNeverRepeats(t *testing.T) {
	t.Run("noise", func(t *testing.T) { checkNoise(t, (*Field).AddNoise) })
	t.Run("grain", func(t *testing.T) { checkNoise(t, (*Field).AddGrain) })
}

func checkNoise(t *testing.T, add func(*Field, uint64, float64, float64, float64)) {
	const width, height, side = 3000, 1200, 96
	var field Field
	field.Reset(width, 128)
	add(&field, 1, 2, 2, 20)
	var plane []uint8
	for y := range height {
		plane = append(plane, field.Row(y)...)
	}
	m := Compare(plane, plane, width, width, height)
	mean := float64(m.A) / float64(m.Count)
	if deviation := math.Sqrt(float64(m.AA)/float64(m.Count) - mean*mean); math.Abs(mean-128) > 0.5 || math.Abs(deviation-20) > 0.5 {
		t.Errorf("the mean is %.2f and the deviation %.2f, want 128 and 20", mean, deviation)
	}
	// A window holds some 500 independent values, so chance alone gives up to about 0.2.
	for lag := 8; lag < width-side; lag++ {
		down := lag % (height - side)
		for _, at := range []int{lag, max(down, 8) * width, down*width + lag} {
			if c := correlation(Compare(plane, plane[at:], width, side, side)); math.Abs(c) > 0.25 {
				t.Fatalf("the texture at %d, %d has a correlation of %.2f with that at the corner", at%width, at/width, c)
			}
		}
	}
}

func TestAShapeLiesWhereItIsAskedFor(t *testing.T) {
	var field Field
	field.Reset(200, 0)
	field.AddShape(7.3, 11, 300, func(x, y float64) float64 { return (x + y) / 300 })
	for y := range 50 {
		for x, level := range field.Row(y) {
			if math.Abs(float64(level)-float64(x+y+1)) > 2 {
				t.Fatalf("at %d, %d the level is %d", x, y, level)
			}
		}
	}
}

func TestTheQuantiserDoesWhatJPEGDoes(t *testing.T) {
	im := image.NewGray(image.Rect(0, 0, 75, 43))
	for i := range im.Pix {
		im.Pix[i] = uint8(128 + 100*math.Sin(float64(i%75*(i/75))/9))
	}
	for _, quality := range []int{5, 30, 75} {
		var file bytes.Buffer
		if err := jpeg.Encode(&file, im, &jpeg.Options{Quality: quality}); err != nil {
			t.Fatal(err)
		}
		decoded, err := jpeg.Decode(&file)
		if err != nil {
			t.Fatal(err)
		}
		got := bytes.Clone(im.Pix)
		new(Quantiser).Apply(got, 75, quality)
		var harm, miss float64
		for i, level := range got {
			want := float64(decoded.(*image.Gray).GrayAt(i%75, i/75).Y)
			harm, miss = harm+math.Abs(want-float64(im.Pix[i])), miss+math.Abs(want-float64(level))
		}
		if miss > harm/8 {
			t.Errorf("quality %d: JPEG changes the levels by %.0f in all, and we miss its result by %.0f", quality, harm, miss)
		}
	}
}
