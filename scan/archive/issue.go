package archive

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// dated matches a name up to the end of a date such as 1853-07-30 or 18530730.
	dated = regexp.MustCompile(`^(?:.*?\D)?(?:1[5-9]|20)\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?(?:0[1-9]|[12]\d|3[01])(?:\D|$)`)
	// pageNumber matches endings such as _p2, -page-12 and _seq3.
	pageNumber = regexp.MustCompile(`(?i)[-_ .](?:p|pg|page|seq)[-_ .]?\d+$`)
)

// IssueRule returns a function that names the issue of a scan. The name depends on that scan alone.
// The rule is one of:
//
//   - "auto": METS, or else the file's name up to a date in it, or else the file if it is a PDF or
//     lies directly in the folder searched, or else its folder;
//   - "mets", "folder" or "file";
//   - a regular expression, whose groups (or whole match) in the scan's path are the name.
func IssueRule(rule string) (func(Scan) (string, error), error) {
	switch rule {
	case "", "auto":
		return func(s Scan) (string, error) { return s.likelyIssue(), nil }, nil
	case "file":
		return func(s Scan) (string, error) { return withoutExtension(s.given), nil }, nil
	case "folder":
		return func(s Scan) (string, error) { return s.folder(), nil }, nil
	case "mets":
		return func(s Scan) (string, error) {
			if s.mets == "" {
				return "", fmt.Errorf("%s: no METS file lists it", s.Path)
			}
			return s.mets, nil
		}, nil
	}
	pattern, err := regexp.Compile(rule)
	if err != nil || regexp.QuoteMeta(rule) == rule { // plain text would put every scan in one issue
		return nil, errors.Join(fmt.Errorf("%q is not auto, mets, folder, file or a regular expression", rule), err)
	}
	return func(s Scan) (string, error) {
		match := pattern.FindStringSubmatch(filepath.ToSlash(s.Path))
		if match == nil {
			return "", fmt.Errorf("%s: the path does not match the issue pattern %s", s.Path, rule)
		}
		return cmp.Or(strings.Join(match[1:], "/"), match[0]), nil
	}, nil
}

func (s Scan) likelyIssue() string {
	base := withoutExtension(path.Base(s.given))
	switch {
	case s.mets != "":
		return s.mets
	case dated.MatchString(base):
		return strings.TrimRightFunc(dated.FindString(base), func(r rune) bool { return r < '0' || r > '9' })
	case !strings.Contains(s.given, "/") || strings.EqualFold(path.Ext(s.given), ".pdf"):
		return pageNumber.ReplaceAllString(withoutExtension(s.given), "")
	}
	return s.folder()
}

// folder returns the scan's folder as seen from the one searched, or that one's own name.
func (s Scan) folder() string {
	if folder := path.Dir(s.given); folder != "." {
		return folder
	}
	absolute, _ := filepath.Abs(s.Path)
	return filepath.Base(filepath.Dir(absolute))
}
