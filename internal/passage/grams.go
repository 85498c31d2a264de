package passage

// gramLength is the number of letters that are matched at a time. One wrong letter spoils that many
// grams of a word, and leaves the others.
const gramLength = 4

// Gram is a run of folded letters and gaps. In it f is s, since OCR takes a long s for one.
type Gram [gramLength]rune

func gramAt(runes []rune, at int) (g Gram) {
	for i := range g {
		switch {
		case at+i >= len(runes):
			g[i] = gap
		case runes[at+i] == 'f':
			g[i] = 's'
		default:
			g[i] = runes[at+i]
		}
	}
	return g
}

// String returns the gram with _ for each gap. It has no other ASCII than small letters and figures.
func (g Gram) String() string { return string(g[:]) }

// overlap is how many letters of the next passage are indexed with each, so that a phrase that runs
// from one into the other is found.
const overlap = 32

// Grams calls use with the grams of each passage of one page, repeats included.
func Grams(passages []string, use func(passage int, g Gram)) {
	var f folded
	for i, text := range passages {
		own := len(text)
		if i+1 < len(passages) {
			text += passages[i+1]
		}
		f.set(text)
		beyond := 0
		for at := 0; at+gramLength-1 <= len(f.runes) && beyond <= overlap; at++ {
			use(i, gramAt(f.runes, at))
			if f.from[at] >= own {
				beyond++
			}
		}
	}
}
