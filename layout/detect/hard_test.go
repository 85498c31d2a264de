package detect

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/image/draw"

	"foxing/internal/pixel"
	"foxing/internal/polygon"
	"foxing/layout"
	"foxing/page"
)

func (p *printed) image() page.Image {
	return page.Image{Pix: p.Pix, Width: p.Rect.Dx(), Height: p.Rect.Dy(), Channels: 1}
}

// slip returns a small page of type, to be pasted on another.
func slip(width, height, size int) page.Image {
	p := &printed{Gray: image.NewGray(image.Rect(0, 0, width, height))}
	p.fill(p.Rect, image.White)
	p.set(p.Rect.Inset(20), size, rand.New(rand.NewPCG(3, 0)))
	return p.image()
}

func (p *printed) paste(im page.Image, x, y int) {
	draw.Draw(p.Gray, image.Rect(x, y, x+im.Width, y+im.Height), im.Std(), image.Point{}, draw.Src)
}

// regionAt returns the text region that holds a point.
func regionAt(t *testing.T, l *layout.Layout, x, y float32) layout.Region {
	t.Helper()
	i := regionsAt(l, []page.Point{{X: x, Y: y}})[0]
	if i < 0 {
		t.Fatalf("no text region holds %g, %g", x, y)
	}
	return l.Regions[i]
}

// checkApart fails if a corner of one region lies well within another. Only rules may cross.
func checkApart(t interface{ Fatalf(string, ...any) }, l *layout.Layout) {
	for i, a := range l.Regions {
		inside := polygon.Grown(a.Polygon, -0.25)
		for j, b := range l.Regions {
			if i == j || a.Kind == layout.Rule || a.Box().Intersect(b.Box()).Empty() {
				continue
			}
			if slices.ContainsFunc(b.Polygon, func(p page.Point) bool { return polygon.Holds(inside, []page.Point{p}, 0) }) {
				t.Fatalf("regions %v and %v overlap", a.Polygon, b.Polygon)
			}
		}
	}
}

func TestTextFlowsRoundADrawing(t *testing.T) {
	p, random := columnsOf(1), rand.New(rand.NewPCG(4, 0))
	p.fill(image.Rect(40, 340, 330, 680), image.White)
	for x, y, n := 180.0, 500.0, 0; n < 150; n++ { // a scribble, with loose strokes of the size of letters
		angle, loose := random.Float64()*2*math.Pi, image.Pt(60+random.IntN(230), 370+random.IntN(270))
		for range 50 {
			x, y = min(max(x+math.Cos(angle), 60), 300), min(max(y+math.Sin(angle), 370), 650)
			p.fill(image.Rect(int(x), int(y), int(x)+3, int(y)+3), image.Black)
		}
		p.fill(image.Rectangle{loose, loose.Add(image.Pt(3, 11))}, image.Black)
	}
	l := p.layout()
	checkApart(t, l)
	if found := regionsAt(l, []page.Point{{X: 100, Y: 400}, {X: 180, Y: 500}, {X: 270, Y: 620}}); slices.Max(found) >= 0 {
		t.Errorf("the drawing is in the text regions %v", found)
	}
	regionAt(t, l, 500, 500)
	if !slices.ContainsFunc(l.Regions, func(r layout.Region) bool { return r.Kind == layout.Picture }) {
		t.Error("no picture was found")
	}
}

func TestInsetsAreTurnedAndReversed(t *testing.T) {
	p, white := columnsOf(1), slip(500, 240, 28)
	pixel.Invert(white.Pix, white.Pix)
	p.paste(white, 850, 100)
	p.paste(turned(slip(600, 280, 24), 3), 900, 500)
	l := p.layout()
	checkApart(t, l)
	if r := regionAt(t, l, 1000, 200); !r.Reversed || r.Skew != 0 {
		t.Errorf("the white type is in %+v", r)
	}
	if r := regionAt(t, l, 980, 900); r.Reversed || math.Abs(float64(r.Skew)-90) > 1 {
		t.Errorf("the type that runs up the page is in %+v", r)
	}
	if r := regionAt(t, l, 300, 300); r.Reversed || r.Skew != 0 || r.Type != page.Paragraph {
		t.Errorf("the column is in %+v", r)
	}
}

func TestAFrameOfOrnamentsHoldsAnAdvert(t *testing.T) {
	p := columnsOf(1)
	p.paste(slip(440, 340, 20), 880, 330)
	for i := range 33 {
		for _, at := range []image.Point{{860 + 15*i, 300}, {860 + 15*i, 690}, {860, 300 + 15*min(i, 26)}, {1340, 300 + 15*min(i, 26)}} {
			p.fill(image.Rectangle{at, at.Add(image.Pt(13, 13))}, image.Black)
			p.fill(image.Rectangle{at, at.Add(image.Pt(13, 13))}.Inset(3+i%3), image.White)
		}
	}
	l := p.layout()
	if found := regionsAt(l, []page.Point{{X: 1000, Y: 306}, {X: 1000, Y: 696}, {X: 866, Y: 500}, {X: 1346, Y: 500}}); slices.Max(found) >= 0 {
		t.Errorf("the frame is in the text regions %v", found)
	}
	if r := regionAt(t, l, 1000, 400); r.Type != page.Advert {
		t.Errorf("what it holds is a %s", r.Type)
	}
}

func TestTonesDoNotChangeTheLayout(t *testing.T) {
	p := newspaper(2)
	want := p.layout().TextRegions()
	if want[0].Type != page.Heading {
		t.Errorf("the headline is a %s", want[0].Type)
	}
	for name, change := range map[string]func(uint8) uint8{
		"pale": func(level uint8) uint8 { return 192 + level/4 }, "dark": func(level uint8) uint8 { return level / 4 },
		"negative": func(level uint8) uint8 { return 255 - level },
	} {
		im := page.NewImage(p.Rect.Dx(), p.Rect.Dy(), 1)
		for i, level := range p.Pix {
			im.Pix[i] = change(level)
		}
		l := new(Detector).Layout(im)
		if got := l.TextRegions(); len(got) != len(want) || !rising(regionsAt(l, p.marks)) || got[0].Reversed != (name == "negative") {
			t.Errorf("the %s page has %d text regions, not %d, or the wrong order or polarity", name, len(got), len(want))
		}
	}
}

func TestColumnsAreFollowedAcrossATearAndInsideABorder(t *testing.T) {
	p := columnsOf(2)
	lower := image.NewGray(p.Rect)
	draw.Draw(lower, p.Rect, p.Gray, image.Point{}, draw.Src)
	draw.Draw(p.Gray, image.Rect(0, 650, 1460, 1300), lower, image.Pt(40, 650), draw.Src)
	for y := range 1300 { // wider towards the head, and bent round the corner
		p.fill(image.Rect(1470+y/80, y, 1500, y+1), image.NewUniform(color.Gray{Y: 10}))
	}
	p.fill(image.Rect(900, 0, 1500, 40), image.Black)
	l := p.layout()
	if found := regionsAt(l, []page.Point{{X: 300, Y: 200}, {X: 300, Y: 1100}, {X: 1000, Y: 200}, {X: 1000, Y: 1100}}); !rising(found) {
		t.Errorf("the columns' heads and feet are in regions %v", found)
	}
	for _, r := range l.TextRegions() {
		if box := r.Box(); box.X1-box.X0 < 600 || box.X1-box.X0 > 780 {
			t.Errorf("region %v is not as wide as a column", box)
		}
	}
}

func TestAStoryIsReadToItsEndBeforeWhatIsRuledOffBelowIt(t *testing.T) {
	p, random := columnsOf(0), rand.New(rand.NewPCG(5, 0))
	p.set(image.Rect(480, 76, 880, 1180), 20, random)
	p.fill(image.Rect(470, 70, 900, 102), image.White) // so it starts with no indent
	p.set(image.Rect(50, 20, 880, 80), 48, random)
	p.set(image.Rect(50, 100, 450, 420), 20, random) // ends with a full line
	p.fill(image.Rect(50, 440, 450, 442), image.Black)
	p.set(image.Rect(50, 460, 450, 1180), 20, random)
	if found := regionsAt(p.layout(), []page.Point{{X: 200, Y: 400}, {X: 600, Y: 115}, {X: 200, Y: 480}}); !rising(found) {
		t.Errorf("the story's two parts and the notice are in regions %v", found)
	}
}

func TestSmallTypeIsKept(t *testing.T) {
	p := columnsOf(0)
	p.set(image.Rect(50, 100, 1400, 1000), 44, rand.New(rand.NewPCG(6, 0)))
	p.set(image.Rect(50, 1100, 700, 1160), 16, rand.New(rand.NewPCG(7, 0)))
	regionAt(t, p.layout(), 300, 1130)
}
