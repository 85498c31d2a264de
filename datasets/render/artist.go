package render

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"foxing/degrade"
	"foxing/page"
	"foxing/synth"
	"foxing/synth/strip"
)

// artist draws the rows of one worker. Each image, and its labels, replace the last.
type artist struct {
	*job
	passage passage
	labels  labels
	patches []int32 // room for those of the labels' words

	printer *strip.Printer
	boxes   []page.Box // of the passage's words

	compositor *synth.Compositor
	degrader   *degrade.Degrader
	page       page.Page
}

func (j *job) newArtist(channels int) *artist {
	a := &artist{job: j, passage: passage{fonts: j.look.FontSet, newline: " "}}
	a.passage.Share = !j.Continue
	if j.strip != nil {
		a.printer, a.passage.newline, a.passage.pairPatch = strip.NewPrinter(*j.strip, j.look.FontSet), j.strip.Newline, j.strip.PairPatch
	} else {
		a.compositor, a.degrader = synth.NewCompositor(j.look.FontSet), j.look.NewDegrader(channels)
	}
	return a
}

// take sets the text to draw. Its error is a fault of the row.
func (a *artist) take(texts []any) error { return a.passage.take(texts) }

// index is that of the image in hand.
func (a *artist) index(number int64) int64 {
	if a.Continue {
		return number*maxParts + int64(a.labels.Part)
	}
	return number
}

// images draws the passage.
func (a *artist) images(seed uint64, number int64) iter.Seq2[page.Image, error] {
	return func(yield func(page.Image, error) bool) {
		text := a.passage.Text
		for part, from := int32(0), 0; ; part++ {
			a.labels, a.patches = labels{Part: part, Words: a.labels.Words[:0]}, a.patches[:0]
			im, drawn, err := a.draw(seed, number, from)
			if err != nil {
				yield(im, err)
				return
			}
			end := drawn[len(drawn)-1].End
			left := strings.TrimLeft(text[end:], " ") != "" || a.passage.Apart && end < len(text)
			a.labels.Truncated = !a.Continue && (left || len(drawn) > 1)
			switch {
			case left && end == from:
				err = errors.New("not even one line of this type fits on the image")
			case part == maxParts:
				err = fmt.Errorf("the text takes more than %d images", maxParts)
			}
			if !yield(im, err) || err != nil || !left || !a.Continue {
				return
			}
			from = end
		}
	}
}

// draw makes an image of the passage from a byte on. It returns the one or two parts of the text that are on it.
func (a *artist) draw(seed uint64, number int64, from int) (page.Image, []synth.Span, error) {
	if a.printer == nil {
		drawn, err := a.drawPage(seed, number, from)
		return a.page.Image, drawn, err
	}
	if from == 0 {
		a.boxes = append(a.boxes[:0], make([]page.Box, len(a.passage.Words))...)
	}
	made, drawn, err := a.printer.DrawPassage(&a.passage.Passage, from, a.boxes)
	a.labels.DrawnText, a.labels.TextPatches = made.Text, int32(made.Patches)
	a.listWords(drawn)
	for i := range a.labels.Words {
		w := &a.labels.Words[i]
		w.Box, a.boxes[w.Word] = a.boxes[w.Word], page.Box{} // the word may go on
		w.Patches = a.patchesOf(w.Box, int32(a.strip.PatchWidth), page.Grid{Columns: a.strip.Patches(), Rows: 1})
	}
	return made.Image, drawn, err
}

// listWords labels the passage's words in some parts of it, as yet without ink.
func (a *artist) listWords(parts []synth.Span) {
	for _, part := range parts {
		for i, end := a.passage.wordsIn(part); i < end; i++ {
			whole := a.passage.Words[i]
			text := a.passage.Text[max(whole.Start, part.Start):min(whole.End, part.End)]
			a.labels.Words = append(a.labels.Words, word{Text: text, Word: int32(i)})
		}
	}
}

// patchesOf lists the patches that a box touches, row by row.
func (a *artist) patchesOf(box page.Box, width int32, grid page.Grid) []int32 {
	start, columns := len(a.patches), int32(grid.Columns)
	for y := box.Y0 / page.PatchSide; y*page.PatchSide < box.Y1 && y < int32(grid.Rows); y++ {
		for x := box.X0 / width; x*width < box.X1 && x < columns; x++ {
			a.patches = append(a.patches, y*columns+x)
		}
	}
	return slices.Clip(a.patches[start:])
}
