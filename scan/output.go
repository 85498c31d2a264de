package scan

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

// Output says where the files that are made from each page go. They keep their scan's folders and
// base name.
type Output struct {
	Folder    string
	Overwrite bool // replace a file that differs, which may hold someone's corrections
	Workers   int  // the default is every CPU that the process may use
	Part      pipeline.Part

	Progress io.Writer // progress and the closing summary; nil for none
	Warnings io.Writer // the pages that were set aside; nil for none
}

// Summary tells how many pages got their files, and how many were set aside.
type Summary struct{ Pages, Rejects int }

// job is a command that makes files from each page.
type job struct {
	noun     string // what the results are called, such as "layouts"
	settings any    // all that changes the results, besides the reader and the scans, as JSON can hold it
	reader   Reader // each worker gets a copy
	scans    []archive.Scan
	newMaker func() (maker, error) // called once by each worker
}

// maker saves the files of one page. An error that is not [Unfit] ends the run.
type maker func(ctx context.Context, p *Page, save saver) error

// saver writes files that belong together, or none if one is in the way. Their data may then be reused.
type saver func(together ...file) error

// file is named by what follows the page's stem, such as ".xml" or "/line-1.png".
type file struct {
	suffix string
	data   []byte
}

// report is what a worker has to tell of one scan.
type report struct {
	pages   int
	rejects []string
}

// run does the scans of this part, in parallel.
func (o Output) run(ctx context.Context, j job) (summary Summary, err error) {
	var scans []archive.Scan
	for i, scan := range j.scans {
		if o.Part.Holds(int64(i)) {
			scans = append(scans, scan)
		}
	}
	newWorker := func() (func(context.Context, archive.Scan) (report, error), error) {
		reader := j.reader
		makeFiles, err := j.newMaker()
		return func(ctx context.Context, scan archive.Scan) (r report, err error) {
			reject := func(source string, reason error) {
				r.rejects = append(r.rejects, fmt.Sprintf("set aside %s: %v", source, reason))
			}
			err = reader.Read(ctx, scan, reject, func(p *Page) error {
				err := makeFiles(ctx, p, func(together ...file) error { return o.save(p, together) })
				if err == nil {
					r.pages++
				}
				return err
			})
			return r, cmp.Or(err, files.Fault())
		}, err
	}
	progress := pipeline.NewProgress(o.Progress, "files", int64(len(scans)))
	err = pipeline.Map(ctx, o.Workers, pipeline.Each(scans), newWorker, func(r report) error {
		summary.Pages += r.pages
		summary.Rejects += len(r.rejects)
		for _, reject := range r.rejects {
			progress.Close()
			fmt.Fprintln(cmp.Or(o.Warnings, io.Discard), reject)
		}
		progress.Add(1)
		return nil
	})
	progress.Close()
	if err == nil && o.Progress != nil {
		fmt.Fprintf(o.Progress, "%s: %s, %d written and %d set aside\n", o.Folder, j.noun, summary.Pages, summary.Rejects)
	}
	return summary, err
}

// path returns where a file about a page goes.
func (o Output) path(p *Page, suffix string) string {
	return files.Join(o.Folder, filepath.FromSlash(p.stem()+suffix))
}

// save leaves the files that an earlier run wrote as they are. An empty one is what a power cut leaves.
func (o Output) save(p *Page, together []file) error {
	var wanted []file
	for _, f := range together {
		old, err := files.ReadFile(o.path(p, f.suffix))
		switch {
		case err == nil && bytes.Equal(old, f.data):
		case len(old) > 0 && !o.Overwrite:
			return Unfit(fmt.Errorf("%s exists and differs; --overwrite replaces it", o.path(p, f.suffix)))
		default:
			wanted = append(wanted, f)
		}
	}
	if err := files.Fault(); err != nil {
		return err
	}
	for _, f := range wanted {
		if err := files.WriteWhole(o.path(p, f.suffix), f.data); err != nil {
			return err
		}
	}
	return nil
}
