package detect

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/f64"
	"golang.org/x/image/math/fixed"
	"pgregory.net/rapid"

	"foxing/internal/polygon"
	"foxing/internal/testenv"
	"foxing/layout"
	"foxing/page"
)

var words = strings.Fields(`the brig arrived from Jamaica with sugar and coffee on Tuesday last but her master
	is of opinion that a fleet will be at Barbados before this month has ended`)

// printed is a made-up page, and a point in each of its blocks in reading order.
type printed struct {
	*image.Gray
	marks []page.Point
}

// set fills an area with justified paragraphs of five lines.
func (p *printed) set(area image.Rectangle, size int, random *rand.Rand) {
	parsed, _ := opentype.Parse(goregular.TTF)
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(size), DPI: 72})
	pen := font.Drawer{Dst: p.Gray, Src: image.Black, Face: face}
	for n, y := 0, area.Min.Y+size; y < area.Max.Y; n, y = n+1, y+size*6/5 {
		left, right := area.Min.X, area.Max.X
		switch n % 5 {
		case 0:
			left += size
		case 4:
			right -= area.Dx() / 2
		}
		var line []string
		for word := words[random.IntN(len(words))]; pen.MeasureString(strings.Join(append(line, word), " ")).Ceil() < right-left; {
			line, word = append(line, word), words[random.IntN(len(words))]
		}
		space := (fixed.I(right-left) - pen.MeasureString(strings.Join(line, ""))) / fixed.Int26_6(max(len(line)-1, 1))
		pen.Dot = fixed.P(left, y)
		for _, word := range line {
			pen.DrawString(word)
			pen.Dot.X += min(space, fixed.I(size))
		}
	}
	p.marks = append(p.marks, page.Point{X: float32(area.Min.X + area.Dx()/4), Y: float32(area.Min.Y + size*3/4)})
}

// newspaper has a headline over two of its three columns, a picture, and a section under a rule.
func newspaper(seed uint64) *printed {
	p, random := &printed{Gray: image.NewGray(image.Rect(0, 0, 1400, 1700))}, rand.New(rand.NewPCG(seed, 0))
	draw.Draw(p.Gray, p.Rect, image.White, image.Point{}, draw.Src)
	column := func(i, top, bottom int) { p.set(image.Rect(120+400*i, top, 495+400*i, bottom), 20, random) }
	p.set(image.Rect(120, 120, 895, 190), 56, random)
	column(0, 220, 1100)
	column(1, 220, 1100)
	column(2, 120, 500)
	draw.Draw(p.Gray, image.Rect(940, 530, 1280, 800), image.Black, image.Point{}, draw.Src)
	column(2, 820, 1100)
	draw.Draw(p.Gray, image.Rect(120, 1130, 1295, 1133), image.Black, image.Point{}, draw.Src)
	for i := range 3 {
		column(i, 1150, 1580)
	}
	return p
}

// scanned returns the page turned about its centre and scaled, unevenly lit, on a dark ground.
func (p *printed) scanned(degrees, scale float64) (page.Image, []page.Point) {
	im := page.NewImage(int(1900*scale), int(1900*scale), 1)
	im.Fill(30)
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	sin, cos = sin*scale, cos*scale
	m := f64.Aff3{cos, -sin, 950*scale - 700*cos + 850*sin, sin, cos, 950*scale - 700*sin - 850*cos}
	draw.ApproxBiLinear.Transform(im.Std().(*image.Gray), m, p.Gray, p.Rect, draw.Src, nil)
	for i, level := range im.Pix {
		im.Pix[i] = uint8((40 + int(level)*3/4) * (im.Width + i%im.Width) / (2 * im.Width))
	}
	var marks []page.Point
	for _, q := range p.marks {
		x, y := float64(q.X), float64(q.Y)
		marks = append(marks, page.Point{X: float32(m[0]*x + m[1]*y + m[2]), Y: float32(m[3]*x + m[4]*y + m[5])})
	}
	return im, marks
}

// regionsAt returns the number of the text region that holds each point, or -1.
func regionsAt(l *layout.Layout, points []page.Point) (found []int) {
	for _, q := range points {
		found = append(found, slices.IndexFunc(l.TextRegions(), func(r layout.Region) bool {
			return polygon.Holds(r.Polygon, []page.Point{q}, 0)
		}))
	}
	return found
}

func rising(numbers []int) bool {
	return numbers[0] >= 0 && slices.IsSorted(numbers) && len(slices.Compact(slices.Clone(numbers))) == len(numbers)
}

func TestNewspaperIsReadInOrderHoweverItLies(t *testing.T) {
	var d Detector
	for seed, scan := range []struct{ degrees, scale float64 }{{0, 1}, {3, 0.7}, {-6, 1.3}, {91, 1}, {178, 0.8}, {-90, 0.8}} {
		im, marks := newspaper(uint64(seed)).scanned(scan.degrees, scan.scale)
		l := d.Layout(im)
		checkApart(t, l)
		if found := regionsAt(l, marks); !rising(found) {
			t.Errorf("%+v: the blocks are in regions %v", scan, found)
		}
		if math.Abs(math.Remainder(float64(l.Skew)+scan.degrees, 360)) > 0.15 {
			t.Errorf("%+v: skew %g", scan, l.Skew)
		}
		// One headline, 8 + 8 + 4 + 3 paragraphs above the rule, and 3 × 4 below it.
		if n := len(l.TextRegions()); n < 32 || n > 38 || l.Regions[n].Kind != layout.Picture {
			t.Errorf("%+v: %d text regions", scan, n)
		}
	}
}

func TestRightToLeft(t *testing.T) {
	im, m := newspaper(1).scanned(1, 1)
	l := (&Detector{RightToLeft: true}).Layout(im)
	if found := regionsAt(l, []page.Point{m[3], m[4], m[0], m[2], m[1], m[7], m[6], m[5]}); !rising(found) {
		t.Errorf("the blocks are in regions %v", found)
	}
}

// columnsOf returns a page of that many wide columns, with no rules.
func columnsOf(n int) *printed {
	p, random := &printed{Gray: image.NewGray(image.Rect(0, 0, 1500, 1300))}, rand.New(rand.NewPCG(1, 0))
	p.fill(p.Rect, image.White)
	for i := range n {
		p.set(image.Rect(50+710*i, 100, 730+710*i, 1200), 20, random)
	}
	return p
}

func (p *printed) fill(area image.Rectangle, with image.Image) {
	draw.Draw(p.Gray, area, with, image.Point{}, draw.Src)
}

func (p *printed) layout() *layout.Layout {
	return new(Detector).Layout(p.image())
}

func TestBrokenTypeHasNoGuttersInIt(t *testing.T) {
	p, random := columnsOf(2), rand.New(rand.NewPCG(2, 0))
	for y := 104; y < 1200; y += 24 { // cracks through each line
		for x := 0; x < 1500; x += 3 + random.IntN(4) {
			p.fill(image.Rect(x, y, x+1, y+24), image.White)
		}
	}
	l := p.layout()
	for _, region := range l.TextRegions() {
		if box := region.Box(); box.X1-box.X0 < 660 || box.X1-box.X0 > 710 {
			t.Errorf("region %v is not as wide as a column", box)
		}
	}
	if found := regionsAt(l, p.marks); !rising(found) {
		t.Errorf("the columns are in regions %v", found)
	}
}

func TestBrokenRulesAreFound(t *testing.T) {
	p := newspaper(1)
	p.fill(image.Rect(120, 1130, 1295, 1133), image.White)
	for x := 120; x < 1280; x += 22 {
		p.fill(image.Rect(x, 1130+x%2, x+15, 1132+x%2), image.Black)
	}
	for y := 230; y < 1080; y += 16 {
		p.fill(image.Rect(507, y, 509, y+11), image.Black)
	}
	l := p.layout()
	if found := regionsAt(l, p.marks); !rising(found) {
		t.Errorf("the blocks are in regions %v", found)
	}
	var lengths []int32
	for _, region := range l.Regions {
		if box := region.Box(); region.Kind == layout.Rule {
			lengths = append(lengths, max(box.X1-box.X0, box.Y1-box.Y0))
		}
	}
	if len(lengths) != 2 || lengths[0] < 1150 || lengths[1] < 850 {
		t.Errorf("the rules are %v long", lengths)
	}
}

func TestDropCapitalStaysInItsParagraph(t *testing.T) {
	p := columnsOf(1)
	p.fill(image.Rect(40, 100, 105, 173), image.White)
	p.fill(image.Rect(50, 105, 100, 113), image.Black) // a T, three lines deep
	p.fill(image.Rect(70, 105, 80, 168), image.Black)
	lines := []page.Point{{X: 200, Y: 115}, {X: 200, Y: 139}, {X: 200, Y: 163}, {X: 200, Y: 187}}
	if found := regionsAt(p.layout(), lines); !slices.Equal(found, []int{0, 0, 0, 0}) {
		t.Errorf("the first lines are in regions %v", found)
	}
}

func TestHalftoneDoesNotSetTheTypeSize(t *testing.T) {
	p := columnsOf(1)
	for y := 100; y < 1200; y += 6 {
		for x := 780; x < 1450; x += 6 {
			p.fill(image.Rect(x, y, x+4, y+4), image.Black)
		}
	}
	regions := p.layout().TextRegions()
	if len(regions) != 9 || slices.ContainsFunc(regions, func(r layout.Region) bool { return r.Box().X1 > 760 }) {
		t.Errorf("%d text regions, not the column's 9 paragraphs", len(regions))
	}
}

func TestBlankPagesHaveNoText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, level := range map[string]func() uint8{
		"white":    func() uint8 { return 255 },
		"black":    func() uint8 { return 0 },
		"grainy":   func() uint8 { return uint8(200 + 10*random.NormFloat64()) },
		"speckled": func() uint8 { return uint8(min(random.IntN(10), 1) * 255) },
		"dusty":    func() uint8 { return uint8(min(random.IntN(100), 1) * 255) },
	} {
		im := page.NewImage(900, 1200, 1)
		for i := range im.Pix {
			im.Pix[i] = level()
		}
		if n := len(new(Detector).Layout(im).TextRegions()); n > 0 {
			t.Errorf("a %s page has %d text regions", name, n)
		}
	}
}

func TestAnyImageGivesRegionsInsideIt(t *testing.T) {
	var d Detector
	testenv.Property(t, func(t *rapid.T) {
		im := page.NewImage(rapid.IntRange(1, 500).Draw(t, "width"), rapid.IntRange(1, 500).Draw(t, "height"), rapid.SampledFrom([]int{1, 3}).Draw(t, "channels"))
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range random.IntN(2000) {
			x, y, width, height := random.IntN(im.Width), random.IntN(im.Height), 1+random.IntN(8), 1+random.IntN(10)
			if random.IntN(100) == 0 {
				width, height = width*(1+random.IntN(40)), height*(1+random.IntN(2)*20)
			}
			for row := y; row < min(y+height, im.Height); row++ {
				clear(im.Row(row)[x*im.Channels : min(x+width, im.Width)*im.Channels])
			}
		}
		l := d.Layout(im)
		checkApart(t, l)
		for _, region := range l.Regions {
			if box := region.Box(); box.Intersect(im.Bounds()) != box || region.Kind == layout.Text && box.Empty() {
				t.Fatalf("region %v in an image of %v", box, im.Bounds())
			}
		}
	})
}

func TestBelowComparesEachByte(t *testing.T) {
	for pair := range 1 << 16 {
		level, limit := uint8(pair), uint8(pair>>8)
		if got := below(uint64(level)<<24|0xff00ff, limit)>>31&1 == 1; got != (level < limit) {
			t.Fatalf("%d < %d gives %v", level, limit, got)
		}
	}
}
