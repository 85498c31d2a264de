package ask

import (
	"regexp"
	"unicode"
	"unicode/utf8"
)

// shouted is two or more words of capitals in a row. One alone may be an abbreviation.
var shouted = regexp.MustCompile(`\p{Lu}{2,}(?:[^\pL\pN]{1,3}\p{Lu}{2,})+`)

// calm turns FIVE POUNDS into Five Pounds, and keeps every byte in its place. A model that heeds
// letter case has seen few words in capitals, and cuts them into pieces that mean nothing to it.
func calm(text string) string {
	return shouted.ReplaceAllStringFunc(text, func(words string) string {
		letters := []rune(words)
		for i := len(letters) - 1; i > 0; i-- {
			if lower := unicode.ToLower(letters[i]); unicode.IsUpper(letters[i-1]) && utf8.RuneLen(lower) == utf8.RuneLen(letters[i]) {
				letters[i] = lower
			}
		}
		return string(letters)
	})
}
