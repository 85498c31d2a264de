package scan

import (
	"context"
	"path/filepath"

	"foxing/internal/files"
	"foxing/internal/overlay"
	"foxing/internal/png"
	"foxing/layout/markup"
	"foxing/scan/archive"
)

// LayoutOptions say whose layouts to find, and where to put them.
type LayoutOptions struct {
	Input
	Output
	Overlay bool // also draw each page with its regions numbered
	// AddToMETS lists the layouts of a METS file's pages in that file. Otherwise it is left alone, and
	// a copy that lists them goes beside them.
	AddToMETS bool
}

// WriteLayouts finds the layout of every page and writes it as PAGE XML, under the scan's own
// folders and base name. A page that is damaged or blank is set aside, and the run goes on.
func WriteLayouts(ctx context.Context, options LayoutOptions) (Summary, error) {
	options.Layout = Detect
	scans, err := options.Find()
	if err != nil {
		return Summary{}, err
	}
	return options.run(ctx, job{
		noun: "layouts", settings: options.Overlay, reader: Reader{Input: options.Input, Grey: true}, scans: scans,
		newMaker: func() (maker, error) { return options.writePage, nil },
	})
}

func (o LayoutOptions) writePage(_ context.Context, p *Page, save saver) error {
	l, err := p.Layout()
	if err != nil {
		return err
	}
	info, err := files.Lookup(p.Scan.Path)
	if err != nil {
		return err
	}
	var made []file
	if o.Overlay {
		made = append(made, file{archive.OverlaySuffix, new(png.Encoder).Encode(nil, overlay.Draw(p.Image, l))})
	}
	p.Unstretch(l)
	return save(append(made, file{".xml", markup.MarshalPAGE(l, filepath.Base(p.Scan.Path), info.ModTime())})...)
}
