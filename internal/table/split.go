package table

import (
	"path/filepath"
	"regexp"
	"strings"
)

// SplitWords is a group of a regular expression that matches the words which [SplitOf] knows.
const SplitWords = `(train|training|dev|val|valid|validation|test|testing)`

var splitWord = regexp.MustCompile(`(?:^|[^a-z])` + SplitWords + `(?:[-_]((?:mis)?matched))?(?:$|[^a-z])`)

// SplitOf returns the split that a file's name speaks of, as Hugging Face spells it: dev-v2.0.json
// is "validation", and test_matched.tsv is "test_matched". It returns "" if the name has none.
func SplitOf(path string) string {
	found := splitWord.FindStringSubmatch(strings.ToLower(filepath.Base(path)))
	if found == nil {
		return ""
	}
	split := found[1]
	switch split[0] {
	case 'd', 'v':
		split = "validation"
	case 't':
		split = strings.TrimSuffix(split, "ing")
	}
	return strings.TrimSuffix(split+"_"+found[2], "_")
}
