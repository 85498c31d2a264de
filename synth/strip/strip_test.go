package strip_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/internal/tokenizer"
	"foxing/page"
	"foxing/synth/corpus"
	"foxing/synth/fonts"
	"foxing/synth/strip"
)

// builtIn is PTP's style in a font that is always there.
var builtIn = strip.Style{
	Width: 1024, PatchWidth: 16, Font: "Liberation Sans", Em: 13.9, Baseline: 12, Prefix: "Start:", Newline: "//", EndPatch: true,
}

var sans = testenv.Must(fonts.Open([]string{builtIn.Font}))

// bytewise has a token for each byte, and one for "e t", which spans two words.
var bytewise = func() *tokenizer.Tokenizer {
	vocabulary := map[string]int{"e": 256, " ": 257, "t": 258, "e ": 259, "e t": 260}
	for b := range 256 {
		vocabulary[fmt.Sprintf("<0x%02X>", b)] = b
	}
	model := map[string]any{"vocab": vocabulary, "merges": [][]string{{"e", " "}, {"e ", "t"}}, "byte_fallback": true}
	return testenv.Must(tokenizer.Parse(testenv.Must(json.Marshal(map[string]any{"model": model}))))
}()

func openText(t *testing.T, validation float64, documents ...string) *corpus.Corpus {
	t.Helper()
	folder := t.TempDir()
	for i, text := range documents {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".txt")), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return testenv.Must(corpus.Open(t.Context(), []string{folder}, corpus.Options{Validation: validation}))
}

func anyStyle(t *rapid.T) strip.Style {
	style := builtIn
	style.Width, style.PatchWidth = rapid.IntRange(512, 2048).Draw(t, "width"), 16<<rapid.IntRange(0, 2).Draw(t, "doublings")
	style.Margin = rapid.IntRange(0, 2).Draw(t, "margin")
	style.EndPatch, style.PairPatch = rapid.Bool().Draw(t, "end patch"), rapid.Bool().Draw(t, "pair patch")
	return style
}

// levels returns the darkest and the lightest pixel of some columns.
func levels(im page.Image, from, to int) (darkest, lightest uint8) {
	darkest = page.White
	for y := range im.Height {
		for _, level := range im.Row(y)[from:to] {
			darkest, lightest = min(darkest, level), max(lightest, level)
		}
	}
	return darkest, lightest
}

func checkPatches(t *rapid.T, style strip.Style, drawn strip.Strip) {
	end := drawn.Patches * style.PatchWidth
	if darkest, _ := levels(drawn.Image, end, style.ImageWidth()); darkest != page.White {
		t.Fatalf("there is ink after patch %d", drawn.Patches)
	}
	if style.EndPatch {
		if _, lightest := levels(drawn.Image, end-style.PatchWidth, end); lightest != 0 {
			t.Fatal("the last patch is not black")
		}
		end -= style.PatchWidth
	}
	if darkest, _ := levels(drawn.Image, max(end-style.PatchWidth-style.Margin, 0), end); darkest == page.White {
		t.Fatal("the last patch of text is blank")
	}
}

func TestSamplesShowTheirLabels(t *testing.T) {
	text := openText(t, 0, strings.Repeat(strings.Repeat("the true tale: a well-set café, «Ωμέγα» и ещё ", 5)+"\n\n", 3))
	testenv.Property(t, func(t *rapid.T) {
		style := anyStyle(t)
		tokens := &strip.Tokens{Drawn: rapid.IntRange(4, 400).Draw(t, "drawn")}
		switch rapid.IntRange(0, 2).Draw(t, "objective") {
		case 1:
			style.Tokens, tokens.Mask = tokens, rapid.Float64Range(0, 1).Draw(t, "mask")
		case 2:
			style.Tokens, tokens.Following = tokens, 50
		}
		packer, index := strip.NewPacker(style, sans, text, bytewise), rapid.Int64Min(1).Draw(t, "index")
		testenv.Must(packer.Fill(0, index-1)) // must leave no trace
		sample := testenv.Must(packer.Fill(0, index))
		checkPatches(t, style, sample.Strip)
		if fresh := testenv.Must(strip.NewPacker(style, sans, text, bytewise).Fill(0, index)); fresh.Text != sample.Text {
			t.Fatalf("a new packer draws %q, not %q", fresh.Text, sample.Text)
		}
		shown := strings.TrimPrefix(sample.Text, "Start: ")
		again := testenv.Must(strip.NewPrinter(style, sans).Draw(shown))
		if again.Truncated || !bytes.Equal(again.Image.Pix, sample.Image.Pix) || strings.ContainsRune(shown, utf8.RuneError) {
			t.Fatalf("the image is not that of %q", shown)
		}
		if style.Tokens != nil {
			checkTokens(t, *tokens, sample, shown)
		}
	})
}

func checkTokens(t *rapid.T, tokens strip.Tokens, sample strip.Sample, shown string) {
	spell := func(ids []int32) string {
		return strings.TrimSpace(strings.ReplaceAll(bytewise.Decode(ids), "\n", "//"))
	}
	if tokens.Following > 0 {
		if spell(sample.Shown) != shown || len(sample.Tokens) != tokens.Following {
			t.Fatalf("%q is drawn for %q, and %d tokens follow", shown, spell(sample.Shown), len(sample.Tokens))
		}
		return
	}
	rest, parts := spell(sample.Tokens), strings.Split(shown, "<mask>")
	if strings.Contains(shown, "<mask><mask>") || !strings.HasPrefix(rest, parts[0]) || !strings.HasSuffix(rest, parts[len(parts)-1]) {
		t.Fatalf("%q is drawn for %q", shown, rest)
	}
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, strings.TrimSpace(part)); !found {
			t.Fatalf("the targets lack %q", part)
		}
	}
	if len(sample.Tokens) > tokens.Drawn || !sample.Truncated && len(sample.Tokens) < tokens.Drawn-1 {
		t.Fatalf("%d of %d tokens are targets", len(sample.Tokens), tokens.Drawn)
	}
}

func TestTokensAreMaskedIndependently(t *testing.T) {
	style := builtIn
	style.Width, style.Tokens = 8176, &strip.Tokens{Drawn: 256, Mask: 0.25}
	packer := strip.NewPacker(style, sans, testenv.Must(corpus.Open(t.Context(), nil, corpus.Options{})), bytewise)
	var tokens, kept, runs float64
	for index := range int64(400) {
		sample := testenv.Must(packer.Fill(1, index))
		tokens += float64(len(sample.Tokens))
		for _, id := range sample.Shown {
			if id == bytewise.MaskID() {
				runs++
			} else {
				kept++
			}
		}
	}
	if math.Abs(kept/tokens-0.75) > 0.005 || math.Abs(runs/tokens-0.25*0.75) > 0.005 {
		t.Errorf("%.3f of the tokens are kept, and %.3f start a masked run", kept/tokens, runs/tokens)
	}
}

func TestPairsKeepBothTexts(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		style := anyStyle(t)
		ones, twos := rapid.IntRange(1, 80).Draw(t, "ones"), rapid.IntRange(1, 80).Draw(t, "twos")
		drawn := testenv.Must(strip.NewPrinter(style, sans).DrawPair(strings.Repeat("one ", ones), strings.Repeat("two ", twos)))
		checkPatches(t, style, drawn)
		first, second := strings.Count(drawn.Text, "one"), strings.Count(drawn.Text, "two")
		if first == 0 || second == 0 || drawn.Truncated != (first < ones || second < twos) {
			t.Fatalf("%q is drawn; truncated: %v", drawn.Text, drawn.Truncated)
		}
		if drawn.Truncated && drawn.Patches < style.Patches()-4 {
			t.Fatalf("text was cut with %d of %d patches in use", drawn.Patches, style.Patches())
		}
	})
}

func TestSplitsDoNotMixAndStrangeParagraphsAreSkipped(t *testing.T) {
	var documents []string
	for letter := 'a'; letter <= 'p'; letter++ {
		documents = append(documents, strings.Repeat(string(letter)+"x ", 70))
	}
	style := builtIn
	style.Width, style.Prefix = 8192, ""
	text := openText(t, 0.5, append(documents, strings.Repeat("z\uE123 ", 70))...)
	packer, sides, skipped := strip.NewPacker(style, sans, text, nil), map[rune]bool{}, 0
	for index := range int64(100) {
		sample := testenv.Must(packer.Fill(0, index))
		skipped += sample.Skipped
		for _, letter := range sample.Text {
			if side, seen := sides[letter]; seen && side != sample.Validation && !strings.ContainsRune("x /", letter) {
				t.Fatalf("the document %c is in both splits", letter)
			}
			sides[letter] = sample.Validation
		}
	}
	if _, drawn := sides['z']; drawn || skipped == 0 || len(sides) < len(documents) {
		t.Errorf("%d paragraphs were skipped, and %d characters drawn", skipped, len(sides))
	}
}

func TestEmIsTheTrueSize(t *testing.T) {
	style := builtIn
	style.Width, style.Prefix, style.EndPatch = 8192, "", false
	const digits, advance = 1000, 1139.0 / 2048 // in ems, from the font's file
	drawn := testenv.Must(strip.Draw(style, strings.Repeat("0", digits)))
	if want := int(math.Ceil(digits * advance * style.Em / 16)); drawn.Patches != want {
		t.Errorf("%d patches, want %d", drawn.Patches, want)
	}
}

func TestTallLettersKeepTheirAccents(t *testing.T) {
	ink := func(baseline int) (sum int) {
		style := builtIn
		style.Prefix, style.Baseline = "", baseline
		for level := range slices.Values(testenv.Must(strip.Draw(style, "É")).Image.Pix) {
			sum += int(page.White - level)
		}
		return sum
	}
	if high, low := ink(10), ink(16); high != low {
		t.Errorf("the letter has %d of its %d ink", high, low)
	}
}

func TestMissingFontNamesItsPackage(t *testing.T) {
	style := builtIn
	style.Font = "Noto Sans Absent"
	if _, err := strip.Draw(style, "fox"); err == nil || !strings.Contains(err.Error(), "apt install fonts-noto-core") {
		t.Errorf("got %v", err)
	}
}
