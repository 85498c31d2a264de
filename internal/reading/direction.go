package reading

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/bidi"
)

// way is the direction that a character has of its own.
type way int

const leftwards, neither, rightwards way = -1, 0, 1

func wayOf(r rune) way {
	switch properties, _ := bidi.LookupRune(r); properties.Class() {
	case bidi.R, bidi.AL:
		return leftwards
	case bidi.L, bidi.EN, bidi.AN:
		return rightwards
	default:
		return neither
	}
}

func rightToLeft(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return wayOf(r) == leftwards })
}

// inReadingOrder takes letters from left to right, and returns them as they are typed. The line runs
// the way of most of them, and within it a number or a foreign phrase runs its own way.
func inReadingOrder(letters []Letter, alphabet *Alphabet) (_ []Letter, rightToLeft bool) {
	wayAt := func(i int) way { return wayOf(alphabet.Letter(letters[i].Class)) }
	main, balance := rightwards, neither
	for i := range letters {
		balance += wayAt(i)
	}
	if balance < 0 {
		main = leftwards
	}
	letters = slices.Clone(letters)
	for first := 0; first < len(letters); first++ {
		if wayAt(first) != -main {
			continue
		}
		last := first
		for i := first + 1; i < len(letters) && wayAt(i) != main; i++ {
			if wayAt(i) == -main {
				last = i
			}
		}
		slices.Reverse(letters[first : last+1])
		first = last
	}
	if main == leftwards {
		slices.Reverse(letters)
	}
	return letters, main == leftwards
}

// fromLeft undoes inReadingOrder, which is its own inverse.
func fromLeft(letters []Letter, alphabet *Alphabet) []Letter {
	letters, _ = inReadingOrder(letters, alphabet)
	return letters
}
