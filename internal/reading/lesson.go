package reading

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"foxing/internal/chance"
	"foxing/page"
)

// Lettering is the columns of a dataset from which a reader learns.
type Lettering struct {
	Letters []page.PlacedLetter
	Words   []Word
	Lines   []Line
}

// Word is what a reader needs to know of a labelled word.
type Word struct {
	Text           string
	Line           int32
	Cut, Illegible bool
}

// Line is what a reader needs to know of a labelled line.
type Line struct {
	Polygon, Baseline []page.Point
	Cut               bool
}

// Lesson is a row made of a page's lines, and what it says.
type Lesson struct {
	Row   Row
	Marks []Mark
}

// With fewer frames to a letter, a line's size was misjudged, and its letters cannot all be named.
const fewestFrames = 1.4

// NewLesson lays the lines of a grey page end to end, as far as they fit into so many frames. With
// a source of chance it starts at any line, and cuts the lines as unevenly as real ones are cut.
func (c *Cutter) NewLesson(grey page.Image, labels Lettering, alphabet *Alphabet, frames int, random *rand.Rand) Lesson {
	lesson, at := Lesson{Row: NewRow(frames)}, 0
	letters := make([][]page.PlacedLetter, len(labels.Lines))
	for _, letter := range labels.Letters {
		word := labels.Words[letter.Word]
		if word.Illegible {
			letter.Text = string(alphabet.Letter(Unknown))
		}
		letters[word.Line] = append(letters[word.Line], letter)
	}
	first := 0
	if random != nil && len(letters) > 0 {
		first = random.IntN(len(letters))
	}
	c.NewRegion()
	for n := 0; n < len(letters) && at+2*Gap < frames; n++ {
		i := (first + n) % len(letters)
		if labels.Lines[i].Cut || len(letters[i]) == 0 {
			continue
		}
		line, slip := page.Line{Polygon: labels.Lines[i].Polygon, Baseline: labels.Lines[i].Baseline}, Slip{}
		if random != nil {
			line, slip = roughened(line, random)
		}
		strip, ok := c.Cut(grey, line, slip)
		if !ok || float64(strip.Frames()) < fewestFrames*float64(len(letters[i])) {
			continue
		}
		at += Gap
		marks, columns := strip.marks(letters[i], alphabet, float32((frames-at)*FrameWidth))
		if random != nil && random.Float64() < foreignChance {
			marks = strip.estrange(marks, random)
		}
		lesson.Row.Lay(strip.Image, columns, at)
		for _, mark := range marks {
			lesson.Marks = append(lesson.Marks, Mark{mark.Class, mark.Middle + float32(at)})
		}
		at += strip.Frames()
	}
	return lesson
}

// roughened gives a line the loose outline of a layout analysis, which takes in parts of its neighbours.
func roughened(line page.Line, random *rand.Rand) (page.Line, Slip) {
	const loosest = 0.25 // of the line's height
	box := page.Bounds(line.Polygon)
	if random.IntN(2) == 0 {
		more := func() int32 { return int32(chance.Uniform(random, 0, loosest) * float64(box.Y1-box.Y0)) }
		corners := page.Box{X0: box.X0 - more(), Y0: box.Y0 - more(), X1: box.X1 + more(), Y1: box.Y1 + more()}.Quad()
		line.Polygon, line.Baseline = corners[:], corners[:2]
	}
	const taller, wider, lower = 0.06, 0.09, 0.04 // standard deviations
	return line, Slip{Taller: taller * random.NormFloat64(), Wider: wider * random.NormFloat64(), Lower: lower * random.NormFloat64()}
}

// marks returns, from left to right, the letters that lie within so many columns of the strip, with
// a space before each word. It also returns where the first letter begins that does not.
func (s *Strip) marks(letters []page.PlacedLetter, alphabet *Alphabet, room float32) (marks []Mark, columns int) {
	type extent struct {
		page.PlacedLetter
		left, right float32
	}
	extents := make([]extent, len(letters))
	for i, letter := range letters {
		middle := float32(letter.Y0+letter.Y1) / 2
		extents[i] = extent{letter, s.Column(page.Point{X: float32(letter.X0), Y: middle}), s.Column(page.Point{X: float32(letter.X1), Y: middle})}
	}
	slices.SortStableFunc(extents, func(a, b extent) int { return cmp.Compare(a.left+a.right, b.left+b.right) })
	before := extent{PlacedLetter: page.PlacedLetter{Word: -1}, right: -2 * Gap * FrameWidth}
	for _, e := range extents {
		if e.right > room {
			return marks, int(e.left)
		}
		if e.Word != before.Word { // a wide gap has no middle that a reader could see
			marks = append(marks, Mark{Space, max((before.right+e.left)/2, e.left-1.5*FrameWidth) / FrameWidth})
		}
		classes := alphabet.FromLeft(e.Text)
		for i, class := range classes {
			marks = append(marks, Mark{class, (e.left + (e.right-e.left)*(float32(i)+0.5)/float32(len(classes))) / FrameWidth})
		}
		before = e
	}
	return marks, s.Width
}

// foreignChance is the share of lines that teach what the alphabet is not.
const foreignChance = 0.025

// estrange makes a line look like a script that the reader has never seen, by mirroring it in one
// way or another. Without such lines it would take any script for its own, and be sure.
func (s *Strip) estrange(marks []Mark, random *rand.Rand) []Mark {
	across := random.IntN(2) == 0
	if across {
		for y := range Height {
			slices.Reverse(s.Row(y))
		}
		slices.Reverse(marks)
	}
	if !across || random.IntN(2) == 0 {
		const last = 2*baseline - bandHeight - 1 // so that the band stays where it is
		for y := last - Height + 1; 2*y < last; y++ {
			upper := slices.Clone(s.Row(y))
			copy(s.Row(y), s.Row(last-y))
			copy(s.Row(last-y), upper)
		}
	}
	marks = slices.DeleteFunc(marks, func(m Mark) bool { return m.Class == Space })
	for i := range marks {
		marks[i].Class = Unknown
		if across {
			marks[i].Middle = float32(s.Width)/FrameWidth - marks[i].Middle
		}
	}
	return marks
}
