// Package cell writes the cells of CSV tables that will be shared and opened in spreadsheets. None
// can begin a formula, even where semicolons or tabs part the cells.
package cell

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"foxing/scan/archive"
)

// File names a scan, but not by a full path.
func File(s archive.Scan) string {
	if filepath.IsAbs(s.Path) {
		return Path(s.Name)
	}
	return Path(s.Path)
}

// Path names a file.
func Path(name string) string {
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) && !unicode.IsDigit(first) && first != '.' {
		name = "./" + name
	}
	return quoted(name)
}

// Text puts an apostrophe before a text that would be taken for a formula, as spreadsheets do.
func Text(text string) string {
	if start := strings.TrimLeftFunc(text, unicode.IsSpace); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		text = "'" + text
	}
	return quoted(text)
}

func quoted(text string) string {
	if strings.ContainsAny(text, ",;\"\t\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
