package scans

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"foxing/internal/png"
	"foxing/layout/archive"
	"foxing/layout/markup"
	"foxing/layout/overlay"
	"foxing/pipeline"
)

// LayoutOptions say whose layouts to find, and where to put them.
type LayoutOptions struct {
	Input
	Folder    string
	Overlay   bool // also draw each page with its regions numbered
	Overwrite bool // replace a layout file that differs, which may hold someone's corrections
	Workers   int  // the default is every CPU that the process may use
	Part      pipeline.Part

	Progress io.Writer // progress and the closing summary; nil for none
	Warnings io.Writer // the pages that were set aside; nil for none
}

// LayoutSummary tells what [WriteLayouts] did.
type LayoutSummary struct{ Pages, Rejects int }

// fileReport is what a worker has to tell of one scan.
type fileReport struct {
	pages   int
	rejects []string
}

// WriteLayouts finds the layout of every page and writes it as PAGE XML, under the scan's own
// folders and base name. A page that is unreadable or blank is set aside, and the run goes on.
func WriteLayouts(ctx context.Context, options LayoutOptions) (summary LayoutSummary, err error) {
	if err := options.Check(); err != nil {
		return summary, err
	}
	found, err := options.find()
	if err != nil {
		return summary, err
	}
	var scans []archive.Scan
	for i, scan := range found {
		if options.Part.Holds(int64(i)) {
			scans = append(scans, scan)
		}
	}
	progress := pipeline.NewProgress(options.Progress, "files", int64(len(scans)))
	err = pipeline.Map(ctx, options.Workers, pipeline.Each(scans), options.newWorker, func(report fileReport) error {
		summary.Pages, summary.Rejects = summary.Pages+report.pages, summary.Rejects+len(report.rejects)
		for _, reject := range report.rejects {
			if options.Warnings != nil && options.Warnings == options.Progress {
				progress.Println(reject)
			} else if options.Warnings != nil {
				fmt.Fprintln(options.Warnings, reject)
			}
		}
		progress.Add(1)
		return nil
	})
	progress.Close()
	if err == nil && options.Progress != nil {
		fmt.Fprintf(options.Progress, "%s: layouts of %d pages, %d set aside\n", options.Folder, summary.Pages, summary.Rejects)
	}
	return summary, err
}

func (o LayoutOptions) newWorker() (func(context.Context, archive.Scan) (fileReport, error), error) {
	r := o.newReader(true)
	return func(ctx context.Context, scan archive.Scan) (report fileReport, err error) {
		reject := func(source string, reason error) {
			report.rejects = append(report.rejects, fmt.Sprintf("set aside %s: %v", source, reason))
		}
		err = r.eachPage(ctx, scan, reject, func(n, pages int) error {
			if err := o.writePage(r, scan, filepath.Join(o.Folder, filepath.FromSlash(scan.PageStem(n, pages)))); err != nil {
				return err
			}
			report.pages++
			return nil
		})
		return report, err
	}, nil
}

func (o LayoutOptions) writePage(r *reader, scan archive.Scan, stem string) error {
	l, err := r.detect()
	if err != nil {
		return err
	}
	info, err := os.Stat(scan.Path)
	if err != nil {
		return unfit{err}
	}
	xml := markup.MarshalPAGE(l, filepath.Base(scan.Path), info.ModTime())
	if old, err := os.ReadFile(stem + ".xml"); err == nil && !o.Overwrite && !bytes.Equal(old, xml) {
		return unfit{fmt.Errorf("%s.xml holds another layout; --overwrite replaces it", stem)}
	}
	if err := writeWhole(stem+".xml", xml); err != nil || !o.Overlay {
		return err
	}
	return writeWhole(stem+archive.OverlaySuffix, new(png.Encoder).Encode(nil, overlay.Draw(r.image, l)))
}

// writeWhole gives a file its name only once it is complete.
func writeWhole(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path))
	if err := os.WriteFile(draft, data, 0o666); err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return os.Rename(draft, path)
}
