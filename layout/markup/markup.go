// Package markup reads the layout files that archives and OCR engines deliver (PAGE 2010 to 2019,
// ALTO, hOCR and METS), and writes PAGE and ALTO.
package markup

import (
	"errors"
	"fmt"

	"golang.org/x/text/unicode/norm"

	"foxing/internal/files"
	"foxing/layout"
)

// ErrNotLayout is returned for a file that is some other XML or HTML.
var ErrNotLayout = errors.New("not a PAGE, ALTO or hOCR file")

// ReadFile returns the pages of a PAGE, ALTO or hOCR file. Call [layout.Layout.Fit] on a page to
// have its coordinates in pixels of an image.
func ReadFile(path string) ([]*layout.Layout, error) {
	data, err := readWhole(path)
	if err != nil {
		return nil, err
	}
	pages, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return pages, nil
}

// maxFileBytes is a hundred times the ALTO of a broadsheet page, and enough for the hOCR of a volume.
const maxFileBytes = 512 << 20

func readWhole(path string) ([]byte, error) {
	if info, err := files.Lookup(path); files.Outage(err) != nil {
		return nil, err
	} else if err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: the file is larger than %d MB", path, maxFileBytes>>20)
	}
	return files.ReadFile(path)
}

// Parse is ReadFile for the contents of a file, which it may overwrite.
func Parse(data []byte) ([]*layout.Layout, error) {
	data, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	var read func(*document) []*layout.Layout
	parse := parseXML
	switch rootName(data) {
	case "PcGts":
		read = readPAGE
	case "alto":
		read = readALTO
	case "html", "head", "body", "div":
		read, parse = readHOCR, parseHTML
	case "":
		return nil, errors.New("the file is empty, or is not XML or HTML")
	default:
		return nil, ErrNotLayout
	}
	doc, err := parse(data)
	if err != nil {
		return nil, err
	}
	defer doc.release()
	pages := read(doc)
	switch {
	case doc.err != nil:
		return nil, doc.err
	case len(pages) == 0:
		return nil, fmt.Errorf("%w: it describes no page", ErrNotLayout)
	}
	for _, l := range pages {
		for i := range l.Regions {
			compose(&l.Regions[i])
		}
	}
	return pages, nil
}

// compose gives an accented letter one spelling (NFC), whatever saved the file.
func compose(region *layout.Region) {
	region.Text = norm.NFC.String(region.Text)
	for i := range region.Lines {
		line := &region.Lines[i]
		line.Text = norm.NFC.String(line.Text)
		for j := range line.Words {
			line.Words[j].Text = norm.NFC.String(line.Words[j].Text)
		}
	}
}
