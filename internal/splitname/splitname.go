// Package splitname tells a file's split from its name, with the words that Hugging Face uses.
package splitname

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The three kinds of split. MNLI's have _matched or _mismatched after them.
const (
	Train      = "train"
	Validation = "validation"
	Test       = "test"
)

var word = regexp.MustCompile(`(?:^|\PL)(train|training|dev|val|valid|validation|test|testing|eval|evaluation)` +
	`(?:set|data)?(?:[-_]((?:mis)?matched))?(?:$|\PL)`)

// Of returns the split that a file's name speaks of, or else the nearest of its folders that does:
// dev-v2.0.json is "validation", and test/0000.parquet is "test". It returns "" if none does. The
// path must not begin above the dataset's folder, where names mean nothing.
func Of(path string) string {
	for _, name := range slices.Backward(strings.Split(filepath.ToSlash(strings.ToLower(path)), "/")) {
		found := word.FindStringSubmatch(name)
		if found == nil {
			continue
		}
		split := Validation
		switch found[1] {
		case "train", "training":
			split = Train
		case "test", "testing", "eval", "evaluation":
			split = Test
		}
		if found[2] != "" {
			split += "_" + found[2]
		}
		return split
	}
	return ""
}

// Kind returns [Train], [Validation] or [Test] for a split such as "test_matched".
func Kind(split string) string {
	kind, _, _ := strings.Cut(split, "_")
	return kind
}

// Whole reports whether a name is a split's and no more: dev or test_matched, but not acid-test.
func Whole(name string) bool {
	name = strings.ToLower(name)
	return name != "" && word.FindString(name) == name
}
