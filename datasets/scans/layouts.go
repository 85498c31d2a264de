package scans

import (
	"context"
	"path/filepath"

	"foxing/internal/files"
	"foxing/internal/png"
	"foxing/layout/markup"
	"foxing/layout/overlay"
	"foxing/scan/archive"
)

// LayoutOptions say whose layouts to find, and where to put them.
type LayoutOptions struct {
	Input
	FileOutput
	Overlay bool // also draw each page with its regions numbered
}

// WriteLayouts finds the layout of every page and writes it as PAGE XML, under the scan's own
// folders and base name. A page that is unreadable or blank is set aside, and the run goes on.
func WriteLayouts(ctx context.Context, options LayoutOptions) (FileSummary, error) {
	if err := options.Check(); err != nil {
		return FileSummary{}, err
	}
	found, err := options.find()
	if err != nil {
		return FileSummary{}, err
	}
	return options.run(ctx, found, "layouts", func() (*reader, func(archive.Scan, int, int) error) {
		r := options.newReader(true)
		return r, func(scan archive.Scan, n, pages int) error {
			return options.writePage(r, scan, options.stem(scan, n, pages))
		}
	})
}

func (o LayoutOptions) writePage(r *reader, scan archive.Scan, stem string) error {
	l, err := r.detect()
	if err != nil {
		return err
	}
	info, err := files.Lookup(scan.Path)
	if err != nil {
		return unfit{err}
	}
	xml := markup.MarshalPAGE(l, filepath.Base(scan.Path), info.ModTime())
	if err := o.save(outputFile{stem + ".xml", xml}); err != nil || !o.Overlay {
		return err
	}
	return files.WriteWhole(stem+archive.OverlaySuffix, new(png.Encoder).Encode(nil, overlay.Draw(r.image, l)))
}
