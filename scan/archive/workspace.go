package archive

import (
	"fmt"
	"path/filepath"

	"foxing/internal/files"
	"foxing/layout/markup"
)

// LayoutGroup is the name of the file group that holds Foxing's layouts, in OCR-D's style.
const LayoutGroup = "OCR-D-SEG-FOXING"

// METSCopySuffix ends the name of a copy of a METS file that lists Foxing's layouts.
const METSCopySuffix = ".foxing.xml"

// METSPage is a scan's place in the METS file that lists it.
type METSPage struct {
	File   string // empty if there is none
	Number int    // from 0
}

// LayoutID returns the ID under which [ListLayouts] lists the page's layout.
func (p METSPage) LayoutID() string { return markup.FileGroup{Name: LayoutGroup}.FileID(p.Number) }

// ListLayouts returns a METS file with a group added for PAGE files, which are given by the numbers
// of their pages. Its references count from folder, where it is to be written.
func ListLayouts(mets, folder string, layouts map[int]string) ([]byte, error) {
	data, err := files.ReadFile(mets)
	if err != nil {
		return nil, err
	}
	group := markup.FileGroup{Name: LayoutGroup, Files: map[int]string{}}
	for number, file := range layouts {
		group.Files[number] = Reference(folder, file)
	}
	var failure error
	if realFolder(folder) != realFolder(files.Dir(mets)) {
		group.Relocate = func(reference string) string {
			file := ""
			if failure == nil {
				file, failure = locate(files.Dir(mets), reference)
			}
			if file == "" {
				return ""
			}
			return Reference(folder, file)
		}
	}
	data, err = group.AddTo(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", mets, err)
	}
	return data, failure
}

// Reference returns the way from a folder to a file, with slashes. It is never an absolute path,
// which would break when both are moved. From elsewhere, a file in a bucket is named by its URL, and
// from a bucket, a local file by its base name.
func Reference(folder, file string) string {
	from, to := realFolder(folder), realFolder(files.Dir(file))
	apart := files.BucketOf(from) != files.BucketOf(to)
	if apart && !files.At(file).OnDisk() {
		return file
	}
	way, err := filepath.Rel(from, to)
	if err != nil || apart {
		way = ""
	}
	return filepath.ToSlash(filepath.Join(way, filepath.Base(file)))
}

// realFolder returns an absolute path without links, since ".." leads out of where a link goes. The
// folder need not exist yet.
func realFolder(folder string) string {
	folder, _ = files.Abs(folder)
	if !files.At(folder).OnDisk() {
		return folder
	}
	if real, err := filepath.EvalSymlinks(folder); err == nil {
		return real
	}
	if parent := filepath.Dir(folder); parent != folder {
		return filepath.Join(realFolder(parent), filepath.Base(folder))
	}
	return folder
}
