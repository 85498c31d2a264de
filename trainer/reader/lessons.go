package reader

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"foxing/internal/reading"
	"foxing/layout"
	"foxing/page"
)

// sheetFrames fill a sample of the built-in models.
const sheetFrames = 256

// A transcription of which fewer letters can be seen in its line is that of another, or nonsense.
const leastAgreement = 0.7

// lessons calls use with sheets of a page's lines: by their transcriptions where the layout has those,
// and otherwise with just the words that the model is sure of. It returns how many transcriptions do
// not fit their lines.
func (m *Model) lessons(ctx context.Context, grey page.Image, l *layout.Layout, use func(sheet *reading.Sheet, transcribed bool) error) (misfits int64, err error) {
	w := m.hire()
	defer m.release(w)
	sheets := map[bool]*reading.Sheet{false: {}, true: {}}
	finish := func(transcribed bool, leastFrames int) {
		if sheet := sheets[transcribed]; err == nil && sheet.Frames() >= leastFrames {
			err, sheets[transcribed] = use(sheet, transcribed), new(reading.Sheet)
		}
	}
	readErr := w.read(ctx, grey, l, func(line scoredLine, letters []reading.Letter) {
		transcribed := strings.TrimSpace(line.Text) != ""
		switch {
		case transcribed:
			truths, agreed := line.scores.Align(line.Text, m.alphabet)
			if agreed < leastAgreement {
				misfits++
				return
			}
			sheets[true].Add(line.strip, truths, func(int, int) bool { return true })
		case reading.Confidence(letters) >= leastConfidence:
			sheets[false].Add(line.strip, m.alphabet.Truths(letters), func(first, end int) bool { return m.isSure(letters[first:end]) })
		}
		finish(transcribed, sheetFrames)
	})
	finish(false, 1)
	finish(true, 1)
	if readErr != nil {
		return misfits, readErr
	}
	return misfits, err
}

// isSure reports whether a word that was read is right. Where the network had doubts but the word is a
// known one, it most likely is, and just those words have something to teach.
func (m *Model) isSure(word []reading.Letter) bool {
	const sure, sureIfKnown, sureOfAMark, shortestKnown = 0.9, 0.1, 0.5, 3
	var text []rune
	least := float32(1)
	for _, letter := range word {
		text, least = append(text, m.alphabet.Letter(letter.Class)), min(least, letter.Confidence)
		if !unicode.IsLetter(text[len(text)-1]) && letter.Confidence < sureOfAMark {
			return false
		}
	}
	letters := slices.DeleteFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	return least >= sure || least >= sureIfKnown && len(letters) >= shortestKnown && m.language.Knows(string(letters))
}
