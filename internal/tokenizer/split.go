package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A stage cuts text into words, across which no tokens merge. Either function may be nil.
type stage struct {
	// rewrite comes first, and is told whether this is the start of the whole text.
	rewrite func(text string, first bool) string
	// cut returns the size of the first word.
	cut         func(text string) int
	dropsBlanks bool
}

// metaspace stands for a space in LLaMA's vocabulary.
const metaspace = "▁"

type class uint8

const (
	other class = iota
	letter
	number
	blank
)

func classOf(r rune) class {
	switch {
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return blank
	}
	return other
}

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range classes {
		classes[r] = classOf(rune(r))
	}
	return classes
}()

// head returns the class and the size of the first character. Empty text counts as blank.
func head(text string) (class, int) {
	switch {
	case text == "":
		return blank, 0
	case text[0] < utf8.RuneSelf:
		return asciiClasses[text[0]], 1
	}
	r, size := utf8.DecodeRuneInString(text)
	return classOf(r), size
}

// skip returns the end of the run of one class that starts at a byte.
func skip(text string, at int, c class) int {
	for at < len(text) {
		if b := text[at]; b < utf8.RuneSelf {
			if asciiClasses[b] != c {
				break
			}
			at++
		} else if next, size := head(text[at:]); next == c {
			at += size
		} else {
			break
		}
	}
	return at
}

// Go's regular expressions cannot look ahead, and are slow, so the patterns in use are written out.
const (
	gpt2Pattern   = `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`
	llama3Pattern = `(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`
)

var patterns = map[string]func(string) int{
	gpt2Pattern:   cutGPT2,
	llama3Pattern: func(text string) int { return cutLlama3(text, 3) },
	strings.Replace(llama3Pattern, "{1,3}", "", 1): func(text string) int { return cutLlama3(text, 1) }, // Qwen's
}

func cutGPT2(text string) int {
	at := 0
	switch text[0] {
	case ' ':
		at = 1
	case '\'':
		if size := contraction(text); size > 0 {
			return size
		}
	}
	if c, size := head(text[at:]); c != blank {
		return skip(text, at+size, c)
	}
	return cutBlanks(text)
}

func cutLlama3(text string, maxDigits int) int {
	if text[0] == '\'' {
		if size := contraction(strings.ToLower(text[:min(len(text), len("'ll"))])); size > 0 {
			return size
		}
	}
	first, size := head(text)
	second, _ := head(text[size:])
	switch {
	case first == number:
		for range maxDigits - 1 {
			if c, more := head(text[size:]); c == number {
				size += more
			}
		}
		return size
	case first == letter || second == letter && text[0] != '\r' && text[0] != '\n':
		return skip(text, size, letter)
	case first == other || text[0] == ' ' && second == other:
		return len(text) - len(strings.TrimLeft(text[skip(text, size, other):], "\r\n"))
	}
	if last := strings.LastIndexAny(text[:skip(text, 0, blank)], "\r\n"); last >= 0 {
		return last + 1
	}
	return cutBlanks(text)
}

func contraction(text string) int {
	for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if strings.HasPrefix(text, ending) {
			return len(ending)
		}
	}
	return 0
}

// cutBlanks leaves the last of several blanks to the word that follows.
func cutBlanks(text string) int {
	end := skip(text, 0, blank)
	if _, last := utf8.DecodeLastRuneInString(text[:end]); end < len(text) && end > last {
		return end - last
	}
	return end
}

func cutDigits(individually bool) func(string) int {
	return func(text string) int {
		if c, size := head(text); c == number && individually {
			return size
		} else if c == number {
			return skip(text, size, number)
		}
		for at, r := range text {
			if r >= '0' && (r <= '9' || r >= utf8.RuneSelf && unicode.IsNumber(r)) {
				return at
			}
		}
		return len(text)
	}
}

func cutAtBlank(text string) int { return cutBefore(text, unicode.IsSpace) }

// cutBERT makes a word of each punctuation mark, which every symbol of ASCII counts as.
func cutBERT(text string) int {
	return cutBefore(text, func(r rune) bool {
		if r < utf8.RuneSelf {
			return asciiClasses[r] == blank || unicode.IsPunct(r) || unicode.IsSymbol(r)
		}
		return unicode.IsSpace(r) || wasIn(r, unicode.P)
	})
}

// cutBefore ends a word at a character that parts words, and is itself one.
func cutBefore(text string, parts func(rune) bool) int {
	switch end := strings.IndexFunc(text, parts); {
	case end < 0:
		return len(text)
	case end > 0:
		return end
	}
	_, size := head(text)
	return size
}

// cutAtEveryMetaspace starts a word at each one.
func cutAtEveryMetaspace(text string) int { return nextMetaspace(text, 1) }

// cutAtMetaspaces starts a word at each run of them.
func cutAtMetaspaces(text string) int {
	return nextMetaspace(text, len(text)-len(strings.TrimLeft(text, metaspace)))
}

func nextMetaspace(text string, from int) int {
	if i := strings.Index(text[from:], metaspace); i >= 0 {
		return from + i
	}
	return len(text)
}
