package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"foxing/internal/files"
	"foxing/internal/plural"
	"foxing/layout"
	"foxing/layout/markup"
)

// ErrNoLayout is returned for a page that has no layout file.
var ErrNoLayout = errors.New("no PAGE, ALTO or hOCR file of the same base name")

var layoutExtensions = []string{".xml", ".XML", ".page.xml", ".alto.xml", ".hocr", ".HOCR", ".html", ".HTML", ".xhtml", ".hocr.html"}

// layoutFolders are where layouts lie, seen from the image: beside it, or as Transkribus and
// Goobi export them.
var layoutFolders = []string{".", "page", "alto", "../page", "../alto", "../ocr"}

// Layouts finds the layout files of one scan's pages.
type Layouts struct {
	Scan  Scan
	Pages int // in the scan
	// Folder, if set, is the only place searched. It has the sub-folders of the scans, as from
	// `scans layout`, or none, as from Eynollah.
	Folder string

	file  string // the last one read, which may describe all the pages
	pages []*layout.Layout
}

// Page returns the layout of page n, counted from 0, in pixels of an image of the given size.
// It returns [ErrNoLayout] if there is no file for it.
func (f *Layouts) Page(n, width, height int) (*layout.Layout, error) {
	l, err := f.readFirst(pageSuffix(n, f.Pages), 0, 1, width, height)
	if l == nil && err == nil && f.Pages > 1 {
		l, err = f.readFirst("", n, f.Pages, width, height)
	}
	if l != nil || err != nil {
		return l, err
	}
	if err := f.Reachable(); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%s: %w", f.Scan.Path, ErrNoLayout)
}

// readFirst reads the best file with the suffix that is a layout. It returns nil if there is none.
func (f *Layouts) readFirst(suffix string, n, pages, width, height int) (*layout.Layout, error) {
	found, err := f.files(suffix)
	for _, file := range found {
		if l, err := f.read(file, n, pages, width, height); !errors.Is(err, markup.ErrNotLayout) {
			return l, err
		}
	}
	return nil, err
}

// Reachable fails if the folder in which layout files were sought has gone, so that finding none means nothing.
func (f *Layouts) Reachable() error {
	_, err := files.Lookup(cmp.Or(f.Folder, f.Scan.Path))
	return err
}

// blame begins an error about a layout file with its name. That has no folders, since datasets store the
// message. A failure to read stays as it is.
func blame(file string, err error) error {
	if errors.As(err, new(*fs.PathError)) || errors.Is(err, markup.ErrNotLayout) {
		return err
	}
	return fmt.Errorf("%s: %s", filepath.Base(file), strings.TrimPrefix(err.Error(), file+": "))
}

// read returns page n of a file that should describe so many pages.
func (f *Layouts) read(file string, n, pages, width, height int) (*layout.Layout, error) {
	if file != f.file {
		read, err := markup.ReadFile(file)
		if err != nil {
			return nil, blame(file, err)
		}
		f.file, f.pages = file, read
	}
	if len(f.pages) != pages {
		return nil, blame(file, fmt.Errorf("describes %s, where %s needs %d", plural.Count(len(f.pages), "pages"), f.Scan.Name, pages))
	}
	if err := f.pages[n].Fit(width, height); err != nil {
		return nil, blame(file, err)
	}
	return f.pages[n], nil
}

// Source returns the file from which [Layouts.Page] has just taken page n, and its number there.
func (f *Layouts) Source(n int) (file string, page int) { return f.file, min(n, len(f.pages)-1) }

// Files returns the files that may hold layouts of the scan, best first.
func (f *Layouts) Files() ([]string, error) {
	found, err := f.files("")
	for n := 0; n < f.Pages && f.Pages > 1 && err == nil; n++ {
		var more []string
		more, err = f.files(pageSuffix(n, f.Pages))
		found = append(found, more...)
	}
	return found, err
}

// files returns those that exist with the scan's base name and the suffix.
func (f *Layouts) files(suffix string) ([]string, error) {
	var found, stems []string
	base := filepath.Base(f.Scan.Path)
	if f.Folder != "" {
		stems = append(stems, files.Join(f.Folder, filepath.FromSlash(f.Scan.Stem)))
		if flat := path.Base(f.Scan.Stem); flat != f.Scan.Stem && !f.Scan.namesake {
			stems = append(stems, files.Join(f.Folder, flat))
		}
	} else {
		if suffix == "" {
			found = append(found, f.Scan.metsLayouts...)
		}
		stems = append(stems, f.Scan.Path)
		for _, folder := range layoutFolders {
			stems = append(stems, files.Join(files.Dir(f.Scan.Path), folder, withoutExtension(base)))
		}
	}
	for _, stem := range stems {
		if folder, err := files.Lookup(files.Dir(stem)); files.Outage(err) != nil {
			return nil, err
		} else if err != nil || !folder.IsDir() {
			continue
		}
		for _, extension := range layoutExtensions {
			if file, err := firstFile(stem + suffix + extension); err != nil {
				return nil, err
			} else if file != "" {
				found = append(found, file)
			}
		}
	}
	return found, nil
}
