package reader

import (
	"strings"
	"unicode/utf8"

	"foxing/layout"
)

// Mean confidences in the letters of a line.
const (
	// Below leastConfidence a line is a picture, dirt or a foreign script.
	leastConfidence = 0.6
	// Greek and Russian share so many shapes with Latin that their lines pass that, but hardly one is
	// plain. Even on bad film, most lines in a known script are.
	plain   = 0.8
	certain = 0.9
)

// evidence tells whether some lines, taken together, are print that the model knows.
type evidence struct{ lines, letters, plainLetters int }

func (e *evidence) add(letters int, confidence float32) {
	e.lines, e.letters = e.lines+1, e.letters+letters
	if confidence >= plain {
		e.plainLetters += letters
	}
}

func (e *evidence) addLines(lines []layout.Line) {
	for _, line := range lines {
		if strings.ContainsRune(line.Text, utf8.RuneError) { // a letter outside the alphabet
			line.Confidence = 0
		}
		e.add(utf8.RuneCountInString(line.Text), line.Confidence)
	}
}

// known gives a single line the benefit of the doubt.
func (e evidence) known() bool {
	const onePlainIn = 4
	return e.lines == 1 || onePlainIn*e.plainLetters >= e.letters
}

// dropDoubtful takes the text from the lines that cannot be trusted. A line is judged with the others
// of its region, or of its page where the region has few.
func dropDoubtful(regions []layout.Region) {
	const (
		fewLines   = 5
		fewLetters = 10 // may look like ours by chance
	)
	var ofPage evidence
	for _, region := range regions {
		ofPage.addLines(region.Lines)
	}
	for _, region := range regions {
		var around evidence
		if around.addLines(region.Lines); around.lines <= fewLines {
			around = ofPage
		}
		for i, line := range region.Lines {
			standsAlone := line.Confidence >= certain && utf8.RuneCountInString(line.Text) > fewLetters
			if !standsAlone && (line.Confidence < leastConfidence || !around.known()) {
				region.Lines[i].Text, region.Lines[i].Words = "", nil
			}
		}
	}
}
