package synth_test

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"foxing/internal/testenv"
	"foxing/ocr"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
)

func TestAPageDependsOnlyOnSeedAndIndex(t *testing.T) {
	source := newSource(t, synth.DefaultStyle(), nil)
	const count = 60
	var want [count]page.Page
	var workers sync.WaitGroup
	for i := range want {
		workers.Go(func() {
			if _, err := source.NewTypesetter().Fill(&want[i], 0, int64(i)); err != nil {
				t.Error(err)
			}
		})
	}
	workers.Wait()
	typesetter := source.NewTypesetter()
	var p page.Page
	for i := range slices.Backward(want[:]) {
		fill(t, typesetter, &p, int64(i))
		if !bytes.Equal(p.Pix, want[i].Pix) || !reflect.DeepEqual(p.Words, want[i].Words) || !reflect.DeepEqual(p.Lines, want[i].Lines) {
			t.Errorf("page %d differs on a used typesetter", i)
		}
	}
	if allocations := testing.AllocsPerRun(10, func() { fill(t, typesetter, &p, 0) }); allocations > 5 {
		t.Errorf("a page allocates %v times", allocations)
	}
}

func TestPagesAreFilledByThePapersRule(t *testing.T) {
	// Each paragraph is one numbered word over and over, so a page shows which it took.
	var text strings.Builder
	for i := range 500 {
		text.WriteString(strings.Repeat(fmt.Sprintf("%03d ", i), 52) + "\n")
	}
	style := synth.DefaultStyle()
	style.Size = [2]int{13, 15}
	typesetter := newSource(t, style, nil, writeText(t, "numbers.txt", text.String())).NewTypesetter()
	var p page.Page
	var steps, onward, restyled float64
	for index := range int64(500) {
		fill(t, typesetter, &p, index)
		var bottom int32
		previous, jumped := -1, false
		for _, word := range p.Words[1:] {
			bottom = max(bottom, word.Box.Y1)
			var number int
			if _, err := fmt.Sscanf(word.Text, "%d", &number); err != nil {
				t.Fatal(err)
			}
			if previous >= 0 && number != previous {
				steps++
				if number == previous+1 {
					onward++
				} else {
					jumped = true
				}
			}
			previous = number
		}
		if blank := page.Side - bottom; blank > page.Side/10 {
			t.Errorf("page %d has %d blank rows", index, blank)
		}
		if !jumped && len(p.Fonts) > 1 {
			restyled++
		}
	}
	if restyled > 5 { // one jump in 250 lands where it started or on the next paragraph
		t.Errorf("%v pages change their face while the text runs on", restyled)
	}
	if share := onward / steps; math.Abs(share-0.8) > 0.03 {
		t.Errorf("%.3f of the paragraphs follow on", share)
	}
}

func TestAPageKeepsToOneSideOfTheSplit(t *testing.T) {
	var rows strings.Builder
	for i := range 200 {
		fmt.Fprintf(&rows, "{\"text\": %q}\n", strings.Repeat(fmt.Sprintf("%03d ", i), 52))
	}
	text := must(corpus.Open(t.Context(), []string{writeText(t, "rows.jsonl", rows.String())}, corpus.Options{Validation: 0.25}))(t)
	typesetter := must(synth.NewSource(text, must(fonts.Open(nil))(t), synth.DefaultStyle()))(t).NewTypesetter()
	var p page.Page
	sides, validation := map[string]bool{}, 0
	for index := range int64(400) {
		drawn := fill(t, typesetter, &p, index)
		for _, word := range p.Words[1:] {
			if side, seen := sides[word.Text]; seen && side != drawn.Validation {
				t.Fatalf("document %s is on both sides", word.Text)
			}
			sides[word.Text] = drawn.Validation
		}
		if drawn.Validation {
			validation++
		}
	}
	if validation < 60 || validation > 140 {
		t.Errorf("%d of 400 pages are for validation", validation)
	}
}

func TestCharactersThatNoFontHas(t *testing.T) {
	const good, odd = "a plain line ", "an odd \U0010FFFD line "
	paragraphs := func(word string, count int) string { return strings.Repeat(strings.Repeat(word, 20)+"\n", count) }

	typesetter := newSource(t, synth.DefaultStyle(), nil, writeText(t, "few.txt", paragraphs(good, 18)+paragraphs(odd, 2))).NewTypesetter()
	var p page.Page
	skipped := 0
	for index := range int64(100) {
		skipped += fill(t, typesetter, &p, index).Skipped
		if text := p.Text(); text == "" || strings.Contains(text, "odd") {
			t.Fatalf("page %d reads %q", index, text)
		}
	}
	if skipped == 0 {
		t.Error("no paragraph was counted as skipped")
	}

	text := must(corpus.Open(t.Context(), []string{writeText(t, "many.txt", paragraphs(good, 1)+paragraphs(odd, 1))}, corpus.Options{}))(t)
	_, err := synth.NewSource(text, must(fonts.Open(nil))(t), synth.DefaultStyle())
	for _, want := range []string{"50%", "U+10FFFD", "name a font"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v does not mention %s", err, want)
		}
	}
}

// inkOutside returns the darkness of the page, and how much of that lies in no word's box and no rule.
func inkOutside(p *page.Page) (outside, total float64) {
	rest := page.Image{Pix: slices.Clone(p.Pix), Width: p.Width, Height: p.Height, Channels: 1}
	blank := func(box page.Box) {
		for y := box.Y0; y < box.Y1; y++ {
			for x := box.X0; x < box.X1; x++ {
				rest.Pix[int(y)*p.Width+int(x)] = page.White
			}
		}
	}
	for _, word := range p.Words {
		blank(word.Box)
	}
	for _, region := range p.Regions {
		if region.Type == page.Separator || region.Type == page.Picture {
			blank(page.Bounds(region.Polygon))
		}
	}
	for i := range p.Pix {
		outside, total = outside+float64(page.White-rest.Pix[i]), total+float64(page.White-p.Pix[i])
	}
	return outside, total
}

// checkBoxes holds an upright page to all its ink being in boxes, and each edge touching some.
func checkBoxes(t interface{ Fatalf(string, ...any) }, p *page.Page) {
	if outside, _ := inkOutside(p); outside > 0 {
		t.Fatalf("ink lies outside the boxes of %q", p.Text())
	}
	for _, word := range p.Words {
		var ink page.Box
		for y := word.Box.Y0; y < word.Box.Y1; y++ {
			for x := word.Box.X0; x < word.Box.X1; x++ {
				if p.Row(int(y))[x] < page.White-20 {
					ink = ink.Union(page.Box{X0: x, Y0: y, X1: x + 1, Y1: y + 1})
				}
			}
		}
		if ink != word.Box || ink.Empty() {
			t.Fatalf("%q has the box %v and the ink %v", word.Text, word.Box, ink)
		}
	}
}

// turned rotates a page by a method of its own, so as to depend on no other package's.
func turned(p *page.Page, degrees float64) {
	const middle = page.Side / 2
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	turn := func(x, y, sin float64) (float64, float64) {
		return middle + (x-middle)*cos - (y-middle)*sin, middle + (x-middle)*sin + (y-middle)*cos
	}
	old := slices.Clone(p.Pix)
	for i := range p.Pix {
		x, y := turn(float64(i%page.Side)+0.5, float64(i/page.Side)+0.5, -sin)
		if p.Pix[i] = page.White; min(x, y) >= 0 && max(x, y) < page.Side {
			p.Pix[i] = old[int(y)*page.Side+int(x)]
		}
	}
	p.MoveLabels(func(point page.Point) page.Point {
		x, y := turn(float64(point.X), float64(point.Y), sin)
		return page.Point{X: float32(x), Y: float32(y)}
	})
}

func TestBoxesHoldTheInk(t *testing.T) {
	typesetter := newSource(t, synth.DefaultStyle(), nil).NewTypesetter()
	var p page.Page
	var outside, total, worst float64
	for index := range int64(200) {
		fill(t, typesetter, &p, index)
		checkBoxes(t, &p)
		turned(&p, float64(index%21-10)/2)
		lost, all := inkOutside(&p)
		outside, total, worst = outside+lost, total+all, max(worst, lost/all)
	}
	t.Logf("turned by up to 5 degrees, %.3f%% of the ink is in boxes, and %.3f%% on the worst page", 100-100*outside/total, 100-100*worst)
	if outside > 0.005*total {
		t.Error("that is less than 99.5%")
	}
}

func needNoto(t *testing.T) {
	t.Helper()
	set := must(fonts.Open(nil))(t)
	testenv.Need(t, set.Covers('क'), "fonts-noto-core")
	testenv.Need(t, set.Covers('人'), "fonts-noto-cjk")
}

func TestTwelveLanguages(t *testing.T) {
	paths := must(filepath.Glob(testenv.Data(t, "text/udhr/*.txt")))(t)
	needNoto(t)
	if len(paths) != 12 {
		t.Fatalf("found %v", paths)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source := newSource(t, synth.DefaultStyle(), nil, path)
			typesetter := source.NewTypesetter()
			var p page.Page
			for index := range int64(20) {
				if drawn := fill(t, typesetter, &p, index); drawn.Skipped > 0 || len(p.Lines) < 8 {
					t.Fatalf("page %d skipped %d paragraphs and has %d lines", index, drawn.Skipped, len(p.Lines))
				}
				checkBoxes(t, &p)
				for _, name := range p.Fonts {
					if !slices.ContainsFunc(source.Fonts(), func(f fonts.File) bool { return f.Name == name }) {
						t.Fatalf("%s is drawn with but not listed", name)
					}
				}
			}
		})
	}
}

func TestTesseractReadsTheLabels(t *testing.T) {
	testenv.Program(t, "tesseract")
	reader := must(ocr.Open(t.Context(), ocr.Options{Scale: 3, Block: true}))(t)
	defer reader.Close()
	typesetter := newSource(t, synth.DefaultStyle(), nil).NewTypesetter()
	var p page.Page
	var errors ocr.Errors
	for index := range int64(24) {
		fill(t, typesetter, &p, index)
		if last := p.Lines[len(p.Lines)-1]; last.Cut {
			p.Pix = p.Pix[:int(last.Polygon[0].Y)*p.Width]
			p.Height, p.Lines = int(last.Polygon[0].Y), p.Lines[:len(p.Lines)-1]
		}
		errors = errors.Add(ocr.CharacterErrors(p.Text(), ocr.Text(must(reader.Read(t.Context(), p.Image))(t))))
	}
	t.Logf("character error rate %.2f%% over %d characters", 100*errors.Rate(), errors.Length)
	if errors.Rate() >= 0.02 || errors.Length < 10_000 {
		t.Error("that is not under 2%")
	}
}
