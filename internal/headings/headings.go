// Package headings has the words that open each sentence of Visual GLUE, and finds them again in a
// reading that may have errors.
package headings

import (
	"strings"
	"unicode"

	"foxing/internal/levenshtein"
)

// Both are those of the authors' template, where they are bold.
var Both = [...]string{"Sentence 1:", "Sentence 2:"}

// mostErrors in a heading still leave more than half of it.
const mostErrors = 5

// Split returns the lines of each sentence, without the headings and what comes before the first.
// Where a pair's second heading cannot be found, all the text is the first sentence.
func Split(text string, pair bool) (first, second string) {
	lines := strings.Split(text, "\n")
	opening := func() (int, string) {
		const strayLines = 2 // of dirt, or of the back of the leaf
		return find(lines[:min(len(lines), 1+strayLines)], Both[0])
	}
	// The headings are so alike that the second may pass for the first.
	likeliest, _ := opening()
	for _, from := range []int{max(likeliest, 0) + 1, 1} {
		if at, rest := find(lines[from:], Both[1]); at >= 0 && pair {
			lines, second = lines[:from+at], strings.Join(append([]string{rest}, lines[from+at+1:]...), "\n")
			break
		}
	}
	if at, rest := opening(); at >= 0 {
		lines = append([]string{rest}, lines[at+1:]...)
	}
	return strings.Join(lines, "\n"), second
}

// find returns the line that starts most like a heading, or -1, and the rest of it.
func find(lines []string, heading string) (at int, rest string) {
	wanted, fewest := []rune(strings.ToLower(heading)), mostErrors+1
	at, number := -1, heading[strings.Index(heading, " ")+1:] // which will do where the word is blotted out
	for i, line := range lines {
		own, lower := []rune(line), []rune(strings.Map(unicode.ToLower, line))
		for end := min(len(own), len(wanted)+mostErrors); end > 0; end-- {
			withinWord := end < len(own) && own[end] != ' ' && own[end-1] != ':'
			errors := levenshtein.Distance(lower[:end], wanted)
			if end <= len(wanted) && strings.HasSuffix(string(own[:end]), number) {
				errors = min(errors, mostErrors)
			}
			if errors < fewest && !withinWord {
				at, rest, fewest = i, strings.TrimSpace(string(own[end:])), errors
			}
		}
	}
	return at, rest
}
