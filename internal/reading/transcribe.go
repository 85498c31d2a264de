package reading

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"foxing/layout"
	"foxing/page"
)

// Transcribe gives a line the text, the words and the baseline of the letters read in its strip.
func (s *Strip) Transcribe(line *layout.Line, letters []Letter, alphabet *Alphabet) {
	line.Words, line.Confidence = nil, Confidence(letters)
	letters, line.RightToLeft = inReadingOrder(letters, alphabet)
	letters = closedUp(letters, alphabet)
	for first, end := range wordsOf(len(letters), func(i int) bool { return letters[i].Class == Space }) {
		if word := letters[first:end]; slices.ContainsFunc(word, func(l Letter) bool { return l.Class != Unknown }) {
			line.Words = append(line.Words, s.word(word, alphabet))
		}
	}
	line.Text, line.Baseline = layout.JoinWords(line.Words), s.path(baseline)
}

// wordsOf yields where each run of what is no space starts and ends.
func wordsOf(length int, isSpace func(int) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		first := 0
		for end := range length + 1 {
			if end < length && !isSpace(end) {
				continue
			}
			if first < end && !yield(first, end) {
				return
			}
			first = end + 1
		}
	}
}

// closedUp takes out the space that old printers left before a comma or a full stop, and that nobody types.
func closedUp(letters []Letter, alphabet *Alphabet) (closed []Letter) {
	for i, letter := range letters {
		alone := i+1 < len(letters) && (i+2 == len(letters) || letters[i+2].Class == Space)
		if letter.Class != Space || !alone || !strings.ContainsRune(",.", alphabet.Letter(letters[i+1].Class)) {
			closed = append(closed, letter)
		}
	}
	return closed
}

func (s *Strip) word(letters []Letter, alphabet *Alphabet) layout.Word {
	const least = 0.001 // since 0 means that a confidence is not known
	var text strings.Builder
	word, left, right := layout.Word{Confidence: 1}, letters[0].Middle, letters[0].Middle
	for _, letter := range letters {
		text.WriteRune(alphabet.Letter(letter.Class))
		word.Confidence = max(word.Confidence*letter.Confidence, least)
		word.Feet = append(word.Feet, s.OnPage(letter.Middle*FrameWidth, baseline))
		left, right = min(left, letter.Middle), max(right, letter.Middle)
	}
	for _, corner := range s.inkAround(int(left*FrameWidth), int(right*FrameWidth)).Quad() {
		word.Polygon = append(word.Polygon, s.OnPage(corner.X, corner.Y))
	}
	box := page.Bounds(word.Polygon).Quad()
	word.Text, word.Min, word.Max = norm.NFC.String(text.String()), box[0], box[2]
	return word
}

// inkAround returns the box of a word whose first and last letters have their middles in two columns.
func (s *Strip) inkAround(left, right int) page.Box {
	const (
		solid         = 110                                                // ink
		widestHalf    = bandHeight                                         // of a letter, as of a W
		narrowestGap  = 3                                                  // columns between words
		highest, foot = baseline - 2*bandHeight, baseline + 2*bandHeight/3 // beyond lie other lines
	)
	inked := func(x0, y0, x1, y1 int) bool {
		for y := max(y0, 0); y < min(y1, Height); y++ {
			if from, to := max(x0, 0), min(x1, s.Width); from < to && slices.Max(s.Row(y)[from:to]) >= solid {
				return true
			}
		}
		return false
	}
	x0, x1, y0, y1 := min(max(left, 0), s.Width-1), min(max(right+1, 1), s.Width), baseline-bandHeight, baseline
	for x0 > left-widestHalf && inked(x0-narrowestGap, y0, x0, y1) {
		x0--
	}
	for x1 < right+widestHalf && inked(x1, y0, x1+narrowestGap, y1) {
		x1++
	}
	for y0 > highest && inked(x0, y0-2, x1, y0) { // a dot or an accent stands a row apart
		y0--
	}
	for y1 < foot && inked(x0, y1, x1, y1+1) {
		y1++
	}
	return page.Box{X0: int32(x0), Y0: int32(y0), X1: int32(x1), Y1: int32(y1)}
}

// path returns the course of a row of the strip across the page.
func (s *Strip) path(row float32) []page.Point {
	parts := max(len(s.drift.below)/2, 1)
	path := make([]page.Point, parts+1)
	for i := range path {
		path[i] = s.OnPage(float32(s.Width*i)/float32(parts), row)
	}
	return path
}
