package vips

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/ledongthuc/pdf"
)

const (
	// plainDPI is for pages that hold no scan. It is what OCR engines are tuned for.
	plainDPI = 300
	// scanShare is how much of a page its images must cover for it to be a scan, not a page with a logo.
	scanShare = 0.25
	// maxNesting and maxReads bound the walk through a PDF whose references form a loop.
	maxNesting = 32
	maxReads   = 1 << 20
)

// scannedPDF knows the resolution of the scan on each page of a PDF.
type scannedPDF struct {
	source      *os.File
	resolutions []float64 // dots per inch; 0 until one is found
	document    object    // Poppler's, once it has been asked
}

// listPages returns the loader's options for each page, but for the resolution.
func (p *scannedPDF) listPages() ([]string, error) {
	source := p.source
	size, err := source.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	// Poppler mends a truncated file in silence, and draws what is missing as white.
	tail := make([]byte, min(size, 1024)) // the PDF reference allows the marker this far from the end
	if _, err := source.ReadAt(tail, size-int64(len(tail))); err != nil {
		return nil, err
	}
	const marker = "%%EOF"
	end := bytes.LastIndex(tail, []byte(marker))
	if end < 0 {
		return nil, errors.New("corrupt or truncated: the PDF has no end marker")
	}

	var pages []string
	err = explained(func() error {
		image, err := run(pdfLoader, source, "")
		if err == nil {
			pages = make([]string, c.pages(image))
			c.unref(image)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	p.resolutions = make([]float64, len(pages))
	copy(p.resolutions, scanResolutions(&pdfSource{ReaderAt: source}, size-int64(len(tail)-end-len(marker))))
	for i := range pages {
		pages[i] = fmt.Sprint("access=sequential,page=", i)
	}
	return pages, nil
}

// resolution returns the dots per inch at which to draw a page. The parser here is quick, since it
// decodes no image, but fails on some locks and on faults that Poppler mends.
func (p *scannedPDF) resolution(n int) float64 {
	if p.resolutions[n] == 0 {
		p.resolutions[n] = cmp.Or(p.askPoppler(n), plainDPI)
	}
	return p.resolutions[n]
}

// pdfSource shows the parser a header that it accepts, whatever the version, and bounds its reading.
type pdfSource struct {
	io.ReaderAt
	reads int
}

func (s *pdfSource) ReadAt(p []byte, at int64) (int, error) {
	if s.reads++; s.reads > maxReads {
		return 0, io.ErrNoProgress
	}
	n, err := s.ReaderAt.ReadAt(p, at)
	if at == 0 {
		copy(p, "%PDF-1.7\n")
	}
	return n, err
}

// scanResolutions returns the dots per inch of each page, as far as the file can be parsed,
// and 0 for a page on which it finds no scan.
func scanResolutions(source io.ReaderAt, size int64) (resolutions []float64) {
	defer func() { _ = recover() }() // the parser reports malformed files by panicking
	document, err := pdf.NewReader(source, size)
	if err != nil {
		return nil
	}
	var walk func(node, resources, box pdf.Value, depth int)
	walk = func(node, resources, box pdf.Value, depth int) {
		resources, box = inherit(node, "Resources", resources), inherit(node, "MediaBox", box)
		kids := node.Key("Kids")
		if kids.IsNull() {
			var found pictures
			found.draw(node.Key("Contents"), resources, 1, 0)
			side := func(i int) float64 { return box.Index(i+2).Float64() - box.Index(i).Float64() }
			resolutions = append(resolutions, found.resolution(math.Abs(side(0)*side(1))))
		}
		for i := 0; i < kids.Len() && depth < maxNesting; i++ {
			walk(kids.Index(i), resources, box, depth+1)
		}
	}
	walk(document.Trailer().Key("Root").Key("Pages"), pdf.Value{}, pdf.Value{}, 0)
	return resolutions
}

func inherit(node pdf.Value, key string, parent pdf.Value) pdf.Value {
	if own := node.Key(key); !own.IsNull() {
		return own
	}
	return parent
}

// picture is an image as a page draws it.
type picture struct{ pixels, squarePoints float64 }

type pictures []picture

// draw follows a content stream and notes its images. Only areas matter, so of the current
// transformation it keeps the determinant.
func (found *pictures) draw(contents, resources pdf.Value, area float64, depth int) {
	defer func() { _ = recover() }() // an inline image ends the parse; those before it count
	var saved []float64
	pdf.Interpret(contents, func(stack *pdf.Stack, operator string) {
		operands := make([]pdf.Value, stack.Len())
		for i := len(operands) - 1; i >= 0; i-- {
			operands[i] = stack.Pop()
		}
		switch {
		case operator == "q":
			saved = append(saved, area)
		case operator == "Q" && len(saved) > 0:
			area, saved = saved[len(saved)-1], saved[:len(saved)-1]
		case operator == "cm" && len(operands) == 6:
			area *= determinant(func(i int) pdf.Value { return operands[i] })
		case operator == "Do" && len(operands) == 1:
			object := resources.Key("XObject").Key(operands[0].Name())
			if object.Key("Subtype").Name() == "Image" {
				*found = append(*found, picture{max(pixelsOf(object), pixelsOf(object.Key("Mask")), pixelsOf(object.Key("SMask"))), area})
			} else if depth < maxNesting {
				inner := area
				if matrix := object.Key("Matrix"); matrix.Len() == 6 {
					inner *= determinant(matrix.Index)
				}
				found.draw(object, inherit(object, "Resources", resources), inner, depth+1)
			}
		}
	})
}

func pixelsOf(image pdf.Value) float64 {
	return image.Key("Width").Float64() * image.Key("Height").Float64()
}

func determinant(entry func(int) pdf.Value) float64 {
	return math.Abs(entry(0).Float64()*entry(3).Float64() - entry(1).Float64()*entry(2).Float64())
}

// resolution returns that of the finest of the large images, or 0 if they are no scan. A scan may be
// stored in strips, or as a coarse background under a fine mask.
func (found pictures) resolution(pageArea float64) float64 {
	var total, largest, dpi float64
	for _, p := range found {
		total, largest = total+p.squarePoints, max(largest, p.squarePoints)
	}
	for _, p := range found {
		if p.squarePoints > scanShare*largest {
			dpi = max(dpi, 72*math.Sqrt(p.pixels/p.squarePoints))
		}
	}
	if total < scanShare*pageArea || dpi < 1 {
		return 0
	}
	return dpi
}
