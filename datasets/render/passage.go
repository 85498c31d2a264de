package render

import (
	"errors"
	"fmt"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"foxing/datasets/look"
	"foxing/synth"
	"foxing/synth/fonts"
	"foxing/synth/strip"
)

// passage is a row's text as it is drawn, with the places of its words. A list of words is Apart.
type passage struct {
	strip.Passage
	ends     []int // of its paragraphs
	replaced int64 // characters that no font has
	missing  error // about one of them

	fonts     *fonts.Set
	newline   string // drawn for a line end
	pairPatch bool   // parts a pair, in place of newline
	buffer    []byte
}

// take replaces the passage with one text, a pair, or a list of words.
func (p *passage) take(texts []any) error {
	p.Words, p.ends, p.buffer, p.Second, p.replaced = p.Words[:0], p.ends[:0], p.buffer[:0], 0, 0
	list, isList := texts[0].([]any)
	p.Apart = isList && len(texts) == 1
	if p.Apart {
		texts = list
	}
	for i, value := range texts {
		text, err := p.drawable(value)
		switch {
		case err != nil && p.Apart:
			return fmt.Errorf("word %d: %w", i, err)
		case err != nil:
			return err
		case p.Apart:
			p.addWord(text)
		default:
			p.addText(text, i > 0)
		}
	}
	p.Text, p.ends = string(p.buffer), append(p.ends, len(p.buffer))
	// One odd word of a list may be all such marks.
	if 2*p.replaced > int64(utf8.RuneCountInString(p.Text)) {
		return p.missing
	}
	return nil
}

func (p *passage) drawable(value any) (string, error) {
	text, isText := value.(string)
	switch {
	case value == nil:
		return "", errors.New("the text is null")
	case !isText:
		return "", errors.New("a row's text must be a string, a pair of strings or a list of words")
	case !utf8.ValidString(text):
		return "", errors.New("the text is not UTF-8")
	}
	text, replaced, first := look.Replace(p.fonts, norm.NFC.String(text))
	if replaced > 0 {
		p.replaced, p.missing = p.replaced+replaced, &synth.MissingError{Char: first}
	}
	return strings.TrimFunc(text, isBlank), nil
}

func isBlank(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf && unicode.IsSpace(r) }

// addWord gives even an empty word a place of its own.
func (p *passage) addWord(text string) {
	if len(p.Words) > 0 {
		p.buffer = append(p.buffer, ' ')
	}
	start := len(p.buffer)
	p.write(text, false)
	p.Words = append(p.Words, synth.Span{Start: start, End: len(p.buffer)})
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (p *passage) addText(text string, second bool) {
	if second {
		if len(p.buffer) == 0 { // or the pair would pass for one text
			p.buffer = append(p.buffer, ' ')
		}
		p.Second = len(p.buffer)
	}
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	first := true
	for line := range strings.SplitSeq(text, "\n") {
		if !first || second {
			p.ends = append(p.ends, len(p.buffer))
		}
		if !first || second && !p.pairPatch {
			p.write(p.newline, false)
		}
		p.write(line, true)
		first = false
	}
}

// write adds text with one space for each run of blanks, and may count what is between them as words.
func (p *passage) write(text string, words bool) {
	for text != "" {
		rest := strings.TrimLeftFunc(text, isBlank)
		if len(rest) < len(text) && len(p.buffer) > 0 && p.buffer[len(p.buffer)-1] != ' ' {
			p.buffer = append(p.buffer, ' ')
		}
		size := strings.IndexFunc(rest, isBlank)
		if size < 0 {
			size = len(rest)
		}
		if words && size > 0 {
			p.Words = append(p.Words, synth.Span{Start: len(p.buffer), End: len(p.buffer) + size})
		}
		p.buffer, text = append(p.buffer, rest[:size]...), rest[size:]
	}
}

// wordsIn returns the words, from first up to end, of which some part of the text has anything.
func (p *passage) wordsIn(part synth.Span) (first, end int) {
	first = p.WordAt(part.Start)
	if part.End == len(p.Text) {
		return first, len(p.Words)
	}
	return first, sort.Search(len(p.Words), func(i int) bool { return p.Words[i].Start >= part.End })
}
