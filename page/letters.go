package page

// PlacedLetter is a letter where it lies on the page now.
type PlacedLetter struct {
	Text string // a character with its marks, or all those of a ligature
	Box         // upright bounds of its ink, inside the image
	Word int32  // index into Page.Words
}

// AppendLetters appends the letters of all typeset words, in reading order. The texts of a word's
// letters make up the word's: a character without ink of its own goes with the next letter.
func (p *Page) AppendLetters(letters []PlacedLetter) []PlacedLetter {
	for i := range p.Words {
		word, first := &p.Words[i], len(letters)
		placing, start, lastStart := placingOf(word.Quad, inkOf(word.Letters)), 0, 0
		for k := range word.Letters {
			letter := &word.Letters[k]
			end := min(int(letter.End-word.Start), len(word.Text))
			if letter.Ink.Empty() || end <= start {
				continue
			}
			low, high := placing.extent(letter)
			if box := enclose(low, high, p.spread).Intersect(word.Box); !box.Empty() {
				letters = append(letters, PlacedLetter{word.Text[start:end], box, int32(i)})
				start, lastStart = end, start
			}
		}
		if len(letters) > first {
			letters[len(letters)-1].Text = word.Text[lastStart:]
		}
	}
	return letters
}
