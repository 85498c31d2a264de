package reading

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Vocabulary is how often each word has been seen, in small letters.
type Vocabulary map[string]int

// mostWords bounds the memory of a run, and the time to open its reader. Later words are not counted.
const mostWords = 1_000_000

// Add counts the words of a page, but for those that are cut, destroyed, or broken over two lines.
func (v Vocabulary) Add(words []Word) {
	for i, word := range words {
		broken := strings.HasSuffix(word.Text, "-") || i > 0 && strings.HasSuffix(words[i-1].Text, "-")
		if i == 0 || broken || word.Cut || word.Illegible {
			continue
		}
		for part := range strings.FieldsFuncSeq(Spelling(word.Text), func(r rune) bool { return !inWord(r) }) {
			key := strings.Map(folded, part)
			if v[key] > 0 {
				v[key]++
			} else if len(v) < mostWords {
				v[strings.Clone(key)] = 1
			}
		}
	}
}

// addedCount makes a word of the user's as common as a rare word of the training text.
const addedCount = 10

// Learn takes in the words of a user's own pages.
func (v Vocabulary) Learn(own Vocabulary) {
	for word, count := range own {
		v[word] += addedCount * count
	}
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

// folded takes capitals for small letters, and a long s for a round one.
func folded(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// Text returns a line for each word, in order: the word, a tab and its count.
func (v Vocabulary) Text() []byte {
	var text bytes.Buffer
	for _, word := range slices.Sorted(maps.Keys(v)) {
		fmt.Fprintf(&text, "%s\t%d\n", word, v[word])
	}
	return text.Bytes()
}

// ParseVocabulary reads what [Vocabulary.Text] wrote.
func ParseVocabulary(text []byte) (Vocabulary, error) {
	v := Vocabulary{}
	return v, eachWord(text, func(word string, count int) { v[word] += count })
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// eachWord reads a list of words, to which people may have added their own, with or without counts.
func eachWord(text []byte, use func(word string, count int)) error {
	number := 0
	for line := range strings.Lines(lineEnds.Replace(strings.TrimPrefix(string(text), "\ufeff"))) {
		number++
		word, figures, counted := strings.Cut(strings.TrimSpace(line), "\t")
		count := addedCount
		if counted {
			var err error
			if count, err = strconv.Atoi(figures); err != nil || count < 1 {
				return fmt.Errorf("line %d: %.40q is no count; a line is a word, or a word, a tab and how often it occurs", number, figures)
			}
		}
		if word != "" {
			use(strings.Map(folded, word), count)
		}
	}
	return nil
}
