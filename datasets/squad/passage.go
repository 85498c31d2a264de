package squad

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"foxing/layout/archive"
)

// passage is a context with its questions: the unit of work.
type passage struct {
	text      string
	scanName  string // as the source has it
	scan      archive.Scan
	split     string
	questions []question
	fault     error // sets every question aside
}

type question struct {
	place    string // file, position and id
	id, text string
	answer   string // empty if the question has none
	start    int    // of the answer in the context, in code points
	fault    error  // sets the question aside
	faults   []error
	repeats  int // how often it is used; see [balancer]
}

// malformed returns a passage that only reports a fault.
func malformed(place string, fault error) passage {
	return passage{questions: []question{{place: place}}, fault: fault}
}

// gold is an answer as the source gives it.
type gold struct{ text, start string }

// newQuestion takes the first of the answers that is where it says. Those that are not go into
// faults, or set the question aside if it has no other.
func newQuestion(place, id, text, context string, answers []gold) question {
	q := question{place: place, id: strings.TrimSpace(id), text: strings.TrimSpace(text), repeats: 1}
	if q.id != "" {
		q.place += " (id " + q.id + ")"
	}
	for _, answer := range answers {
		found, start, err := answer.in(context)
		if err != nil {
			q.faults = append(q.faults, err)
		} else if q.answer == "" {
			q.answer, q.start = found, start
		}
	}
	switch {
	case q.text == "":
		q.fault = errors.New("the question is empty")
	case q.answer == "" && len(answers) > 0:
		q.fault, q.faults = q.faults[0], nil
	}
	return q
}

// in returns the answer as the context spells it, and the code point at which it starts.
func (g gold) in(context string) (found string, start int, err error) {
	offset := strings.TrimSpace(g.start)
	switch {
	case strings.TrimSpace(g.text) == "":
		return "", 0, errors.New("an answer is empty")
	case offset == "":
		return search(context, g.text)
	}
	value, err := strconv.ParseFloat(offset, 64)
	if err != nil || value != math.Trunc(value) || value < 0 || value > float64(len(context)) {
		return "", 0, fmt.Errorf("answer_start %s is not a position in the context", offset)
	}
	rest := context[byteAt(context, int(value)):]
	if !strings.HasPrefix(rest, g.text) {
		g.text = strings.TrimSpace(g.text)
	}
	if !strings.HasPrefix(rest, g.text) {
		there := rest[:byteAt(rest, utf8.RuneCountInString(g.text))]
		return "", 0, fmt.Errorf("the answer is %q, but at answer_start %s the context has %q", g.text, offset, there)
	}
	return g.text, int(value), nil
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
