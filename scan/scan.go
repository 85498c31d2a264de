// Package scan reads scanned pages with their layouts, and holds the commands that write files for
// each page: [Read], [WriteLayouts] and [Degrade]. Package archive finds the scans.
package scan

import (
	"errors"
	"fmt"
	"io"

	"foxing/internal/files"
	"foxing/internal/plural"
	"foxing/internal/vips"
	"foxing/scan/archive"
)

// LayoutSource says where the layouts of the pages come from.
type LayoutSource string

// The sources of layouts.
const (
	Auto   LayoutSource = "auto"   // a layout file where there is one, and otherwise the pixels
	Detect LayoutSource = "detect" // the pixels
	Files  LayoutSource = "files"  // layout files; a page with none is set aside
)

// Input says which scans to read, and how.
type Input struct {
	Paths         []string     // image files, folders and METS files
	MaxMegapixels float64      // a larger page is set aside; the default is 500
	RightToLeft   bool         // the order in which columns that are detected are read
	Layout        LayoutSource // the default is Auto
	LayoutFolder  string       // where the layout files are, if not with the scans

	Notes io.Writer // told how many files in the folders are no scans; nil for none
}

// Check reports a setting that cannot work. The message begins with the setting's name.
func (in Input) Check() error {
	switch {
	case in.Layout != "" && in.Layout != Auto && in.Layout != Detect && in.Layout != Files:
		return fmt.Errorf("layout is %q; it must be auto, detect or files", in.Layout)
	case in.Layout == Detect && in.LayoutFolder != "":
		return errors.New("layout detect reads no layout files, so it does not go with a folder of them")
	case !(in.MaxMegapixels >= 0):
		return fmt.Errorf("max-megapixels is %g; it must be more than 0", in.MaxMegapixels)
	}
	return nil
}

// Find checks that the scans can be read, and lists them.
func (in Input) Find() ([]archive.Scan, error) {
	if err := in.Check(); err != nil {
		return nil, err
	}
	if err := vips.Available(); err != nil {
		return nil, err
	}
	if in.LayoutFolder != "" {
		if _, err := files.At(in.LayoutFolder).ReadDir(); err != nil {
			return nil, err
		}
	}
	scans, others, err := archive.Search(in.Paths)
	if len(others) > 0 && in.Notes != nil {
		fmt.Fprintf(in.Notes, "passed over %s in no image format that Foxing reads, such as %s\n", plural.Count(len(others), "files"), others[0])
	}
	return scans, err
}
