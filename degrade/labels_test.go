package degrade_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foxing/degrade"
	"foxing/internal/pixel"
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/synth"
)

// geometric holds every effect that moves pixels. The gutter's shadow would count as ink.
const geometric = `[{effect: wandering_type}, {effect: wavy_lines}, {effect: perspective},
  {effect: gutter, darkness: 0}, {effect: rotation}]`

func grown(b page.Box, by int32) page.Box {
	return page.Box{X0: b.X0 - by, Y0: b.Y0 - by, X1: b.X1 + by, Y1: b.Y1 + by}
}

// each visits the pixels of a box that lie on the page.
func each(p *page.Page, b page.Box, visit func(x, y int32, at int)) {
	b = b.Intersect(p.Bounds())
	for y := b.Y0; y < b.Y1; y++ {
		for x := b.X0; x < b.X1; x++ {
			visit(x, y, (int(y)*p.Width+int(x))*p.Channels)
		}
	}
}

func near(word page.Word, by int32) func(page.Word) bool {
	return func(other page.Word) bool {
		return other.Start != word.Start && !grown(word.Box, by).Intersect(other.Box).Empty()
	}
}

// singleOut makes a page RGB, with only a few words in its red channel, far enough apart that each
// one's ink can be told from the others' after any warp. It returns them.
func singleOut(p *page.Page, first int) (chosen []page.Word) {
	grey := p.Image
	p.Image = page.NewImage(p.Width, p.Height, 3)
	pixel.GreyToRGB(p.Pix, grey.Pix)
	each(p, p.Bounds(), func(_, _ int32, at int) { p.Pix[at] = page.White })
	for i := range p.Words {
		word := p.Words[(first+i)%len(p.Words)]
		if !word.Cut && !slices.ContainsFunc(p.Words, near(word, 0)) && !slices.ContainsFunc(chosen, near(word, 32)) {
			chosen = append(chosen, word)
			each(p, word.Box, func(_, _ int32, at int) { p.Pix[at] = p.Pix[at+1] })
		}
	}
	return chosen
}

// fit records how well boxes have fitted their ink.
type fit struct {
	worstLoss float64
	worstMiss int32
	words     int
}

// check warps a typeset page by some of the geometric effects, and holds its boxes to its ink.
func (f *fit) check(t testenv.T, p *page.Page, index int64, warps []degrade.Step, severity float64) {
	chosen := singleOut(p, int(index))
	degrade.New(degrade.AtSeverity(warps, severity), 3).Apply(p, 0, index)

	moved := slices.DeleteFunc(slices.Clone(p.Words), func(word page.Word) bool {
		return !slices.ContainsFunc(chosen, func(w page.Word) bool { return w.Start <= word.Start && int(word.Start-w.Start) < len(w.Text) })
	})
	for _, word := range moved {
		// The edge leaves slivers of ink that are not labelled, and a steep turn brings boxes together.
		if word.Cut || slices.ContainsFunc(moved, near(word, 10)) {
			continue
		}
		var ink page.Box
		each(p, grown(word.Box, 8), func(x, y int32, at int) {
			if p.Pix[at] < page.White-8 {
				ink = ink.Union(page.Box{X0: x, Y0: y, X1: x + 1, Y1: y + 1})
			}
		})
		off := []int32{ink.X0 - word.Box.X0, ink.Y0 - word.Box.Y0, ink.X1 - word.Box.X1, ink.Y1 - word.Box.Y1}
		miss := max(slices.Max(off), -slices.Min(off))
		if f.worstMiss, f.words = max(f.worstMiss, miss), f.words+1; miss > 3 {
			t.Fatalf("%q has the box %v and the ink %v after %v", word.Text, word.Box, ink, p.Effects)
		}
	}

	var all, inside float64
	each(p, p.Bounds(), func(_, _ int32, at int) { all += float64(page.White - p.Pix[at+1]) })
	for _, word := range p.Words {
		each(p, word.Box, func(_, _ int32, at int) {
			inside, p.Pix[at+1] = inside+float64(page.White-p.Pix[at+1]), page.White
		})
	}
	if f.worstLoss = max(f.worstLoss, 1-inside/all); inside < 0.99*all {
		t.Fatalf("%.2f%% of the ink is in boxes after %v", 100*inside/all, p.Effects)
	}
}

func TestLabelsFollowAnyWarps(t *testing.T) {
	warps, typeset := steps(t, geometric), typesetter(nil)
	var f fit
	testenv.Property(t, func(t *rapid.T) {
		var list []degrade.Step
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(warps)-1), 1, 5).Draw(t, "warps") {
			list = append(list, warps[i])
		}
		index := rapid.Int64Range(0, 1<<40).Draw(t, "index")
		f.check(t, typeset(index), index, list, float64(rapid.IntRange(1, 4).Draw(t, "quarters"))/4)
	})
	t.Logf("the worst page has %.2f%% of its ink in boxes; the worst of %d boxes is %d px off", 100*(1-f.worstLoss), f.words, f.worstMiss)
}

// These pages have words that begin or end in a letter with bare corners: an A, and an italic f.
func TestBoxesFollowTheShapesOfTurnedLetters(t *testing.T) {
	typeset := typesetter(nil)
	for index, warps := range map[int64]string{
		1:            "[{effect: wandering_type}, {effect: perspective}, {effect: rotation}, {effect: wandering_type}]",
		263931581531: "[{effect: rotation}, {effect: wavy_lines}, {effect: wavy_lines}, {effect: rotation}, {effect: rotation}]",
	} {
		new(fit).check(t, typeset(index), index, steps(t, warps), 1)
	}
}

func TestBaselinesAndPointsBendWithThePage(t *testing.T) {
	d := degrade.New(steps(t, "[{effect: wavy_lines, height: 0.25}, {effect: gutter, darkness: 0}]"), 1)
	for index := range int64(20) {
		p := new(page.Page)
		p.Reset(600, 200)
		rule := page.Box{X0: 10, Y0: 59, X1: 590, Y1: 61}
		each(p, rule, func(_, _ int32, at int) { p.Pix[at] = 0 })
		p.AddLine("", rule, 60)
		p.Points = []page.Point{{X: 30, Y: 60}, {X: 300, Y: 60}, {X: 570, Y: 60}}
		d.Apply(p, 0, index)

		places, baseline := p.Points, p.Lines[0].Baseline
		for i := 1; i < len(baseline); i++ {
			places = append(places, page.Point{X: (baseline[i-1].X + baseline[i].X) / 2, Y: (baseline[i-1].Y + baseline[i].Y) / 2})
		}
		for _, place := range places {
			var ink, moment float64
			for y := range p.Height {
				dark := float64(page.White - p.Row(y)[int(place.X)])
				ink, moment = ink+dark, moment+dark*(float64(y)+0.5)
			}
			if !(math.Abs(moment/ink-float64(place.Y)) < 1) {
				t.Fatalf("page %d: the label is at %v, and the rule at %.1f", index, place, moment/ink)
			}
		}
	}
}

func TestSpreadInkStaysInItsBoxes(t *testing.T) {
	p := typesetter(func(s *synth.Style) { s.Size, s.Width, s.Height = [2]int{80, 80}, 900, 500 })(0)
	degrade.New(steps(t, "[{effect: ink_spread, reach: 0.05, weight: 1.2}, {effect: perspective}]"), 1).Apply(p, 0, 0)
	before := darkness(p)
	for _, word := range p.Words {
		each(p, word.Box, func(_, _ int32, at int) { p.Pix[at] = page.White })
	}
	if outside := darkness(p) / before; outside > 0.002 {
		t.Errorf("%.2f%% of the ink is outside the boxes", 100*outside)
	}
}

func darkness(p *page.Page) (sum float64) {
	for _, level := range p.Pix {
		sum += float64(page.White - level)
	}
	return sum
}

func TestDestroyedWordsAreFlagged(t *testing.T) {
	typeset := typesetter(nil)
	for _, harm := range []string{
		"{effect: tears, gap: 10, length: 0.9, backing: 0}",
		"{effect: tears, gap: 10, length: 0.9, backing: 255}",
		"{effect: wormholes, size: 1.5, backing: 90}",
		"{effect: holes, count: 20, size: 99, points: 100000, spread_power: 0.6}",
	} {
		// The warp afterwards must not make words forget.
		hurt, turned := degrade.New(steps(t, "["+harm+"]"), 1), degrade.New(steps(t, "["+harm+", {effect: perspective}]"), 1)
		gone := 0
		for index := range int64(10) {
			clean, p, later := typeset(index), typeset(index), typeset(index)
			hurt.Apply(p, 0, index)
			turned.Apply(later, 0, index)
			for _, word := range p.Words {
				changed, low, high := false, uint8(page.White), uint8(0)
				each(p, word.Box, func(_, _ int32, at int) {
					changed, low, high = changed || p.Pix[at] != clean.Pix[at], min(low, p.Pix[at]), max(high, p.Pix[at])
				})
				blank := changed && low == high
				if blank {
					gone++
				}
				j := slices.IndexFunc(later.Words, func(w page.Word) bool { return w.Start == word.Start })
				if blank && !word.Illegible() || !changed && word.Damage > 0 || j >= 0 && later.Words[j].Damage != word.Damage {
					t.Fatalf("%s, page %d: %q has the damage %.2f; changed %v, blank %v", harm, index, word.Text, word.Damage, changed, blank)
				}
			}
		}
		if gone == 0 {
			t.Errorf("%s destroyed no word", harm)
		}
	}
}

func TestMildAgeingFlagsNothing(t *testing.T) {
	d := degrade.New(steps(t, "[{effect: ink_spread, weight: 0.7, reach: 0.02}, {effect: paper_tone}, {effect: foxing}, {effect: jpeg}]"), 3)
	typeset := typesetter(nil)
	for index := range int64(20) {
		p := typeset(index)
		d.Apply(p, 0, index)
		for _, word := range p.Words {
			if word.Illegible() && !word.Cut && len(word.Text) > 1 {
				t.Errorf("page %d: %q is flagged", index, word.Text)
			}
		}
	}
}

func TestWhatLiesRoundAPageCoversNoneOfIt(t *testing.T) {
	for _, name := range []string{"page_edge, backing: 0", "film_border", "scanner_bed, level: 90"} {
		d := degrade.New(steps(t, "[{width: 0.1, effect: "+name+"}]"), 1)
		for index := range int64(10) {
			p := even(200)
			p.Points = []page.Point{{X: 2, Y: 2}, {X: page.Side - 2, Y: page.Side - 2}}
			d.Apply(p, 0, index)
			leaf, changed := page.Bounds(p.Points), 0
			for i, level := range p.Pix {
				if x, y := int32(i%page.Side), int32(i/page.Side); level != 200 && x >= leaf.X0 && x < leaf.X1 && y >= leaf.Y0 && y < leaf.Y1 {
					t.Fatalf("%s covers %d, %d of the leaf at %v", name, x, y, leaf)
				} else if level < 100 {
					changed++
				}
			}
			if changed < 3*page.Side {
				t.Errorf("%s darkens only %d pixels", name, changed)
			}
		}
	}
}
