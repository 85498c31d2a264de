package tokens

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/testenv"
	"foxing/internal/tokenizer"
)

func framer(limit int) Framer {
	list := strings.Join(strings.Fields("[PAD] [UNK] [CLS] [SEP] [MASK] who five pound ##s house ( ) , — ran"), "\n")
	return Framer{testenv.Must(tokenizer.ParseEncoder(testenv.Must(tokenizer.FromWordList([]byte(list), []byte("{}"))))), limit}
}

func TestWindowsHoldAllOfAContext(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		f := framer(rapid.IntRange(16, 40).Draw(t, "limit"))
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"pounds,", "houſe", "(five)", "\u200b", "x"})).Draw(t, "words"), " ")
		want, next := f.Encode(Fold(text)), 0
		for _, w := range f.Context(text).Windows(strings.Repeat("who ", rapid.IntRange(0, 50).Draw(t, "question"))) {
			if len(w.IDs) > f.Limit || w.first > next || !slices.Equal(w.IDs[w.Second:len(w.IDs)-1], want[w.first:w.first+w.size]) {
				t.Fatalf("after %d tokens of %v comes %+v", next, want, w)
			}
			next = w.first + w.size
		}
		if next != len(want) {
			t.Fatalf("the windows end at %d of %d", next, len(want))
		}
	})
}

func TestAnAnswerIsWholeWordsWithoutTheMarksAroundThem(t *testing.T) {
	const text = "Houſe, (five pounds)—ran"
	w := framer(32).Context(text).Windows("Who")[0] // [CLS] who [SEP] house , ( five pound ##s ) — ran [SEP]
	for places, want := range map[[2]int]string{{6, 7}: "five pounds", {3, 3}: "Houſe", {5, 9}: "(five pounds)", {11, 11}: "ran", {0, 0}: ""} {
		logits := make([]float32, 2*len(w.IDs))
		logits[2*places[0]], logits[2*places[1]+1] = 9, 9
		if got := w.Answer(logits); got.Found != (want != "") || got.Found && text[got.Start:got.End] != want {
			t.Errorf("the places %v give %+v, not %q", places, got, want)
		}
	}
	if first, last := w.Places(strings.Index(text, "("), strings.Index(text, "five")+1); first != 6 || last != 6 {
		t.Errorf("the word (five has the places %d to %d", first, last)
	}
}
