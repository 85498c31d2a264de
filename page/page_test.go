package page_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/page"
)

// typed labels a page of 100 by 40 as a typewriter would fill it, with letters of 10 by 10.
func typed(lines ...string) *page.Page {
	p := new(page.Page)
	p.Reset(100, 40)
	var at int32
	for i, line := range lines {
		x, y := int32(0), int32(20*i)
		for text := range strings.FieldsSeq(line) {
			word := page.Word{Text: text, Line: int32(i), Start: at}
			for range text {
				at, x = at+1, x+10
				ink := page.Box{X0: x - 10, Y0: y, X1: x, Y1: y + 10}
				word.Letters, word.Box = append(word.Letters, page.Letter{Ink: ink, End: at}), word.Box.Union(ink)
			}
			word.Quad = word.Box.Quad()
			p.Words, at, x = append(p.Words, word), at+1, x+10
		}
		p.AddLine(line, page.Box{Y0: y, X1: x - 10, Y1: y + 10}, float32(y+9))
	}
	return p
}

func shift(x, y float32) func(page.Point) page.Point {
	return func(p page.Point) page.Point { return page.Point{X: p.X + x, Y: p.Y + y} }
}

func turn(degrees float64) func(page.Point) page.Point {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return func(p page.Point) page.Point {
		x, y := float64(p.X-50), float64(p.Y-20)
		return page.Point{X: float32(50 + x*cos - y*sin), Y: float32(20 + x*sin + y*cos)}
	}
}

func TestTextOverTheEdgeIsLabelledForWhatShows(t *testing.T) {
	for _, test := range []struct {
		x, y float32
		want string
	}{
		{0, 0, "old brig\nat anchor"},
		{-5, 0, "old brig\nat anchor"},
		{38, 0, "old br\nat anc"},
		{0, 15, "old brig\nat anchor"},
		{0, 18, "old brig"},
		{0, -8, "at anchor"},
		{200, 0, ""},
	} {
		p := typed("old brig", "at anchor")
		if p.MoveLabels(shift(test.x, test.y)); p.Text() != test.want {
			t.Errorf("moved by %v, %v: %q, want %q", test.x, test.y, p.Text(), test.want)
		}
	}
}

func TestLabelsStayOnThePageAndAgree(t *testing.T) {
	const source = "old brig at anchor"
	testenv.Property(t, func(t *rapid.T) {
		p := typed("old brig", "at anchor")
		for range rapid.IntRange(1, 3).Draw(t, "warps") {
			p.MoveLabels(turn(rapid.Float64Range(-180, 180).Draw(t, "degrees")))
			p.MoveLabels(shift(rapid.Float32Range(-30, 30).Draw(t, "x"), rapid.Float32Range(-15, 15).Draw(t, "y")))
		}
		lines := make([][]page.Word, len(p.Lines))
		for _, word := range p.Words {
			if word.Box.Empty() || word.Box.Intersect(p.Bounds()) != word.Box || !strings.HasPrefix(source[word.Start:], word.Text) {
				t.Fatalf("word %+v", word)
			}
			lines[word.Line] = append(lines[word.Line], word)
		}
		for i, line := range p.Lines {
			outline := page.Bounds(slices.Concat(line.Polygon, line.Baseline))
			if line.Text != page.JoinWords(lines[i]) || len(line.Polygon) < 3 || len(line.Baseline) < 2 || outline.Intersect(p.Bounds()) != outline {
				t.Fatalf("line %+v with words %+v", line, lines[i])
			}
		}
	})
}

func TestInkFollowsWarpsInsideWords(t *testing.T) {
	p := typed("old brig", "at anchor")
	p.MoveLabels(turn(3))
	got := p.Ink(nil, len("ol"), len("old brig at an"))
	want := []page.Box{{X0: 20, X1: 80, Y1: 10}, {Y0: 20, X1: 50, Y1: 30}}
	if len(got) != len(want) {
		t.Fatalf("got %v, want one quad on each line", got)
	}
	for i, box := range want {
		for j, corner := range box.Quad() {
			if corner = turn(3)(corner); math.Hypot(float64(corner.X-got[i][j].X), float64(corner.Y-got[i][j].Y)) > 0.01 {
				t.Errorf("line %d, corner %d: %v, want %v", i, j, got[i][j], corner)
			}
		}
	}
	if got := p.Ink(nil, len("old"), len("old ")); len(got) > 0 {
		t.Errorf("a space has ink at %v", got)
	}
}

func TestAreaInABox(t *testing.T) {
	diamond := page.Quad{{X: 0, Y: -2}, {X: 2, Y: 0}, {X: 0, Y: 2}, {X: -2, Y: 0}}
	if whole, quarter := diamond.Area(), diamond.AreaIn(page.Box{X1: 9, Y1: 9}); whole != 8 || quarter != 2 {
		t.Errorf("areas %v and %v, want 8 and 2", whole, quarter)
	}
}
