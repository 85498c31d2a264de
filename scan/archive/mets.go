package archive

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/internal/plural"
	"foxing/internal/vips"
	"foxing/layout/markup"
)

// listing is what a METS file says of one image.
type listing struct {
	issue   string
	layouts []string
	copy    bool // another image of the same page is used
	page    METSPage
}

// markupExtensions tell a page's layouts from its plain text and whatever else METS lists.
var markupExtensions = []string{".xml", ".alto", ".page", ".hocr", ".html", ".htm", ".xhtml"}

func namesImage(reference string) bool {
	extensions := []string{".tif", ".tiff", ".jp2", ".jpg", ".jpeg", ".png"}
	return slices.Contains(extensions, strings.ToLower(path.Ext(reference)))
}

// readMETS notes the files that a METS file lists, and returns one image for each of its pages.
func (s *search) readMETS(file, name string) (images []string, _ error) {
	mets, err := markup.ReadMETS(file)
	if err != nil {
		s.scans = append(s.scans, Scan{Path: file, Name: name, Problem: err})
		return nil, files.Outage(err)
	}
	issue := cmp.Or(mets.Name, withoutExtension(name))
	var absent []string
	for number, references := range mets.Pages {
		copies, layouts, err := pageFiles(files.Dir(file), references)
		if err != nil {
			return nil, err
		}
		for _, image := range copies {
			// Foxing's copy of a METS file says nothing that the user's own should yield to.
			if _, known := s.listed[image]; !known || !strings.HasSuffix(file, METSCopySuffix) {
				s.listed[image] = listing{issue, layouts, image != copies[0], METSPage{file, number}}
			}
		}
		if i := slices.IndexFunc(references, namesImage); i >= 0 && len(copies) == 0 {
			absent = append(absent, references[i])
		}
		images = append(images, copies[:min(len(copies), 1)]...)
	}
	// With no image at all on disk, the file is a mere record of the issue.
	if len(absent) > 0 && len(images) > 0 && !strings.HasSuffix(file, METSCopySuffix) {
		problem := fmt.Errorf("%s: it lists %s with no image on disk, such as %s", file, plural.Count(len(absent), "pages"), absent[0])
		s.scans = append(s.scans, Scan{Path: file, Name: name, Problem: problem})
	}
	for _, reference := range mets.Files { // such as a PDF of the whole issue
		local, err := locate(files.Dir(file), reference)
		if err != nil {
			return nil, err
		}
		if _, known := s.listed[local]; !known && strings.EqualFold(filepath.Ext(local), ".pdf") {
			s.listed[local] = listing{issue: issue, copy: len(images) > 0}
		}
	}
	return images, nil
}

// pageFiles returns the images, best first, and the layout files that a page's references mean.
func pageFiles(folder string, references []string) (copies, layouts []string, _ error) {
	for _, reference := range references {
		local, err := locate(folder, reference)
		if err != nil {
			return nil, nil, err
		} else if local == "" || slices.Contains(copies, local) || slices.Contains(layouts, local) {
			continue
		}
		switch isImage, err := vips.IsImage(local); {
		case err != nil:
			return nil, nil, err
		case isImage:
			copies = append(copies, local)
		case filepath.Ext(local) == "" || slices.Contains(markupExtensions, strings.ToLower(filepath.Ext(local))):
			layouts = append(layouts, local)
		}
	}
	slices.SortStableFunc(copies, func(a, b string) int { return thumbnail(a) - thumbnail(b) })
	return copies, layouts, nil
}

// thumbnail is 1 for a file that is named as a preview, and 0 for others.
func thumbnail(file string) int {
	tail := strings.ToLower(filepath.Base(filepath.Dir(file)) + "/" + filepath.Base(file))
	return min(strings.Count(tail, "thumb"), 1)
}

// locate returns the file that a METS reference means, or "" if it is not on disk. Nothing is
// downloaded: of an address, only the last parts are tried beside the METS file.
func locate(folder, reference string) (string, error) {
	reference = strings.TrimPrefix(strings.ReplaceAll(reference, `\`, "/"), "file://")
	unescaped, _ := url.PathUnescape(reference)
	base := path.Base(unescaped)
	in := func(names ...string) string { return files.Join(folder, names...) }
	return firstFile(in(reference), in(unescaped), in(path.Base(path.Dir(unescaped)), base), in(base))
}
