package squad

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// spellings are a context as the file has it, and with its accents composed, as the dataset has it.
type spellings struct{ saved, composed string }

func spellingsOf(saved string) spellings { return spellings{saved, norm.NFC.String(saved)} }

// gold is an answer as the source gives it.
type gold struct{ text, start string }

// in returns the answer as the composed context spells it, and the code point at which it starts there.
func (g gold) in(context spellings) (found string, start int, err error) {
	answer, offset := norm.NFC.String(g.text), strings.TrimSpace(g.start)
	switch {
	case strings.TrimSpace(answer) == "":
		return "", 0, errors.New("an answer is empty")
	case offset == "":
		return search(context.composed, answer)
	}
	value, err := strconv.ParseFloat(offset, 64)
	if err != nil || value != math.Trunc(value) || value < 0 || value > float64(len(context.saved)) {
		return "", 0, fmt.Errorf("answer_start %s is not a position in the context", offset)
	}
	starts := context.readings(int(value))
	fitting := slices.DeleteFunc(slices.Clone(starts), func(start int) bool { return context.match(answer, start) == "" })
	switch len(fitting) {
	case 0:
		answer = strings.TrimSpace(answer)
		rest := context.composed[byteAt(context.composed, starts[0]):]
		there := rest[:byteAt(rest, utf8.RuneCountInString(answer))]
		return "", 0, fmt.Errorf("the answer is %q, but at answer_start %s the context has %q", answer, offset, there)
	case 1:
		return context.match(answer, fitting[0]), fitting[0], nil
	}
	return "", 0, fmt.Errorf("the context has decomposed accents, and the answer %q is at answer_start %s both with and without counting them; "+
		"save the text and its offsets with accents composed (NFC)", answer, offset)
}

// readings returns the code points of the composed text that an offset may mean. It counts the text
// as saved, unless a tool decomposed the accents after the offsets were written.
func (s spellings) readings(offset int) []int {
	if s.saved == s.composed {
		return []int{offset}
	}
	before := norm.NFC.String(s.saved[:byteAt(s.saved, offset)])
	return slices.Compact([]int{utf8.RuneCountInString(before), offset})
}

// match returns the answer if it stands at a code point, if need be without the spaces around it; or else "".
func (s spellings) match(answer string, start int) string {
	rest := s.composed[byteAt(s.composed, start):]
	for _, form := range [...]string{answer, strings.TrimSpace(answer)} {
		if strings.HasPrefix(rest, form) {
			return form
		}
	}
	return ""
}

// byteAt turns an offset in code points into one in bytes.
func byteAt(text string, points int) int {
	for at := range text {
		if points--; points < 0 {
			return at
		}
	}
	return len(text)
}

// Spreadsheets curl the apostrophes that are typed into them.
var apostrophes = strings.NewReplacer("'", "['’]", "’", "['’]")

// search finds the first place where the answer stands as whole words, so that "male" is not found
// in "female". Letter case, line breaks and the shape of apostrophes may differ.
func search(context, answer string) (found string, start int, err error) {
	words := strings.Fields(apostrophes.Replace(regexp.QuoteMeta(answer)))
	pattern, err := regexp.Compile(`(?i)` + strings.Join(words, `[\s\p{Z}]+`))
	if err != nil {
		return "", 0, err
	}
	for _, match := range pattern.FindAllStringIndex(context, -1) {
		if !insideWord(context, match[0]) && !insideWord(context, match[1]) {
			return context[match[0]:match[1]], utf8.RuneCountInString(context[:match[0]]), nil
		}
	}
	return "", 0, fmt.Errorf("the answer %q is not in the text", strings.TrimSpace(answer))
}

func insideWord(text string, at int) bool {
	joins := func(r rune, _ int) bool {
		unspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
		return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unspaced
	}
	return joins(utf8.DecodeLastRuneInString(text[:at])) && joins(utf8.DecodeRuneInString(text[at:]))
}
