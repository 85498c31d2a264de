package squad

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"foxing/datasets/store"
	"foxing/internal/vips"
	"foxing/internal/window"
	"foxing/ocr"
	"foxing/page"
	"foxing/scan/archive"
)

// scanFolder finds scans by the names that a source gives them.
type scanFolder struct {
	path   string
	byName map[string][]archive.Scan

	// What the passages use, gathered by note.
	used         map[string]bool
	files        []string
	digest       [sha256.Size]byte
	lacksLayouts bool
}

func openScans(folder string) (*scanFolder, error) {
	if err := vips.Available(); err != nil {
		return nil, err
	}
	scans, err := archive.Find([]string{folder})
	if err != nil {
		return nil, err
	}
	f := &scanFolder{path: folder, byName: map[string][]archive.Scan{}, used: map[string]bool{}}
	for _, scan := range scans {
		if scan.Problem != nil {
			return nil, scan.Problem
		}
		base := path.Base(scan.Name)
		names := []string{scan.Name, base, strings.TrimSuffix(scan.Name, path.Ext(base)), strings.TrimSuffix(base, path.Ext(base))}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			name = norm.NFC.String(name) // macOS decomposes the accents in names of files
			f.byName[name] = append(f.byName[name], scan)
		}
	}
	return f, nil
}

// find takes a path within the folder or a file's name, with or without its extension.
func (f *scanFolder) find(name string) (archive.Scan, error) {
	name = norm.NFC.String(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	found := f.byName[path.Clean(name)]
	if found == nil {
		found = f.byName[path.Base(name)]
	}
	switch exact := slices.IndexFunc(found, func(scan archive.Scan) bool { return norm.NFC.String(scan.Name) == name }); {
	case name == "":
		return archive.Scan{}, errors.New("no scan is named: give the context a field or column called scan")
	case len(found) == 0:
		return archive.Scan{}, fmt.Errorf("%s has no scan called %q", f.path, name)
	case exact >= 0:
		return found[exact], nil
	case len(found) > 1:
		return archive.Scan{}, fmt.Errorf("the scan %q could be %s or %s", name, found[0].Name, found[1].Name)
	}
	return found[0], nil
}

// note adds a scan and its layout files to the digest for the manifest.
func (f *scanFolder) note(scan archive.Scan) error {
	if f.used[scan.Name] {
		return nil
	}
	f.used[scan.Name] = true
	layouts, err := (&archive.Layouts{Scan: scan, Pages: 1}).Files()
	if err != nil {
		return err
	}
	f.lacksLayouts = f.lacksLayouts || len(layouts) == 0
	for _, file := range append(layouts, scan.Path) {
		input, err := store.HashFile(file)
		if err != nil {
			return err
		}
		f.files = append(f.files, file)
		f.digest = sha256.Sum256(fmt.Append(f.digest[:], input))
	}
	return nil
}

// openScan is a decoded scan with its words. A worker keeps the last, which the next passage may share.
type openScan struct {
	name     string
	image    page.Image
	fromFile bool
	readings [][]page.Word // the layout file's; or Tesseract's, and then its second
}

const (
	// Where less of a context than this was read, Tesseract has probably taken lines for a picture or
	// for noise, as it does on small cuttings. It then reads the scan again as one block.
	goodAgreement = 0.9
	// A context that is less than this share of a scan's text is cut out of it, as an advertisement
	// is from its page.
	cutOutShare = 0.5
	// Lines lower than this, once scaled to a window, cannot be read by anyone.
	minLineHeight = 4
)

// scanned returns the sheet of a passage that has a scan.
func (m *maker) scanned(ctx context.Context, p passage) (*sheet, error) {
	alignment, words, err := m.align(ctx, p)
	if err != nil {
		return nil, err
	}
	if !alignment.Plausible() {
		return nil, fmt.Errorf("only %.0f%% of the transcription was found on %s; is it the right scan, and the right language?",
			100*alignment.Agreement(), p.scan.Path)
	}
	heights := make([]int32, len(words))
	for i := range heights {
		heights[i] = words[i].Box.Y1 - words[i].Box.Y0
	}
	slices.Sort(heights)
	line, part := heights[len(heights)/2], m.scan.image.Bounds()
	if box, share := alignment.Bounds(); share < cutOutShare {
		part = part.Intersect(page.Box{X0: box.X0 - line/2, Y0: box.Y0 - line/2, X1: box.X1 + line/2, Y1: box.Y1 + line/2})
	}
	if int(line)*m.look.Width < minLineHeight*int(part.X1-part.X0) {
		return nil, fmt.Errorf("%s cannot be read at a width of %d pixels; cut it into columns", p.scan.Path, m.look.Width)
	}
	fitted, err := m.composer.Fit(m.scan.image, part)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.scan.Path, err)
	}
	return &sheet{Context: fitted, text: p.text, locate: func(start, end int) ([]ocr.Piece, error) {
		pieces, err := alignment.Locate(start, end)
		for i := range pieces {
			pieces[i].Box = window.Project(pieces[i].Box, part, fitted.Bounds())
		}
		return pieces, err
	}}, nil
}

func (m *maker) align(ctx context.Context, p passage) (*ocr.Alignment, []page.Word, error) {
	if m.scan.name != p.scan.Name {
		if err := m.open(ctx, p.scan); err != nil {
			return nil, nil, err
		}
	}
	first := ocr.Align(p.text, m.scan.readings[0])
	if m.scan.fromFile || first.Agreement() >= goodAgreement {
		return first, m.scan.readings[0], nil
	}
	if len(m.scan.readings) == 1 {
		words, err := m.read(ctx, m.scan.image, asBlock)
		if err != nil {
			return nil, nil, err
		}
		m.scan.readings = append(m.scan.readings, words)
	}
	if second := ocr.Align(p.text, m.scan.readings[1]); second.Agreement() > first.Agreement() {
		return second, m.scan.readings[1], nil
	}
	return first, m.scan.readings[0], nil
}

func (m *maker) open(ctx context.Context, scan archive.Scan) error {
	im, err := vips.Read(scan.Path, vips.Options{Grey: m.channels == 1})
	if err != nil {
		return err
	}
	var words []page.Word
	if m.Align != Tesseract && m.Align != Reader {
		found, err := (&archive.Layouts{Scan: scan, Pages: 1}).Page(0, im.Width, im.Height)
		if err == nil {
			words = ocr.Words(found)
		} else if !errors.Is(err, archive.ErrNoLayout) {
			return err
		}
	}
	fromFile := len(words) > 0
	switch {
	case fromFile:
	case m.Align == Files:
		return fmt.Errorf("%s has no PAGE, ALTO or hOCR file with text beside it", scan.Path)
	default:
		words, err = m.read(ctx, im, asPage)
		if err != nil {
			return fmt.Errorf("%s: %w", scan.Path, err)
		}
	}
	m.scan = openScan{scan.Name, im, fromFile, [][]page.Word{words}}
	return nil
}
