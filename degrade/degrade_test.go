package degrade_test

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foxing/degrade"
	"foxing/internal/pixel"
	"foxing/internal/settings"
	"foxing/internal/testenv"
	"foxing/page"
)

func steps(t *testing.T, source string) (list []degrade.Step) {
	t.Helper()
	if err := settings.Decode("test", []byte(source), &list); err != nil {
		t.Fatal(err)
	}
	return list
}

// printed returns a page with white margins and bands of uneven ink.
func printed(width, height, channels int) *page.Page {
	p := &page.Page{Image: page.NewImage(width, height, channels)}
	for y := range height {
		for x := 8; x < width-8 && y%16 > 5; x++ {
			page.Image{Pix: p.Row(y)[x*channels:][:channels]}.Fill(uint8(x*x + 31*y))
		}
	}
	return p
}

func even(level uint8) *page.Page {
	p := &page.Page{Image: page.NewImage(page.Side, page.Side, 1)}
	p.Fill(level)
	return p
}

// values returns what the page's first effect recorded under a name.
func values(p *page.Page, name string) (found []float64) {
	for _, value := range p.Effects[0].Values {
		if value.Name == name {
			found = append(found, value.Number)
		}
	}
	return found
}

func drawSteps(t *rapid.T, names []string) (list []degrade.Step) {
	for _, name := range rapid.SliceOfN(rapid.SampledFrom(names), 1, 5).Draw(t, "effects") {
		step, err := degrade.NewStep(name)
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, step)
	}
	return list
}

func TestAPageOfAnySizeDependsOnlyOnSeedAndIndex(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		list := degrade.AtSeverity(drawSteps(t, degrade.Names()), rapid.Float64Range(0, 1).Draw(t, "severity"))
		seed := rapid.Uint64().Draw(t, "seed")
		width, height := rapid.IntRange(1, 400).Draw(t, "width"), rapid.IntRange(1, 400).Draw(t, "height")
		channels := rapid.SampledFrom([]int{1, 3})
		in, out := channels.Draw(t, "channels in"), channels.Draw(t, "channels out")

		used := degrade.New(list, out)
		used.Apply(printed(300, 200, 1), seed, 0)
		a, b := printed(width, height, in), printed(width, height, in)
		used.Apply(a, seed, 1)
		degrade.New(list, out).Apply(b, seed, 1)
		if !reflect.DeepEqual(a, b) {
			t.Fatal("an earlier page changed this one")
		}
		if a.Width != width || a.Height != height || a.Channels > max(in, out) || len(a.Pix) != width*height*a.Channels {
			t.Fatalf("the page became %d×%d×%d", a.Width, a.Height, a.Channels)
		}
	})
}

func TestRGBIsTreatedAsThreeGreys(t *testing.T) {
	coloured := strings.Fields(`colour_jitter paper_tone paper_fibre yellowed_edges foxing tide_lines stamps pen_marks
		tears wormholes binarisation`)
	colourless := slices.DeleteFunc(degrade.Names(), func(name string) bool { return slices.Contains(coloured, name) })
	testenv.Property(t, func(t *rapid.T) {
		d, index := degrade.New(drawSteps(t, colourless), 3), rapid.Int64().Draw(t, "index")
		grey, rgb := printed(210, 130, 1), printed(210, 130, 3)
		d.Apply(grey, 0, index)
		d.Apply(rgb, 0, index)
		want := make([]uint8, len(rgb.Pix))
		pixel.GreyToRGB(want, grey.Pix)
		if !bytes.Equal(rgb.Pix, want) {
			t.Fatal("the results differ")
		}
	})
}

func TestStepsHaveIndependentCoins(t *testing.T) {
	const pages = 20_000
	d := degrade.New(steps(t, "[{effect: blur, probability: 0.3}, {effect: blur, probability: 0.3}]"), 1)
	var counts [3]float64
	for i := range int64(pages) {
		p := printed(1, 1, 1)
		d.Apply(p, 0, i)
		counts[len(p.Effects)]++
	}
	for applied, want := range []float64{0.49, 0.42, 0.09} {
		if got := counts[applied] / pages; math.Abs(got-want) > 0.012 {
			t.Errorf("%d steps applied to %.3f of pages, want %.2f", applied, got, want)
		}
	}
}

func TestAddingAStepLeavesTheOthersAlone(t *testing.T) {
	a, b := even(255), even(255)
	degrade.New(steps(t, "[{effect: holes}]"), 1).Apply(a, 1, 2)
	degrade.New(steps(t, "[{effect: water_stains}, {effect: holes}]"), 1).Apply(b, 1, 2)
	if !reflect.DeepEqual(a.Effects[0], b.Effects[1]) {
		t.Errorf("%v became %v", a.Effects[0], b.Effects[1])
	}
}

func TestSpecksComeAtTheirRate(t *testing.T) {
	for _, rate := range []float64{0, 0.004, 0.3, 1} {
		p := even(128)
		degrade.New(steps(t, fmt.Sprintf("[{effect: salt_and_pepper, rate: %v}]", rate)), 1).Apply(p, 0, 0)
		// Pepper falls second and hides some of the salt.
		for level, share := range map[uint8]float64{0: rate, 255: rate * (1 - rate)} {
			want := share * float64(len(p.Pix))
			if got := float64(bytes.Count(p.Pix, []byte{level})); math.Abs(got-want) > 4*math.Sqrt(want*(1-share)) {
				t.Errorf("rate %v: %v pixels of level %d, want about %.0f", rate, got, level, want)
			}
		}
	}
}

func TestRulesStartOnBlankPaperAndAreRecorded(t *testing.T) {
	horizontal, vertical := degrade.New(steps(t, "[{effect: horizontal_rules}]"), 1), degrade.New(steps(t, "[{effect: vertical_rules}]"), 1)
	for i := range int64(100) {
		p := printed(page.Side, page.Side, 1)
		horizontal.Apply(p, 0, i)
		for k, y := range values(p, "y") {
			length := int(values(p, "length")[k])
			if int(y)%16 > 5 || length < 50 || bytes.Count(p.Row(int(y)), []byte{0}) < length {
				t.Fatalf("page %d: %v", i, p.Effects)
			}
		}
		p = printed(page.Side, page.Side, 1)
		vertical.Apply(p, 0, i)
		for _, x := range values(p, "x") {
			if x >= 8 && x < page.Side-8 || values(p, "length")[0] < 250 || p.Row(page.Side / 2)[int(x)] != 0 {
				t.Fatalf("page %d: %v", i, p.Effects)
			}
		}
	}
	p := even(200)
	horizontal.Apply(p, 0, 0)
	vertical.Apply(p, 0, 0)
	if len(p.Effects) > 0 || !bytes.Equal(p.Pix, even(200).Pix) {
		t.Errorf("a page with no blank paper got %v", p.Effects)
	}
}

func TestLabelsTurnWithThePixels(t *testing.T) {
	d := degrade.New(steps(t, "[{effect: rotation, degrees: [-180, 180]}]"), 1)
	testenv.Property(t, func(t *rapid.T) {
		p := &page.Page{Image: page.NewImage(301, 240, 1)}
		x, y := rapid.Int32Range(90, 200).Draw(t, "x"), rapid.Int32Range(60, 170).Draw(t, "y")
		box := page.Box{X0: x, Y0: y, X1: x + 9, Y1: y + 6}
		for row := box.Y0; row < box.Y1; row++ {
			clear(p.Row(int(row))[box.X0:box.X1])
		}
		p.Words = []page.Word{{Text: "a", Box: box, Quad: box.Quad()}}
		d.Apply(p, 0, rapid.Int64().Draw(t, "index"))

		var ink, sumX, sumY float64
		for i, level := range p.Pix {
			weight := float64(page.White - level)
			ink, sumX, sumY = ink+weight, sumX+weight*(float64(i%p.Width)+0.5), sumY+weight*(float64(i/p.Width)+0.5)
		}
		quad := p.Words[0].Quad
		if miss := math.Hypot(sumX/ink-float64(quad[0].X+quad[2].X)/2, sumY/ink-float64(quad[0].Y+quad[2].Y)/2); miss > 0.1 {
			t.Fatalf("the label's centre is %.2f px from the ink's after %v", miss, p.Effects)
		}
	})
}

func TestColourIsTheSameWhateverTheChannels(t *testing.T) {
	list := steps(t, "[{effect: colour_jitter}]")
	for i := range int64(30) {
		tinted, grey := printed(70, 70, 1), printed(70, 70, 1)
		degrade.New(list, 3).Apply(tinted, 0, i)
		degrade.New(list, 1).Apply(grey, 0, i)
		rgb := printed(70, 70, 3)
		degrade.New(list, 3).Apply(rgb, 0, i)
		for at, level := range grey.Pix {
			c := tinted.Pix[3*at:]
			luma := 0.299*float64(c[0]) + 0.587*float64(c[1]) + 0.114*float64(c[2])
			// Contrast turns about a sampled mean, which differs a little between grey and RGB.
			if math.Abs(luma-float64(level)) > 1 || math.Abs(float64(c[1])-float64(rgb.Pix[3*at+1])) > 2 {
				t.Fatalf("%v: tinted %v, grey %d, from RGB %v", grey.Effects, c[:3], level, rgb.Pix[3*at:][:3])
			}
		}
	}
}
