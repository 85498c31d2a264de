package crop

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/pixel"
	"foxing/internal/testenv"
	"foxing/layout"
	"foxing/page"
)

func outline(x0, y0, x1, y1 int) []page.Point {
	quad := page.Box{X0: int32(x0), Y0: int32(y0), X1: int32(x1), Y1: int32(y1)}.Quad()
	return quad[:]
}

func crops(im page.Image, l *layout.Layout, stride int) (all []Crop) {
	for crop := range new(Cutter).Crops(im, l, stride) {
		crop.Pix = slices.Clone(crop.Pix)
		all = append(all, crop)
	}
	return all
}

// Regions of the crop's own width are not resampled, so every row can be followed from the page.
func TestEveryRowIsShownWhereTheCropSays(t *testing.T) {
	im := page.NewImage(2*page.Side, 700, 1)
	for i := range im.Pix {
		im.Pix[i] = uint8(i * i >> 7)
	}
	testenv.Property(t, func(t *rapid.T) {
		var l layout.Layout
		var column []uint8
		for i := range rapid.IntRange(1, 5).Draw(t, "regions") {
			x, top := i%2*page.Side, rapid.IntRange(0, 199).Draw(t, "top")
			bottom := top + rapid.IntRange(1, 500).Draw(t, "height")
			l.Regions = append(l.Regions, layout.Region{Polygon: outline(x, top, x+page.Side, bottom)})
			for y := top; y < bottom; y++ {
				column = append(column, im.Row(y)[x:][:page.Side]...)
			}
		}
		stride, shown := rapid.IntRange(20, page.Side).Draw(t, "stride"), 0
		for i, crop := range crops(im, &l, stride) {
			want := column[crop.Offset*page.Side:][:min(page.Side*page.Side, len(column))]
			if crop.Offset != min(i*stride, (len(column)-len(want))/page.Side) || !bytes.HasPrefix(crop.Pix, want) || crop.Text != nil {
				t.Fatalf("crop %d at %d is not that part of the column", i, crop.Offset)
			}
			for _, part := range crop.Regions {
				if part.Y1-part.Y0 != part.Bottom-part.Top || !bytes.Equal(crop.Row(int(part.Top)), im.Row(int(part.Y0))[part.X0:part.X1]) {
					t.Fatalf("crop %d does not show %+v", i, part)
				}
			}
			shown = crop.Offset*page.Side + len(want)
		}
		if shown != len(column) {
			t.Fatalf("%d of %d rows are shown", shown/page.Side, len(column)/page.Side)
		}
	})
}

func TestScrapKeepsItsColumnsScale(t *testing.T) {
	im := page.NewImage(1000, 1000, 3)
	l := layout.Layout{Regions: []layout.Region{{Polygon: outline(450, 0, 490, 20)}, {Polygon: outline(100, 50, 836, 450)}}}
	if got := crops(im, &l, DefaultStride); len(got) != 1 || got[0].Regions[0].Bottom != 10 || got[0].Regions[1].Bottom != 210 {
		t.Errorf("got %+v", got[0].Regions)
	}
}

func TestAShortParagraphOfANarrowColumnFillsTheWidth(t *testing.T) {
	l := layout.Layout{Regions: []layout.Region{
		{Polygon: outline(368, 0, 736, 200)}, {Polygon: outline(368, 200, 736, 300)}, {Polygon: outline(0, 295, 736, 995)},
	}}
	if got := crops(page.NewImage(1000, 1000, 1), &l, DefaultStride)[0].Regions; got[1].Bottom-got[1].Top != 100 {
		t.Errorf("got %+v", got)
	}
}

func TestTextFollowsTheWindow(t *testing.T) {
	region := layout.Region{Polygon: outline(0, 0, page.Side, 500)}
	for _, i := range []int{1, 0, 2, 3, 4} {
		region.Lines = append(region.Lines, layout.Line{Text: fmt.Sprint(i), Polygon: outline(0, 100*i, 300, 100*i+90)})
	}
	for _, region := range []layout.Region{region, {Polygon: region.Polygon, Text: "0\n1\n2\n3\n4"}} {
		var got []string
		for _, crop := range crops(page.NewImage(400, 500, 1), &layout.Layout{Regions: []layout.Region{region}}, DefaultStride) {
			got = append(got, strings.ReplaceAll(*crop.Text, "\n", ""))
		}
		if !slices.Equal(got, []string{"0123", "1234", "1234"}) {
			t.Errorf("got %q", got)
		}
	}
}

func TestSkewIsTakenOutAndNeighboursAreHidden(t *testing.T) {
	for _, degrees := range []float64{0, 4, -90, 178} {
		// The region is an L with a black bar at rows 100 to 120. Its notch and its surroundings are black too.
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		im, l := page.NewImage(1200, 1200, 1), layout.Layout{Skew: float32(degrees), Regions: make([]layout.Region, 1)}
		for i := range im.Pix {
			px, py := float64(i%1200-600), float64(i/1200-600)
			x, y := (cos*px-sin*py)/2+184, (sin*px+cos*py)/2+184
			if 100 <= y && y < 120 || x > 210 && y > 310 || max(math.Abs(x-184), math.Abs(y-184)) > 190 {
				im.Pix[i] = 0
			}
		}
		for _, q := range [][2]float64{{0, 0}, {368, 0}, {368, 300}, {200, 300}, {200, 368}, {0, 368}} {
			x, y := 2*(q[0]-184), 2*(q[1]-184)
			l.Regions[0].Polygon = append(l.Regions[0].Polygon, page.Point{X: float32(600 + cos*x + sin*y), Y: float32(600 + cos*y - sin*x)})
		}
		crop := crops(im, &l, DefaultStride)[0]
		for y := range page.Side {
			row := crop.Row(y)[2 : page.Side-2]
			if 102 <= y && y < 118 && slices.Max(row) > 30 || (y < 98 || y > 122) && slices.Min(row) < 225 {
				t.Fatalf("at %g degrees, row %d has levels from %d to %d", degrees, y, slices.Min(row), slices.Max(row))
			}
		}
	}
}

func TestAnyOutlineGivesWholeCrops(t *testing.T) {
	im := page.NewImage(300, 200, 3)
	coordinate := rapid.Float32Range(-100, 400)
	testenv.Property(t, func(t *rapid.T) {
		l := layout.Layout{Skew: rapid.SampledFrom([]float32{0, 0.3, -8, 90}).Draw(t, "skew"), Regions: make([]layout.Region, 2)}
		for i := range 8 {
			l.Regions[i%2].Polygon = append(l.Regions[i%2].Polygon, page.Point{X: coordinate.Draw(t, "x"), Y: coordinate.Draw(t, "y")})
		}
		for _, crop := range crops(im, &l, page.Side) {
			if len(crop.Regions) == 0 || slices.Min(crop.Pix) != page.White {
				t.Fatalf("crop at %d has %d regions and level %d", crop.Offset, len(crop.Regions), slices.Min(crop.Pix))
			}
		}
	})
}

func TestAHalvedPageGivesTheSameCrops(t *testing.T) {
	whole, half := page.NewImage(2001, 1601, 1), page.NewImage(1000, 800, 1)
	for i := range whole.Pix {
		whole.Pix[i] = uint8(128 + 60*math.Sin(float64(i%whole.Width)/20) + 60*math.Sin(float64(i/whole.Width)/20))
	}
	new(pixel.Resizer).Resize(half, whole, page.Box{X1: 2000, Y1: 1600})
	for _, skew := range []float32{0, 2} {
		l := &layout.Layout{Width: 2001, Height: 1601, Skew: skew, Regions: []layout.Region{
			{Polygon: outline(101, 99, 1000, 1500)}, {Polygon: outline(1100, 101, 1901, 1500)},
		}}
		if got := Halvings(l); got != 1 {
			t.Fatalf("columns of 800 pixels can be halved %d times", got)
		}
		want, got := crops(whole, l, DefaultStride), crops(half, l, DefaultStride)
		for i, crop := range want {
			difference := 0.0
			for at, level := range crop.Pix {
				difference += math.Abs(float64(level)-float64(got[i].Pix[at])) / float64(len(crop.Pix))
			}
			if difference > 3 || !slices.Equal(crop.Regions, got[i].Regions) {
				t.Errorf("skew %g, crop %d: differs by %.1f levels; regions %v, want %v", skew, i, difference, got[i].Regions, crop.Regions)
			}
		}
	}
}
