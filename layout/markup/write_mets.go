package markup

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const pageMediaType = "application/vnd.prima.page+xml"

// FileGroup is PAGE files to be listed in a METS file.
type FileGroup struct {
	Name  string         // its USE; a group that has this name already is replaced
	Files map[int]string // references by the number of their page in [METS.Pages]
	// Relocate is set for a copy of the METS file that goes in another folder. It returns the reference
	// from there to a file, or "" if that is not on disk. Such a copy leaves out all other PAGE
	// files, because OCR-D would look for their images from the wrong folder.
	Relocate func(reference string) string
}

// FileID returns the ID of a page's file, which OCR-D expects as that file's pcGtsId too.
func (g FileGroup) FileID(page int) string { return fmt.Sprintf("%s_%04d", g.Name, page+1) }

// AddTo returns a METS file, as UTF-8, with the group added and all else as it was. The data may be overwritten.
func (g FileGroup) AddTo(data []byte) ([]byte, error) {
	doc, err := metsDocument(data)
	if err != nil {
		return nil, err
	}
	defer doc.release()
	root, _ := doc.root().child("mets")
	section, ok := root.child("fileSec")
	if !ok {
		return nil, errors.New("it has no fileSec")
	}
	e := metsEditor{FileGroup: g, root: root, dropped: map[string]bool{}}
	e.prefix, _ = strings.CutSuffix(string(doc.source[root.whole().from+1:doc.nodes[root.index].offset]), "mets")
	e.keepFiles(section)
	e.dropPointers()
	e.addFiles(section, metsPages(doc))
	return edited(doc.source, e.edits), nil
}

type metsEditor struct {
	FileGroup
	root    element
	prefix  string // of the METS namespace, with its colon
	dropped map[string]bool
	edits   []edit
}

// drop takes out an element and the white space before it.
func (e *metsEditor) drop(gone element) {
	place := gone.whole()
	place.from = len(bytes.TrimRight(gone.source[:place.from], " \t\r\n"))
	e.edits = append(e.edits, edit{span: place})
}

// addAfter puts an element after another, as far indented.
func (e *metsEditor) addAfter(sibling element, text string) {
	place := sibling.whole()
	before := sibling.source[:place.from]
	indent := string(before[len(bytes.TrimRight(before, " \t\r\n")):])
	if at := strings.LastIndexByte(indent, '\n'); at > 0 && indent[at-1] != '\r' {
		indent = indent[at:]
	}
	e.edits = append(e.edits, edit{span{place.to, place.to}, strings.ReplaceAll("\n"+text, "\n", indent)})
}

// keepFiles drops the group's earlier files, and prepares the others for a copy.
func (e *metsEditor) keepFiles(section element) {
	for group := range section.all("fileGrp") {
		replaced, left := group.attr("USE") == e.Name, 0
		for file := range group.all("file") {
			if replaced || e.Relocate != nil && file.attr("MIMETYPE") == pageMediaType {
				e.dropped[file.attr("ID")] = true
			} else {
				left++
			}
		}
		if _, had := group.first("file"); replaced || had && left == 0 {
			e.drop(group)
		}
	}
	for file := range section.all("file") {
		if e.dropped[file.attr("ID")] {
			e.drop(file)
		} else if e.Relocate != nil {
			e.relocate(file)
		}
	}
}

// relocate gives a file that is on disk one local reference, beside any addresses that it has.
func (e *metsEditor) relocate(file element) {
	locations, local := metsLocations(file), ""
	for _, location := range locations {
		if local == "" {
			local = e.Relocate(metsReference(location))
		}
	}
	if local == "" {
		return
	}
	for _, location := range locations {
		if !strings.HasPrefix(metsReference(location), "http://") && !strings.HasPrefix(metsReference(location), "https://") {
			e.drop(location)
		}
	}
	e.addAfter(locations[len(locations)-1], e.location(local))
}

func (e *metsEditor) dropPointers() {
	for pointer := range e.root.all("fptr") {
		ids := append(metsPointers(pointer), pointer.attr("FILEID"))
		if slices.ContainsFunc(ids, func(id string) bool { return id != "" && e.dropped[id] }) {
			e.drop(pointer)
		}
	}
}

func (e *metsEditor) addFiles(section element, pages []element) {
	var group strings.Builder
	fmt.Fprintf(&group, "<%sfileGrp USE=\"%s\">\n", e.prefix, escaped(e.Name))
	for _, n := range slices.Sorted(maps.Keys(e.Files)) {
		id := escaped(e.FileID(n))
		fmt.Fprintf(&group, "  <%sfile ID=\"%s\" MIMETYPE=%q>\n    %s\n  </%[1]sfile>\n", e.prefix, id, pageMediaType, e.location(e.Files[n]))
		if n < len(pages) {
			e.point(pages[n], n, fmt.Sprintf(`<%sfptr FILEID="%s"/>`, e.prefix, id))
		}
	}
	fmt.Fprintf(&group, "</%sfileGrp>", e.prefix)
	if groups := slices.Collect(section.children()); len(groups) > 0 {
		e.addAfter(groups[len(groups)-1], group.String())
	}
}

// point adds a pointer to a page, before the divisions in it as the schema demands. OCR-D knows pages by ID alone.
func (e *metsEditor) point(div element, n int, pointer string) {
	if div.attr("ID") == "" {
		at := int(div.nodes[div.index].offset)
		e.edits = append(e.edits, edit{span{at, at}, fmt.Sprintf(` ID="%s_PAGE"`, escaped(e.FileID(n)))})
	}
	children := slices.Collect(div.children())
	inner := slices.IndexFunc(children, func(child element) bool { return child.name() == "div" })
	switch inner {
	case 0:
		at := children[0].whole().from
		e.edits = append(e.edits, edit{span{at, at}, pointer})
	case -1:
		e.addAfter(children[len(children)-1], pointer)
	default:
		e.addAfter(children[inner-1], pointer)
	}
}

// location returns the element that names a local file, in the form of OCR-D or of METS 2.
func (e *metsEditor) location(reference string) string {
	if first, ok := e.root.first("FLocat"); ok && first.attr("LOCREF") != "" {
		return fmt.Sprintf(`<%sFLocat LOCTYPE="URL" LOCREF="%s"/>`, e.prefix, escaped(reference))
	}
	namespace := ""
	if e.root.attr("xlink") == "" {
		namespace = ` xmlns:xlink="http://www.w3.org/1999/xlink"`
	}
	return fmt.Sprintf(`<%sFLocat%s LOCTYPE="OTHER" OTHERLOCTYPE="FILE" xlink:href="%s"/>`, e.prefix, namespace, escaped(reference))
}
