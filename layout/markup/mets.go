package markup

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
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

// IsMETS reports whether a file is METS, from its first few kilobytes. Only the failure of a bucket is an error.
func IsMETS(path string) (bool, error) {
	file, err := files.At(path).Open()
	if err != nil {
		return false, files.Outage(err)
	}
	defer file.Close()
	head := make([]byte, 4096)
	n, err := io.ReadFull(file, head)
	head, _ = toUTF8(head[:n]) // the cut may fall inside a character
	return rootName(head) == "mets", files.Outage(err)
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
	doc, err := metsDocument(data)
	if err != nil {
		return METS{}, err
	}
	defer doc.release()

	var mets METS
	for _, name := range []string{"identifier", "dateIssued"} {
		if e, ok := doc.root().first(name); ok {
			mets.Name = strings.TrimSpace(mets.Name + " " + norm.NFC.String(e.text()))
		}
	}
	references := map[string][]string{}
	for file := range doc.root().all("file") {
		for _, location := range metsLocations(file) {
			references[file.attr("ID")] = append(references[file.attr("ID")], metsReference(location))
			mets.Files = append(mets.Files, metsReference(location))
		}
	}
	for _, div := range metsPages(doc) {
		var files []string
		for _, id := range metsPointers(div) {
			files = append(files, references[id]...)
		}
		mets.Pages = append(mets.Pages, files)
	}
	if len(mets.Pages) == 0 { // METS 2 needs no structure
		for _, reference := range mets.Files {
			mets.Pages = append(mets.Pages, []string{reference})
		}
	}
	return mets, nil
}

func metsDocument(data []byte) (*document, error) {
	data, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	if rootName(data) != "mets" {
		return nil, errors.New("not a METS file")
	}
	return parseXML(data)
}

// metsLocations returns where a file is said to be. OCR-D gives both an address and a local copy.
func metsLocations(file element) []element {
	return slices.DeleteFunc(slices.Collect(file.children()), func(e element) bool { return e.name() != "FLocat" || metsReference(e) == "" })
}

// metsReference returns the xlink:href of METS 1, or the LOCREF of METS 2.
func metsReference(location element) string {
	return strings.Clone(strings.TrimSpace(cmp.Or(location.attrText("href"), location.attrText("LOCREF"))))
}

// metsPages returns the divisions that are pages, in order. A logical structure counts only if no other has any.
func metsPages(doc *document) []element {
	var physical, logical []element
	for structure := range doc.root().all("structMap") {
		if strings.EqualFold(structure.attr("TYPE"), "logical") {
			logical = appendPages(logical, structure)
		} else {
			physical = appendPages(physical, structure)
		}
	}
	if len(physical) == 0 {
		return logical
	}
	return physical
}

// appendPages adds the divisions that point to files. Those inside a page are areas of it, and those
// around pages point to files of the whole issue, such as its PDF.
func appendPages(pages []element, parent element) []element {
	divs := slices.DeleteFunc(slices.Collect(parent.children()), func(e element) bool { return e.name() != "div" })
	sortIfNumbered(divs, func(div element) (int, bool) {
		order, err := strconv.Atoi(strings.TrimSpace(div.attr("ORDER")))
		return order, err == nil
	})
	for _, div := range divs {
		before := len(pages)
		if !strings.HasSuffix(strings.ToLower(div.attr("TYPE")), "page") {
			pages = appendPages(pages, div)
		}
		if len(pages) == before && len(metsPointers(div)) > 0 {
			pages = append(pages, div)
		}
	}
	return pages
}

// metsPointers returns the IDs of the files that a division points to.
func metsPointers(div element) (ids []string) {
	for _, pointer := range slices.Concat(slices.Collect(div.all("fptr")), slices.Collect(div.all("area"))) {
		if id := pointer.attr("FILEID"); id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}
