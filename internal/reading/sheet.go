package reading

import (
	"slices"
	"strings"

	"foxing/internal/pixel"
	"foxing/page"
)

// Sheet gathers real lines whose letters are known, or believed, into a page that a reader can learn from.
// The zero value is empty.
type Sheet struct {
	Lettering
	lines   []page.Image
	resizer pixel.Resizer
}

// sheetPitch leaves room between the lines for the loosest outline that a lesson draws.
const sheetPitch = Height + Height/2

// Truths returns letters that were read as if they were known.
func (a *Alphabet) Truths(letters []Letter) (truths []Truth) {
	for _, letter := range letters {
		truths = append(truths, Truth{string(a.Letter(letter.Class)), letter.Middle})
	}
	return truths
}

// Add takes a line. Each word, which is truths[first:end], is rubbed out unless it is to be kept.
func (s *Sheet) Add(strip Strip, truths []Truth, keep func(first, end int) bool) {
	top, letters := int32(len(s.lines)*sheetPitch), len(s.Letters)
	kept := page.Image{Pix: slices.Clone(strip.Pix), Width: strip.Width, Height: Height, Channels: 1}
	for first, end := range wordsOf(len(truths), func(i int) bool { return truths[i].Text == " " }) {
		ink := strip.inkAround(int(truths[first].Middle*FrameWidth), int(truths[end-1].Middle*FrameWidth))
		if keep(first, end) {
			s.addWord(truths[first:end], ink, top)
			continue
		}
		for y := range Height {
			clear(kept.Row(y)[max(ink.X0-1, 0):min(int(ink.X1)+1, kept.Width)])
		}
	}
	if len(s.Letters) == letters {
		return
	}
	// A lesson will narrow it again.
	line := page.NewImage(int(float32(strip.Width)/narrowing), Height, 1)
	s.resizer.Resize(line, kept, kept.Bounds())
	pixel.Ramp(line.Pix, line.Pix, page.White, 0, -1)
	corners := page.Box{X1: int32(line.Width), Y0: top + 2, Y1: top + Height - 2}.Quad()
	s.lines, s.Lines = append(s.lines, line), append(s.Lines, Line{Polygon: corners[:], Baseline: corners[:2]})
}

func (s *Sheet) addWord(truths []Truth, ink page.Box, top int32) {
	var text strings.Builder
	for i, truth := range truths {
		middle := truth.Middle * FrameWidth
		half := float32(1) // only the ends of a word need their width, which places the spaces
		if i == 0 {
			half = max(middle-float32(ink.X0), half)
		} else if i == len(truths)-1 {
			half = max(float32(ink.X1)-middle, half)
		}
		box := page.Box{X0: int32((middle-half)/narrowing + 0.5), X1: int32((middle+half)/narrowing + 0.5), Y0: top + ink.Y0, Y1: top + ink.Y1}
		s.Letters = append(s.Letters, page.PlacedLetter{Text: truth.Text, Box: box, Word: int32(len(s.Words))})
		text.WriteString(truth.Text)
	}
	s.Words = append(s.Words, Word{Text: text.String(), Line: int32(len(s.lines))})
}

// Frames returns the length of the lines, laid end to end.
func (s *Sheet) Frames() (frames int) {
	for _, line := range s.lines {
		frames += int(float32(line.Width) * narrowing / FrameWidth)
	}
	return frames
}

// Draw returns the lines, one below the other.
func (s *Sheet) Draw() page.Image {
	width := 1
	for _, line := range s.lines {
		width = max(width, line.Width)
	}
	im := page.NewImage(width, len(s.lines)*sheetPitch, 1)
	for i, line := range s.lines {
		for y := range Height {
			copy(im.Row(i*sheetPitch+y), line.Row(y))
		}
	}
	return im
}
