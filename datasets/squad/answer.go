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

// in returns the answer as the composed context spells it, without spaces around it, and the code
// point at which it starts there.
func (g gold) in(context spellings) (found string, start int, err error) {
	padded, offset := norm.NFC.String(g.text), strings.TrimSpace(g.start)
	answer := strings.TrimSpace(padded)
	switch {
	case answer == "":
		return "", 0, errors.New("an answer is empty")
	case offset == "":
		return search(context.composed, answer)
	}
	value, err := strconv.ParseFloat(offset, 64)
	if err != nil || value != math.Trunc(value) || value < 0 || value > float64(len(context.saved)) {
		return "", 0, fmt.Errorf("answer_start %s is not a position in the context", offset)
	}
	from := func(start int) string { return context.composed[byteAt(context.composed, start):] }
	readings := context.readings(int(value))
	// The offset may point at the answer's padding, or leave out spaces that were put before the context.
	for _, shift := range [...]int{0, leadingSpaces(padded), leadingSpaces(context.composed)} {
		fitting := slices.DeleteFunc(slices.Clone(readings), func(start int) bool { return !strings.HasPrefix(from(start+shift), answer) })
		if len(fitting) == 1 {
			return answer, fitting[0] + shift, nil
		} else if len(fitting) > 1 {
			return "", 0, fmt.Errorf("the context has decomposed accents, and the answer %q is at answer_start %s both with and without "+
				"counting them; save the text and its offsets with accents composed (NFC)", answer, offset)
		}
	}
	rest := from(readings[0])
	there := rest[:byteAt(rest, utf8.RuneCountInString(answer))]
	return "", 0, fmt.Errorf("the answer is %q, but at answer_start %s the context has %q", answer, offset, there)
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

func leadingSpaces(text string) int {
	return utf8.RuneCountInString(strings.TrimSuffix(text, strings.TrimLeftFunc(text, unicode.IsSpace)))
}

// byteAt turns an offset in code points into one in bytes.
func byteAt(text string, points int) int {
	for at := range text {
		points--
		if points < 0 {
			return at
		}
	}
	return len(text)
}

// Spreadsheets curl the apostrophes that are typed into them.
var apostrophes = strings.NewReplacer("'", "['’]", "’", "['’]")

// pandas writes 20 as 20.0 in a column that has empty cells.
var wholeNumber = regexp.MustCompile(`^(\d+)[.,]0$`)

// A cell such as "about [20] years" tells which of several places is meant.
var marked = regexp.MustCompile(`(?s)^([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)$`)

// search finds the one place where the answer stands as whole words, so that "male" is not found
// in "female", nor 19 in £1.19. Letter case, line breaks and the shape of apostrophes may differ.
func search(context, answer string) (found string, start int, err error) {
	forms := [][]string{{"", answer, ""}}
	if whole := wholeNumber.FindStringSubmatch(answer); whole != nil {
		forms = append(forms, []string{"", whole[1], ""})
	}
	if parts := marked.FindStringSubmatch(answer); parts != nil && strings.TrimSpace(parts[2]) != "" {
		forms = append(forms, []string{parts[1], strings.TrimSpace(parts[2]), parts[3]})
	}
	for _, form := range forms {
		pattern, err := regexp.Compile("(?i)" + loosely(form[0]) + "(" + loosely(form[1]) + ")" + loosely(form[2]))
		if err != nil {
			return "", 0, err
		}
		switch places := wholeMatches(context, pattern); len(places) {
		case 0:
		case 1:
			return context[places[0][0]:places[0][1]], utf8.RuneCountInString(context[:places[0][0]]), nil
		default:
			return "", 0, fmt.Errorf("the answer %q is at %d places in the text; write it in brackets with the words around it, as in %q",
				answer, len(places), "aged [20] years")
		}
	}
	return "", 0, fmt.Errorf("the answer %q is not in the text as whole words", answer)
}

var spaces = regexp.MustCompile(`[\s\p{Z}]+`)

func loosely(text string) string {
	return spaces.ReplaceAllLiteralString(apostrophes.Replace(regexp.QuoteMeta(text)), spaces.String())
}

// wholeMatches returns the places of the pattern's group where the match cuts no word or number.
func wholeMatches(text string, pattern *regexp.Regexp) (places [][2]int) {
	for from := 0; from < len(text); {
		match := pattern.FindStringSubmatchIndex(text[from:])
		if match == nil {
			break
		}
		if !insideWord(text, from+match[0]) && !insideWord(text, from+match[1]) {
			places = append(places, [2]int{from + match[2], from + match[3]})
		}
		_, size := utf8.DecodeRuneInString(text[from+match[0]:])
		from += match[0] + size // matches may overlap
	}
	return places
}

// compound matches the joint of 1,200, of twenty-five, of a word broken at a line's end, and of
// O'Neil. Other apostrophes part words, as in Tom's, and so does the hyphen in 20-year-old.
var compound = regexp.MustCompile(`^(\pN[-–.,:/'’]\pN|[\pL\pM][-‐‑⸗¬\x{ad}](\r?\n)?\pL|[OM]['’]\p{Lu})`)

func insideWord(text string, at int) bool {
	spaced := func(r rune) bool {
		return !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
	}
	joins := func(r rune, _ int) bool {
		return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && spaced(r)
	}
	if joins(utf8.DecodeLastRuneInString(text[:at])) && joins(utf8.DecodeRuneInString(text[at:])) {
		return true
	}
	const longestJoint = 4 // characters before its last
	start := at
	for range longestJoint {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
		if size > 0 && spaced(r) && start+len(compound.FindString(text[start:])) > at {
			return true
		}
	}
	return false
}
