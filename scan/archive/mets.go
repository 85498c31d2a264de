package archive

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/internal/vips"
	"foxing/layout/markup"
)

// listing is what a METS file says of one image.
type listing struct {
	issue   string
	layouts []string
	copy    bool // another image of the same page is used
}

// readMETS notes the files that a METS file lists, and returns one image for each of its pages.
func (s *search) readMETS(file, name string) (images []string) {
	mets, err := markup.ReadMETS(file)
	if err != nil {
		s.scans = append(s.scans, Scan{Path: file, Name: name, Problem: err})
		return nil
	}
	issue := cmp.Or(mets.Name, withoutExtension(name))
	for _, references := range mets.Pages {
		var copies, layouts []string
		for _, reference := range references {
			switch local := locate(files.Dir(file), reference); {
			case local == "":
			case vips.IsImage(local):
				copies = append(copies, local)
			default:
				layouts = append(layouts, local)
			}
		}
		slices.SortStableFunc(copies, func(a, b string) int { return thumbnail(a) - thumbnail(b) })
		for _, image := range copies {
			s.listed[image] = listing{issue, layouts, image != copies[0]}
		}
		images = append(images, copies[:min(len(copies), 1)]...)
	}
	for _, reference := range mets.Files { // such as a PDF of the whole issue
		local := locate(files.Dir(file), reference)
		if _, known := s.listed[local]; !known && strings.EqualFold(filepath.Ext(local), ".pdf") {
			s.listed[local] = listing{issue: issue, copy: len(images) > 0}
		}
	}
	return images
}

// thumbnail is 1 for a file that is named as a preview, and 0 for others.
func thumbnail(file string) int {
	tail := strings.ToLower(filepath.Base(filepath.Dir(file)) + "/" + filepath.Base(file))
	return min(strings.Count(tail, "thumb"), 1)
}

// locate returns the file that a METS reference means, or "" if it is not on disk. Nothing is
// downloaded: of an address, only the last parts are tried beside the METS file.
func locate(folder, reference string) string {
	reference = strings.TrimPrefix(strings.ReplaceAll(reference, `\`, "/"), "file://")
	unescaped, _ := url.PathUnescape(reference)
	base := path.Base(unescaped)
	for _, name := range []string{reference, unescaped, path.Join(path.Base(path.Dir(unescaped)), base), base} {
		if file := files.Join(folder, filepath.FromSlash(name)); exists(file) {
			return file
		}
	}
	return ""
}
