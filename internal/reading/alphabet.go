package reading

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Class is what a frame shows.
type Class = int32

// The classes that every alphabet begins with.
const (
	Blank   Class = iota // no new letter
	Unknown              // ink that is none of the alphabet's letters
	Space                // a word starts
	firstLetter
)

// Alphabet is the characters that a reader tells apart, in the order of their classes.
type Alphabet struct {
	letters []rune
	classes map[rune]Class
}

// NewAlphabet returns the alphabet of the characters of a string.
func NewAlphabet(letters string) *Alphabet {
	a := &Alphabet{letters: []rune(letters), classes: map[rune]Class{' ': Space}}
	for i, r := range a.letters {
		a.classes[r] = firstLetter + Class(i)
	}
	return a
}

// Size returns the number of classes.
func (a *Alphabet) Size() int { return int(firstLetter) + len(a.letters) }

// Classes spells a text. An accented letter that the alphabet lacks is spelt with its accent apart.
func (a *Alphabet) Classes(text string) (classes []Class) {
	for _, r := range Spelling(text) {
		if class, ok := a.classes[r]; ok {
			classes = append(classes, class)
			continue
		}
		for _, part := range norm.NFD.String(string(r)) {
			classes = append(classes, cmp.Or(a.classes[part], Unknown))
		}
	}
	return classes
}

// FromLeft returns the classes of a letter or ligature in the order in which they are printed.
func (a *Alphabet) FromLeft(text string) []Class {
	classes := a.Classes(text)
	if rightToLeft(text) {
		slices.Reverse(classes)
	}
	return classes
}

// Letter returns the character of any class but Blank.
func (a *Alphabet) Letter(class Class) rune {
	switch class {
	case Unknown:
		return unicode.ReplacementChar
	case Space:
		return ' '
	}
	return a.letters[class-firstLetter]
}

// oldUmlauts are spelt as today's, which is what people search for.
var oldUmlauts = strings.NewReplacer("\u0364", "\u0308")

// Spelling returns a text in the characters that a reader gives for it.
func Spelling(text string) string { return norm.NFC.String(oldUmlauts.Replace(text)) }

// Extended returns the letters of an alphabet, followed by those of a text that it lacks.
func Extended(letters, text string) string {
	var added []rune
	for _, r := range Spelling(strings.Join(strings.Split(text, ""), " ")) {
		if unicode.IsGraphic(r) && !unicode.IsSpace(r) && r != unicode.ReplacementChar && !strings.ContainsRune(letters, r) {
			added = append(added, r)
		}
	}
	slices.Sort(added)
	return letters + string(slices.Compact(added))
}
