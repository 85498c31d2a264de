package recipe_test

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"foxing/degrade"
	"foxing/internal/testenv"
	"foxing/page"
	"foxing/recipe"
)

func TestLettersSpellTheirWordsAndFollowTheInk(t *testing.T) {
	r := testenv.Must(recipe.Load("reading"))
	typesetter := typesetterOf(t, r)
	warps := testenv.Must(recipe.Parse("warps", "degrade: [{effect: wandering_type}, {effect: wavy_lines}, {effect: rotation}, {effect: perspective}]"))
	degrader := degrade.New(warps.Degrade, 1)
	var p page.Page
	testenv.Property(t, func(t *rapid.T) {
		index := rapid.Int64Range(0, 1<<30).Draw(t, "index")
		testenv.Must(typesetter.Fill(&p, 0, index))
		for _, region := range p.Regions {
			if region.Type == page.Separator {
				return // its ink is no letter's
			}
		}
		degrader.Apply(&p, 0, index)
		letters, spelt := p.AppendLetters(nil), make([]string, len(p.Words))
		for _, letter := range letters {
			spelt[letter.Word] += letter.Text
			if !p.Words[letter.Word].Cut && inkIn(p.Image, letter.Box) == 0 {
				t.Fatalf("the box of %q, %v, is bare", letter.Text, letter.Box)
			}
		}
		for i, word := range p.Words {
			if spelt[i] != word.Text {
				t.Fatalf("the letters of %q spell %q", word.Text, spelt[i])
			}
		}
		all := ink(p.Pix)
		for _, letter := range letters {
			for y := letter.Y0; y < letter.Y1; y++ {
				page.Image{Pix: p.Row(int(y))[letter.X0:letter.X1]}.Fill(page.White)
			}
		}
		if outside := float64(ink(p.Pix)) / float64(all); outside > 0.04 {
			t.Fatalf("%.1f%% of the ink is in no letter's box", 100*outside)
		}
	})
}

func inkIn(im page.Image, box page.Box) (sum int) {
	for y := box.Y0; y < box.Y1; y++ {
		sum += ink(im.Row(int(y))[box.X0:box.X1])
	}
	return sum
}

func TestTheReadingRecipePrintsWhatNovelsLack(t *testing.T) {
	r := testenv.Must(recipe.Load("reading"))
	typesetter := typesetterOf(t, r)
	var p page.Page
	var all strings.Builder
	for index := range int64(300) {
		testenv.Must(typesetter.Fill(&p, 0, index))
		all.WriteString(p.Text())
	}
	text := all.String()
	for _, sign := range []string{"$", "£", "§", "“", "’", "—", " ;", "(", "Z", "Q"} {
		if !strings.Contains(text, sign) {
			t.Errorf("300 pages have no %q", sign)
		}
	}
	digits := len(text) - len(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text))
	if share := float64(digits) / float64(len(text)); share < 0.01 {
		t.Errorf("%.2f%% of the characters are digits", 100*share)
	}
}
