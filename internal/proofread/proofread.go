// Package proofread holds typeset pages to the rules that any script shares. It is for tests.
package proofread

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/synth/fonts"
)

// Language is one translation of the Universal Declaration of Human Rights.
type Language struct {
	Path        string
	Paragraphs  []string
	RightToLeft bool
}

// EachLanguage runs a subtest for each of the twelve shared translations.
func EachLanguage(t *testing.T, test func(*testing.T, Language)) {
	paths := testenv.Must(filepath.Glob(testenv.Data(t, "text/udhr/*.txt")))
	if len(paths) < 12 {
		t.Fatalf("found only %v", paths)
	}
	set := testenv.Must(fonts.Open(nil))
	testenv.Need(t, set.Covers('क') && set.Covers('人'), "fonts-noto-core and fonts-noto-cjk")
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		paragraphs := strings.FieldsFunc(string(testenv.Must(os.ReadFile(path))), func(r rune) bool { return r == '\n' })
		t.Run(name, func(t *testing.T) { test(t, Language{path, paragraphs, name == "udhr_arb" || name == "udhr_heb"}) })
	}
}

// CheckApart fails if the dark ink of two words touches, as a blot that no one word's box holds.
func CheckApart(t *testing.T, p *page.Page) {
	t.Helper()
	const dark = 128
	ink := slices.Clone(p.Pix)
	for _, region := range p.Regions {
		if rule := page.Bounds(region.Polygon); region.Type == page.Separator || region.Type == page.Picture {
			for y := int(rule.Y0); y < int(rule.Y1); y++ {
				page.Image{Pix: ink[y*p.Width:][rule.X0:rule.X1]}.Fill(page.White)
			}
		}
	}
	var flood func(x, y int32) page.Box
	flood = func(x, y int32) (blot page.Box) {
		if x < 0 || y < 0 || int(x) >= p.Width || int(y) >= p.Height || ink[int(y)*p.Width+int(x)] >= dark {
			return blot
		}
		ink[int(y)*p.Width+int(x)], blot = page.White, page.Box{X0: x, Y0: y, X1: x + 1, Y1: y + 1}
		for i := range int32(9) {
			blot = blot.Union(flood(x+i%3-1, y+i/3-1))
		}
		return blot
	}
	for i := range ink {
		if ink[i] >= dark {
			continue
		}
		blot := flood(int32(i%p.Width), int32(i/p.Width))
		if !slices.ContainsFunc(p.Words, func(w page.Word) bool { return w.Box.Intersect(blot) == blot }) {
			near := slices.DeleteFunc(slices.Clone(p.Words), func(w page.Word) bool { return w.Box.Intersect(blot).Empty() })
			t.Errorf("in %v the ink of %q meets at %v", p.Fonts, page.JoinWords(near), blot)
		}
	}
}

// Order compares the order of words from left to right with that of FriBidi.
type Order struct {
	RightToLeft bool
	lines       [][]placedWord
}

type placedWord struct {
	text string
	at   int   // of its first character, among those of the line
	x    int32 // of its first letter
}

// Add takes a page's lines.
func (o *Order) Add(t *testing.T, p *page.Page) {
	t.Helper()
	lines := make([][]placedWord, len(p.Lines))
	for _, word := range p.Words {
		placed := placedWord{text: word.Text, x: word.Letters[0].Ink.X0}
		if earlier := lines[word.Line]; len(earlier) > 0 {
			last := earlier[len(earlier)-1]
			placed.at = last.at + utf8.RuneCountInString(last.text) + 1
		}
		lines[word.Line] = append(lines[word.Line], placed)
	}
	for _, line := range p.Lines {
		if line.RightToLeft != o.RightToLeft && strings.ContainsFunc(line.Text, unicode.IsLetter) {
			t.Errorf("%q has the wrong direction", line.Text)
		}
	}
	o.lines = append(o.lines, lines...)
}

// Check compares all the lines that were added.
func (o *Order) Check(t *testing.T) {
	t.Helper()
	texts := make([]string, len(o.lines))
	for i, line := range o.lines {
		texts[i] = textOf(line)
	}
	direction := "--ltr"
	if o.RightToLeft {
		direction = "--rtl"
	}
	fribidi := exec.CommandContext(t.Context(), testenv.Program(t, "fribidi"), direction, "--nopad", "--nobreak", "--novisual", "--ltov")
	fribidi.Stdin = strings.NewReader(strings.Join(texts, "\n") + "\n")
	maps := strings.Split(strings.TrimSpace(string(testenv.Must(fribidi.Output()))), "\n")
	if len(maps) != len(o.lines) {
		t.Fatalf("FriBidi ordered %d of %d lines", len(maps), len(o.lines))
	}
	for i, line := range o.lines {
		places := strings.Fields(maps[i])
		place := func(w placedWord) int { return testenv.Must(strconv.Atoi(places[w.at])) }
		want := slices.SortedFunc(slices.Values(line), func(a, b placedWord) int { return place(a) - place(b) })
		got := slices.SortedFunc(slices.Values(line), func(a, b placedWord) int { return cmp.Compare(a.x, b.x) })
		if !slices.Equal(got, want) {
			t.Errorf("from the left, %q shows %q and not %q", texts[i], textOf(got), textOf(want))
		}
	}
}

func textOf(words []placedWord) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.text
	}
	return strings.Join(texts, " ")
}
