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
	var transcribed, own sheets
	var ofPage evidence
	err = w.read(ctx, grey, l, func(line scoredLine, letters []reading.Letter) {
		if strings.TrimSpace(line.Text) == "" {
			confidence := reading.Confidence(letters)
			if ofPage.add(len(letters), confidence); confidence >= leastConfidence {
				own.last().Add(line.strip, m.alphabet.Truths(letters), func(first, end int) bool { return m.isSure(letters[first:end]) })
			}
		} else if truths, agreed := line.scores.Align(line.Text, m.alphabet); agreed >= leastAgreement {
			transcribed.last().Add(line.strip, truths, func(int, int) bool { return true })
		} else {
			misfits++
		}
	})
	if !ofPage.known() {
		own = nil
	}
	for i, sheet := range slices.Concat(transcribed, own) {
		if err == nil && sheet.Frames() > 0 {
			err = use(sheet, i < len(transcribed))
		}
	}
	return misfits, err
}

type sheets []*reading.Sheet

// last returns a sheet that has room.
func (s *sheets) last() *reading.Sheet {
	if len(*s) == 0 || (*s)[len(*s)-1].Frames() >= sheetFrames {
		*s = append(*s, new(reading.Sheet))
	}
	return (*s)[len(*s)-1]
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
