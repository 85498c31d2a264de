package scans

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"foxing/internal/files"
	"foxing/pipeline"
	"foxing/scan/archive"
)

// FileOutput says where files that are made from each page go. They keep their scan's folders and
// base name.
type FileOutput struct {
	Folder    string
	Overwrite bool // replace a file that differs, which may hold someone's corrections
	Workers   int  // the default is every CPU that the process may use
	Part      pipeline.Part

	Progress io.Writer // progress and the closing summary; nil for none
	Warnings io.Writer // the pages that were set aside; nil for none
}

// FileSummary tells how many pages got their files, and how many were set aside.
type FileSummary struct{ Pages, Rejects int }

// fileReport is what a worker has to tell of one scan.
type fileReport struct {
	pages   int
	rejects []string
}

// run decodes each page into a worker's reader and calls that worker's write. The summary calls the
// results by noun.
func (o FileOutput) run(
	ctx context.Context, found []archive.Scan, noun string, newWorker func() (*reader, func(scan archive.Scan, n, pages int) error),
) (summary FileSummary, err error) {
	var scans []archive.Scan
	for i, scan := range found {
		if o.Part.Holds(int64(i)) {
			scans = append(scans, scan)
		}
	}
	worker := func() (func(context.Context, archive.Scan) (fileReport, error), error) {
		r, write := newWorker()
		return func(ctx context.Context, scan archive.Scan) (report fileReport, err error) {
			reject := func(source string, reason error) {
				report.rejects = append(report.rejects, fmt.Sprintf("set aside %s: %v", source, reason))
			}
			err = r.eachPage(ctx, scan, reject, func(n, pages int) error {
				if err := write(scan, n, pages); err != nil {
					return err
				}
				report.pages++
				return nil
			})
			return report, cmp.Or(err, files.Fault())
		}, nil
	}
	progress := pipeline.NewProgress(o.Progress, "files", int64(len(scans)))
	err = pipeline.Map(ctx, o.Workers, pipeline.Each(scans), worker, func(report fileReport) error {
		summary.Pages, summary.Rejects = summary.Pages+report.pages, summary.Rejects+len(report.rejects)
		for _, reject := range report.rejects {
			if o.Warnings != nil && o.Warnings == o.Progress {
				progress.Println(reject)
			} else if o.Warnings != nil {
				fmt.Fprintln(o.Warnings, reject)
			}
		}
		progress.Add(1)
		return nil
	})
	progress.Close()
	if err == nil && o.Progress != nil {
		fmt.Fprintf(o.Progress, "%s: %s, %d written and %d set aside\n", o.Folder, noun, summary.Pages, summary.Rejects)
	}
	return summary, err
}

// stem returns the path, less its extension, of the files for page n of a scan.
func (o FileOutput) stem(scan archive.Scan, n, pages int) string {
	return files.Join(o.Folder, filepath.FromSlash(scan.PageStem(n, pages)))
}

type outputFile struct {
	path string
	data []byte
}

// save writes files that belong together, or none if one is in the way. Those that an earlier run
// wrote are left as they are. An empty one is what a power cut leaves.
func (o FileOutput) save(together ...outputFile) error {
	var wanted []outputFile
	for _, file := range together {
		old, err := files.ReadFile(file.path)
		switch {
		case err == nil && bytes.Equal(old, file.data):
		case len(old) > 0 && !o.Overwrite:
			return unfit{fmt.Errorf("%s exists and differs; --overwrite replaces it", file.path)}
		default:
			wanted = append(wanted, file)
		}
	}
	if err := files.Fault(); err != nil {
		return err
	}
	for _, file := range wanted {
		if err := files.WriteWhole(file.path, file.data); err != nil {
			return err
		}
	}
	return nil
}
