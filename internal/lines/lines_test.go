package lines_test

import (
	"math"
	"slices"
	"testing"

	"foxing/degrade"
	"foxing/internal/lines"
	"foxing/internal/testenv"
	"foxing/layout"
	"foxing/page"
	"foxing/recipe"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

// columns returns pages of one column with headlines, bent and aged.
func columns(t *testing.T, effects string) (pages []page.Page) {
	r := testenv.Must(recipe.Parse("columns", `
typesetting: {width: 700, height: 900, size: [18, 34], margin: 30, period: {leading: [0.95, 1.2], headlines: 0.8, headline_size: [1, 2]}}
degrade: `+effects))
	text := testenv.Must(corpus.Open(t.Context(), nil, corpus.Options{}))
	defer text.Close()
	typesetter := testenv.Must(synth.NewSource(text, testenv.Must(fonts.Open(nil)), r.Typesetting)).NewTypesetter()
	pages = make([]page.Page, 12)
	for i := range pages {
		testenv.Must(typesetter.Fill(&pages[i], 0, int64(i)))
		degrade.New(r.Degrade, 1).Apply(&pages[i], 0, int64(i))
	}
	return pages
}

// levelAt returns the height of a baseline at x.
func levelAt(baseline []page.Point, x float32) float32 {
	i := 1
	for i < len(baseline)-1 && baseline[i].X < x {
		i++
	}
	a, b := baseline[i-1], baseline[i]
	return a.Y + (b.Y-a.Y)*(x-a.X)/(b.X-a.X)
}

func TestTheLinesOfAColumnAreFoundInOrder(t *testing.T) {
	for name, effects := range map[string]string{
		"clean":   "[]",
		"bent":    "[{effect: ink_spread}, {effect: wavy_lines}, {effect: rotation, degrees: [-2, 2]}]",
		"pale":    "[{effect: paper_tone, fading: 0.8, yellowing: 0}, {effect: uneven_light}]",
		"bilevel": "[{effect: ink_spread}, {effect: worn_type}, {effect: binarisation}]",
	} {
		var wanted, matched, found int
		for _, p := range columns(t, effects) {
			l := layout.Block(p.Width, p.Height)
			new(lines.Finder).Fill(p.Image, l)
			got, last := l.Regions[0].Lines, -1
			found += len(got)
			for _, line := range p.Lines {
				box := page.Bounds(line.Polygon)
				x := float32(box.X0+box.X1) / 2
				at := slices.IndexFunc(got, func(other layout.Line) bool {
					covers := other.Box().X0 <= box.X0+4 && other.Box().X1 >= box.X1-4
					return covers && math.Abs(float64(levelAt(other.Baseline, x)-levelAt(line.Baseline, x))) < 6
				})
				if line.Cut {
					found--
					continue
				}
				wanted++
				if at > last {
					matched, last = matched+1, at
				}
			}
		}
		if 100*matched < 97*wanted || 100*matched < 97*found {
			t.Errorf("%s: %d of %d lines were found, among %d", name, matched, wanted, found)
		}
	}
}

func TestALineInTwoRegionsIsFoundOnce(t *testing.T) {
	p := columns(t, "[]")[0]
	l := layout.Block(p.Width, p.Height)
	l.Regions = append(l.Regions, l.Regions[0])
	new(lines.Finder).Fill(p.Image, l)
	if first, second := len(l.Regions[0].Lines), len(l.Regions[1].Lines); first == 0 || second > 0 {
		t.Errorf("the regions have %d and %d lines", first, second)
	}
}

func TestABlankPageAndARegionBeyondItHaveNoLines(t *testing.T) {
	l := layout.Block(300, 200)
	l.Regions = append(l.Regions, layout.Region{Polygon: []page.Point{{X: 900, Y: 900}, {X: 1e6, Y: 900}, {X: 1e6, Y: 1e6}}})
	new(lines.Finder).Fill(page.NewImage(300, 200, 1), l)
	if count := len(l.Regions[0].Lines) + len(l.Regions[1].Lines); count > 0 {
		t.Errorf("got %d lines", count)
	}
}
