package scan

import (
	"context"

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

// WriteLayouts finds the regions and lines of every page and writes them as PAGE XML, under the scan's own
// folders and base name. A page that is damaged or blank is set aside, and the run goes on.
//
// Layouts are listed in METS only by a run that is not divided into parts, since those would all write one file.
func WriteLayouts(ctx context.Context, options LayoutOptions) (Summary, error) {
	options.Layout = Detect
	scans, err := options.Find()
	if err != nil {
		return Summary{}, err
	}
	summary, err := options.run(ctx, job{
		noun: "layouts", settings: []bool{options.Overlay, options.AddToMETS},
		reader: Reader{Input: options.Input, Grey: true}, scans: scans,
		newMaker: func() (maker, error) { return options.writePage, nil },
	})
	if err == nil && options.Part.Count <= 1 {
		err = options.listInMETS(scans, &summary)
	}
	return summary, err
}

func (o LayoutOptions) writePage(_ context.Context, p *Page, save saver) error {
	l, err := p.Layout()
	if err != nil {
		return err
	}
	p.reader.finder.Fill(p.Image, l)
	info, err := files.Lookup(p.Scan.Path)
	if err != nil {
		return err
	}
	var made []file
	if o.Overlay {
		made = append(made, file{archive.OverlaySuffix, new(png.Encoder).Encode(nil, overlay.Draw(p.Image, l))})
	}
	p.Unstretch(l)
	if p.Scan.METS.File != "" && p.Count == 1 {
		l.ID = p.Scan.METS.LayoutID()
	}
	image := archive.Reference(o.imageBase(p.Scan, o.path(p, ".xml")), p.Scan.Path)
	return save(append(made, file{".xml", markup.MarshalPAGE(l, image, info.ModTime())})...)
}
