package archive

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"foxing/internal/files"
)

var (
	// dated matches a name up to the end of a date such as 1853-07-30 or 18530730.
	dated = regexp.MustCompile(`^(?:.*?\D)?(?:1[5-9]|20)\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?(?:0[1-9]|[12]\d|3[01])(?:\D|$)`)
	// pageNumber matches endings such as _p2, -page-12 and _seq3.
	pageNumber = regexp.MustCompile(`(?i)[-_ .](?:p|pg|page|seq)[-_ .]?\d+$`)
	// bareNumber matches the ending that tools give to the pages that they take out of a file.
	bareNumber = regexp.MustCompile(`[-_ .]\d+$`)
	// pageOnly matches names such as 0001 and seq-2, which say nothing of their issue, and no year.
	pageOnly = regexp.MustCompile(`(?i)^(?:(?:p|pg|page|seq)[-_ .]?\d+|0\d+)$`)
)

// Issues names the issue of each scan, by one of these rules:
//
//   - "auto": METS, or else the file's name up to a date in it, or else the file if it is a PDF or
//     lies directly in the folder searched, or else its folder;
//   - "mets", "folder" or "file";
//   - a regular expression, whose groups (or whole match) in the scan's path are the name.
//
// Under every rule, the copies of one page share an issue: its versions in other formats and, among
// scans that were inspected, files with the same bytes and aged copies. A scan that the rule does not
// fit gets a Problem, and one with a Problem has no issue.
func Issues(scans []Scan, rule string) ([]string, error) {
	issueOf, err := issueRule(scans, rule)
	if err != nil {
		return nil, err
	}
	issues := make([]string, len(scans))
	for i, scan := range scans {
		issues[i], err = issueOf(scan)
		scans[i].Problem = cmp.Or(scan.Problem, err)
		if scans[i].Problem != nil {
			issues[i] = ""
		}
	}
	joinCopies(scans, issues)
	return issues, nil
}

func issueRule(scans []Scan, rule string) (func(Scan) (string, error), error) {
	switch rule {
	case "", "auto":
		return newNeighbours(scans).likelyIssue, nil
	case "file":
		return func(s Scan) (string, error) { return withoutExtension(s.original()), nil }, nil
	case "folder":
		return func(s Scan) (string, error) { return s.folder(), nil }, nil
	case "mets":
		return func(s Scan) (string, error) {
			if s.mets == "" {
				return "", errors.New("no METS file lists it")
			}
			return s.mets, nil
		}, nil
	}
	pattern, err := regexp.Compile(rule)
	if err != nil || regexp.QuoteMeta(rule) == rule { // plain text would put every scan in one issue
		return nil, errors.Join(fmt.Errorf("%q is not auto, mets, folder, file or a regular expression", rule), err)
	}
	return func(s Scan) (string, error) {
		full := filepath.ToSlash(s.Path)
		match := pattern.FindStringSubmatch(full)
		if match == nil {
			return "", fmt.Errorf("the path does not match the issue pattern %s", rule)
		}
		issue := cmp.Or(strings.Join(match[1:], "/"), match[0])
		if above := strings.TrimSuffix(full, s.given); path.IsAbs(issue) { // no dataset tells where it was made
			issue = cmp.Or(strings.TrimPrefix(strings.TrimPrefix(issue, path.Clean(above)), "/"), path.Base(issue))
		}
		return issue, nil
	}, nil
}

// neighbours is what the guess at a scan's issue needs to know of the other scans.
type neighbours struct {
	pages   map[string]bool   // the names, without version, of all the scans
	roots   map[string]bool   // the folders that were searched, or that hold the files given
	folders map[string]string // the issue of the images in a folder, or "" if they are of several
}

func newNeighbours(scans []Scan) neighbours {
	n := neighbours{map[string]bool{}, map[string]bool{}, map[string]string{}}
	for _, s := range scans {
		page, _ := withoutVersion(s.original())
		n.pages[page], n.roots[s.root()] = true, true
	}
	for _, s := range scans {
		if _, folder := withoutVersion(s.original()); !s.isPDF() && s.Problem == nil && (folder != "" || s.mets != "") {
			issue, _ := n.likelyIssue(s)
			if other, seen := n.folders[folder]; seen && other != issue {
				issue = ""
			}
			n.folders[folder] = issue
		}
	}
	return n
}

func (n neighbours) likelyIssue(s Scan) (string, error) {
	page, folder := withoutVersion(s.original())
	base, whole := path.Base(page), bareNumber.ReplaceAllString(page, "")
	beside := n.folders[folder]
	ownDate := dated.MatchString(base) && dated.MatchString(beside) && beside != folder
	switch {
	case s.mets != "":
		return s.mets, nil
	case s.isPDF() && beside != "" && !ownDate: // it may hold the very pages that lie beside it
		return beside, nil
	case dated.MatchString(base):
		return strings.TrimRightFunc(dated.FindString(base), func(r rune) bool { return r < '0' || r > '9' }), nil
	case folder != "" && (!s.isPDF() || pageOnly.MatchString(base)):
		return folder, nil
	case folder == "" && len(n.roots) > 1 && (pageOnly.MatchString(base) || !s.isPDF() && leadingDigits(base) == len(base)):
		_, root := withoutVersion(s.root() + "/" + base) // as in `scans crop issues/*`
		return path.Base(root), nil
	case n.pages[whole]:
		page = whole
	}
	return pageNumber.ReplaceAllString(page, ""), nil
}

// original is the scan's name as given, or that of the scan of which it is an aged copy.
func (s Scan) original() string { return cmp.Or(s.agedFrom, s.given) }

func (s Scan) root() string {
	absolute, _ := files.Abs(s.Path)
	return path.Clean(strings.TrimSuffix(absolute, s.given))
}

func (s Scan) isPDF() bool { return strings.EqualFold(path.Ext(s.original()), ".pdf") }

// folder returns the scan's folder as seen from the one searched, or that one's own name.
func (s Scan) folder() string {
	if folder := path.Dir(s.given); folder != "." {
		return folder
	}
	absolute, _ := filepath.Abs(s.Path)
	return filepath.Base(filepath.Dir(absolute))
}
