// Package archive finds the scans in what an archive delivers, the layout file of each, and the
// issue that it belongs to.
package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"foxing/internal/files"
	"foxing/internal/vips"
	"foxing/layout/markup"
)

// OverlaySuffix ends the name of a picture of a layout, which is not taken for a scan.
const OverlaySuffix = ".overlay.png"

// datasetManifest is in each of Foxing's datasets.
const datasetManifest = ".foxing/manifest.json"

var (
	systemFiles = []string{"__MACOSX", "lost+found", "System Volume Information", "$RECYCLE.BIN", "Thumbs.db", "desktop.ini"}
	// companions are the endings of files that nobody would miss among the scans.
	companions = []string{".xml", ".hocr", ".html", ".xhtml", ".txt", ".json", ".md"}
)

// Scan is an image file of one or more pages.
type Scan struct {
	// Path is where the file is.
	Path string
	// Name is its path from the folder that was searched, with slashes. No two scans have the same.
	Name string
	// Stem is Name without the extension, unless that would give two scans the same one.
	Stem string
	// Problem is why the file is to be set aside. For a broken METS file, only Path and Name go with it.
	Problem error
	// METS is its place in the METS file that lists it, if any does.
	METS METSPage
	// Sample is the same for files with the same bytes. [Scan.Inspect] sets it.
	Sample string

	given       string   // Name before it was made unique
	agedFrom    string   // the name of the scan of which this is an aged copy
	namesake    bool     // a scan in another folder has the same base name
	mets        string   // the name of the METS issue that lists it
	metsLayouts []string // the files that METS gives for the same page
}

// Find returns the scans in the given files and folders, each folder in natural order. Hidden files
// are left out. Where METS lists several images of one page, such as a master and its derivatives,
// only the first that exists is kept.
func Find(paths []string) ([]Scan, error) {
	scans, _, err := Search(paths)
	return scans, err
}

// Search is [Find], and also names the files that it passed over, but for layouts and text.
func Search(paths []string) (scans []Scan, others []string, _ error) {
	seen := map[string]bool{} // real paths, so that no link or repeated argument gives a page twice
	for _, root := range paths {
		search := search{seen: seen, listed: map[string]listing{}}
		if err := search.root(root); err != nil {
			return nil, nil, err
		}
		scans, others = append(scans, search.result()...), append(others, search.others...)
	}
	if len(scans) == 0 {
		return nil, others, fmt.Errorf("%s: no JPEG, PNG, TIFF, JPEG 2000, PDF or other image file", strings.Join(paths, ", "))
	}
	setStems(scans)
	return scans, others, nil
}

// search is the walk through one argument of Find.
type search struct {
	scans  []Scan
	others []string
	seen   map[string]bool
	listed map[string]listing // by path, the images that METS files name
}

func (s *search) root(root string) error {
	info, err := files.At(root).Stat()
	if err != nil {
		return err
	} else if info.IsDir() {
		return s.folder(root, "")
	}
	if isMETS, err := markup.IsMETS(root); !isMETS || err != nil {
		s.add(root, filepath.Base(root))
		return err
	}
	images, err := s.readMETS(root, filepath.Base(root))
	for _, image := range images {
		name, _ := filepath.Rel(filepath.Dir(root), image)
		s.add(image, strings.ReplaceAll(filepath.ToSlash(name), "../", ""))
	}
	return err
}

func (s *search) firstVisit(file string) bool {
	real, _ := filepath.EvalSymlinks(file) // a bucket has no links
	file, _ = filepath.Abs(cmp.Or(real, file))
	first := !s.seen[file]
	s.seen[file] = true
	return first
}

func (s *search) add(file, name string) {
	if absolute, _ := filepath.Abs(file); !s.seen[absolute] {
		s.seen[absolute] = true
		s.scans = append(s.scans, Scan{Path: files.Join(file), Name: name, given: name})
	}
}

func (s *search) folder(folder, name string) error {
	if !s.firstVisit(folder) {
		return nil
	}
	entries, err := files.At(folder).ReadDir()
	if err != nil {
		return err
	}
	if name != "" && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == path.Dir(datasetManifest) }) {
		if manifest, err := firstFile(files.Join(folder, datasetManifest)); manifest != "" || err != nil {
			return err // it is a dataset, such as the crops of an earlier run
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return naturally(a.Name(), b.Name()) })
	for _, entry := range entries {
		file, name := files.Join(folder, entry.Name()), path.Join(name, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), ".") || slices.Contains(systemFiles, entry.Name()) || strings.HasSuffix(name, OverlaySuffix):
		case entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && leadsToFolder(file):
			err = s.folder(file, name)
		default:
			err = s.file(file, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func leadsToFolder(link string) bool {
	info, err := os.Stat(link)
	return err == nil && info.IsDir()
}

func (s *search) file(file, name string) error {
	extension := strings.ToLower(filepath.Ext(file))
	if extension == ".xml" {
		isMETS, err := markup.IsMETS(file)
		if isMETS && err == nil {
			_, err = s.readMETS(file, name)
		}
		return err
	}
	isImage, err := vips.IsImage(file)
	if isImage {
		s.add(file, name)
	} else if !slices.Contains(companions, extension) {
		s.others = append(s.others, name)
	}
	return err
}

// firstFile returns the first of the files that exists, or "". One that the disk withholds counts,
// since only reading it can tell why.
func firstFile(candidates ...string) (string, error) {
	for _, file := range candidates {
		switch info, err := files.Lookup(file); {
		case files.Outage(err) != nil:
			return "", err
		case err == nil && !info.IsDir(), errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EIO), errors.Is(err, syscall.ESTALE):
			return file, nil
		}
	}
	return "", nil
}

// result joins the scans with what METS says of them.
func (s *search) result() []Scan {
	scans := slices.DeleteFunc(s.scans, func(scan Scan) bool { return s.listed[scan.Path].copy })
	for i := range scans {
		listed := s.listed[scans[i].Path]
		scans[i].mets, scans[i].metsLayouts = listed.issue, listed.layouts
		scans[i].METS = listed.page
	}
	return scans
}

// setStems gives every scan a stem of its own. Scans of the same name from different arguments get
// as many of the folders above them as tell them apart; those that differ only in extension keep it.
func setStems(scans []Scan) {
	for lengthened := true; lengthened; {
		lengthened = false
		names := count(scans, func(s Scan) string { return s.Name })
		for i, scan := range scans {
			absolute, _ := filepath.Abs(scan.Path)
			parts := strings.Split(filepath.ToSlash(absolute), "/")
			if above := len(parts) - 2 - strings.Count(scan.Name, "/"); names[scan.Name] > 1 && above > 0 {
				scans[i].Name, lengthened = path.Join(parts[above], scan.Name), true
			}
		}
	}
	stems := count(scans, func(s Scan) string { return withoutExtension(s.Name) })
	for i, scan := range scans {
		scans[i].Stem = withoutExtension(scan.Name)
		if stems[scans[i].Stem] > 1 {
			scans[i].Stem = scan.Name
		}
	}
	bases := count(scans, func(s Scan) string { return path.Base(s.Stem) })
	for i, scan := range scans {
		scans[i].namesake = bases[path.Base(scan.Stem)] > 1
	}
}

func count(scans []Scan, key func(Scan) string) map[string]int {
	counts := map[string]int{}
	for _, scan := range scans {
		counts[key(scan)]++
	}
	return counts
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// Depth returns how many folders lie between the scan and the one that was searched.
func (s Scan) Depth() int { return strings.Count(s.given, "/") }

// Transcription returns the .gt.txt file of a line image, or "". As in Kraken and OCRopus, it may
// leave out any endings of the image's name, such as .bin.png.
func (s Scan) Transcription() (string, error) {
	for stem := withoutExtension(s.Path); ; stem = withoutExtension(stem) {
		if file, err := firstFile(stem + ".gt.txt"); file != "" || err != nil || path.Ext(stem) == "" {
			return file, err
		}
	}
}

// PageStem returns the base name for files about page n, counted from 0, of a scan with so many pages.
func (s Scan) PageStem(n, pages int) string { return s.Stem + pageSuffix(n, pages) }

func pageSuffix(n, pages int) string {
	if pages == 1 {
		return ""
	}
	return fmt.Sprintf("_%04d", n+1)
}
