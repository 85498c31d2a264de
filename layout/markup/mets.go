package markup

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"foxing/internal/files"
)

// METS is what a METS file says about the files of one issue or book.
type METS struct {
	// Name identifies the issue: its first identifier and its date. It is empty where the file has neither.
	Name string
	// Pages holds, for each page in order, the references to its images and layout files.
	Pages [][]string
	// Files holds every reference, among them those to copies of the whole issue.
	Files []string
}

// IsMETS reports whether a file is METS, from its first few kilobytes.
func IsMETS(path string) bool {
	file, err := files.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 4096)
	n, _ := io.ReadFull(file, head)
	head, _ = toUTF8(head[:n]) // the cut may fall inside a character
	return rootName(head) == "mets"
}

// ReadMETS reads the file section and the physical structure of a METS file.
func ReadMETS(path string) (METS, error) {
	data, err := readWhole(path)
	if err != nil {
		return METS{}, err
	}
	mets, err := parseMETS(data)
	if err != nil {
		return METS{}, fmt.Errorf("%s: %w", path, err)
	}
	return mets, nil
}

func parseMETS(data []byte) (METS, error) {
	data, err := toUTF8(data)
	if err != nil {
		return METS{}, err
	}
	if rootName(data) != "mets" {
		return METS{}, errors.New("not a METS file")
	}
	doc, err := parseXML(data)
	if err != nil {
		return METS{}, err
	}
	defer doc.release()

	var mets METS
	for _, name := range []string{"identifier", "dateIssued"} {
		for e := range doc.root().all(name) {
			mets.Name = strings.TrimSpace(mets.Name + " " + norm.NFC.String(e.text()))
			break
		}
	}
	references := map[string]string{}
	for file := range doc.root().all("file") {
		if location, ok := file.child("FLocat"); ok {
			references[file.attr("ID")] = strings.Clone(location.attrText("href"))
			mets.Files = append(mets.Files, references[file.attr("ID")])
		}
	}
	for structure := range doc.root().all("structMap") {
		if !strings.EqualFold(structure.attr("TYPE"), "logical") {
			mets.Pages = metsPages(mets.Pages, structure, references)
		}
	}
	return mets, nil
}

// metsPages adds the divisions that point to files. Those inside a page are areas of it, and those
// around pages point to files of the whole issue, such as its PDF.
func metsPages(pages [][]string, parent element, references map[string]string) [][]string {
	for div := range parent.children() {
		if div.name() != "div" {
			continue
		}
		before := len(pages)
		if !strings.HasSuffix(strings.ToLower(div.attr("TYPE")), "page") {
			pages = metsPages(pages, div, references)
		}
		if len(pages) > before {
			continue
		}
		var files []string
		for _, pointer := range slices.Concat(slices.Collect(div.all("fptr")), slices.Collect(div.all("area"))) {
			if reference := references[pointer.attr("FILEID")]; reference != "" && !slices.Contains(files, reference) {
				files = append(files, reference)
			}
		}
		if len(files) > 0 {
			pages = append(pages, files)
		}
	}
	return pages
}
