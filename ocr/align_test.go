package ocr_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/ocr"
	"foxing/page"
)

// typed lays text out as a typewriter would: 10 pixels a character and 20 a line.
func typed(text string) []page.Word {
	var words []page.Word
	for number, line := range strings.Split(text, "\n") {
		x, y := int32(0), int32(20*number)
		for word := range strings.SplitSeq(line, " ") {
			width := 10 * int32(len([]rune(word)))
			words = append(words, page.Word{Text: word, Line: int32(number), Box: page.Box{X0: x, Y0: y, X1: x + width, Y1: y + 15}})
			x += width + 10
		}
	}
	return words
}

// locate returns the boxes of the part of text that is in brackets.
func locate(text, read string) ([]page.Box, error) {
	start, end := strings.Index(text, "["), strings.Index(text, "]")-1
	pieces, err := ocr.Align(strings.NewReplacer("[", "", "]", "").Replace(text), typed(read)).Locate(start, end)
	var boxes []page.Box
	for _, piece := range pieces {
		boxes = append(boxes, piece.Box)
	}
	return boxes, err
}

func TestLocate(t *testing.T) {
	box := func(line, from, to int32) page.Box {
		return page.Box{X0: 10 * from, Y0: 20 * line, X1: 10 * to, Y1: 20*line + 15}
	}
	for _, c := range []struct {
		name, text, read string
		want             []page.Box
	}{
		{"repeated", "the cat and [the cat] and the cat", "the cat and\nthe cat and\nthe cat", []page.Box{box(1, 0, 7)}},
		{"broken word", "sailed for [Jamaica] today", "sailed for Jam-\naica today", []page.Box{box(0, 11, 15), box(1, 0, 4)}},
		{"old letters", "Die große [Straße ist] grün", "Die groſse\nStraße iſt\ngrun", []page.Box{box(1, 0, 10)}},
		{"inside a word", "from 1000[2000] on and on", "from 10002000 on and on", []page.Box{box(0, 9, 13)}},
		{"right to left", "אחת שתים [שלוש]ארבע חמש", "אחת שתים שלושארבע חמש", []page.Box{box(0, 13, 17)}},
		{"split letter", "he was a tall [man] of thirty", "he was a tall rnan of thirty", []page.Box{box(0, 14, 18)}},
		{"among other text", "[Lost,] a dog of no value", "Lost, a watch of gold\nLost, a dog of no value\nLost again", []page.Box{box(1, 0, 5)}},
		{
			"after a lost line", "one line was read here, another was passed over, and [then] the last was read",
			"one line was read here,\nand then the last was read", []page.Box{box(1, 4, 8)},
		},
	} {
		if got, err := locate(c.text, c.read); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", c.name, got, err, c.want)
		}
	}
}

func TestWhatWasNotReadIsNotLocated(t *testing.T) {
	for _, c := range [][2]string{
		{"one line was read here, another [was] passed over, and the last was read", "one line was read here,\nand the last was read"},
		{"one line was [read here, another was passed] over, and the last was read", "one line was read here,\nand the last was read"},
		{"a reward of [5] pounds", ""},
		{"to be sold at auction, [a] quantity of good rum", "whereas a meeting of the vestry is adjourned"},
	} {
		if got, err := locate(c[0], c[1]); !errors.Is(err, ocr.ErrNotRead) && !errors.Is(err, ocr.ErrUnreadable) {
			t.Errorf("%q: got %v, %v", c[0], got, err)
		}
	}
}

// checkMisread garbles one letter in twenty of a random text, and expects words on their own lines.
func checkMisread(t interface{ Fatalf(string, ...any) }, seed uint64, lines int) {
	random := rand.New(rand.NewPCG(seed, 0))
	const lineLength = 48
	text := make([]byte, lines*lineLength)
	for i := range text {
		text[i] = byte('a' + random.IntN(26))
		if i%6 == 5 {
			text[i] = ' '
		}
	}
	var read []byte
	for i, c := range text {
		switch {
		case i%lineLength == lineLength-1:
			read = append(read, '\n')
		case i%20 != int(seed%20):
			read = append(read, c)
		default:
			read = append(read, []string{"", "#", "##"}[random.IntN(3)]...)
		}
	}
	alignment := ocr.Align(string(text), typed(string(read)))
	for start := 0; start < len(text); start += 6 {
		pieces, err := alignment.Locate(start, start+5)
		if err != nil || len(pieces) != 1 || int(pieces[0].Box.Y0) != start/lineLength*20 {
			t.Fatalf("the word at %d is at %v, %v", start, pieces, err)
		}
	}
}

func TestMisreadWordsStayOnTheirLines(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		checkMisread(t, rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 12).Draw(t, "lines"))
	})
}

func TestAWholePageIsAlignedInParts(t *testing.T) { checkMisread(t, 1, 300) }

func TestFind(t *testing.T) {
	words := typed("a JAMAICA rum, from Jam-\naica; Jamaiea, not James")
	want := [][]page.Box{
		{{X0: 20, X1: 90, Y1: 15}},
		{{X0: 200, X1: 240, Y1: 15}, {Y0: 20, X1: 50, Y1: 35}},
		{{X0: 60, Y0: 20, X1: 140, Y1: 35}},
	}
	if got := ocr.Find(words, "Jamaica"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
	if got := ocr.Find(words, "Barbados"); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestErrorRates(t *testing.T) {
	if got := ocr.CharacterErrors("kitten  é", "sitting\né"); got != (ocr.Errors{Edits: 3, Length: 8}) {
		t.Errorf("characters: %v", got)
	}
	if got := ocr.WordErrors("a b c d", "a x c").Add(ocr.WordErrors("e", "e")).Rate(); got != 0.4 {
		t.Errorf("words: %v", got)
	}
	if got := ocr.Similarity("flaw", "lawn"); got != 0.5 {
		t.Errorf("similarity: %v", got)
	}
}
