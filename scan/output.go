package scan

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"foxing/internal/files"
	"foxing/internal/plural"
	"foxing/pipeline"
	"foxing/scan/archive"
)

// Output says where the files that are made from each page go. They keep their scan's folders and
// base name. Running a command again makes only what is missing or out of date, and never replaces
// an input or a file that Foxing did not write.
type Output struct {
	Folder    string
	Overwrite bool // also replace Foxing's files that were made with other settings, or edited since
	Workers   int  // the default is every CPU that the process may use
	Part      pipeline.Part

	Progress io.Writer // progress and the closing summary; nil for none
	Warnings io.Writer // the pages that were set aside; nil for none
}

// Summary counts pages.
type Summary struct {
	Pages       int // that have their files
	Kept        int // of those, from an earlier run
	Rejects     int // set aside
	Replaceable int // of those, for a file that Overwrite would replace
}

// job is a command that makes files from each page.
type job struct {
	noun     string // what the results are called, such as "layouts"
	settings any    // all that changes the results, besides the reader and the scans, as JSON can hold it
	reader   Reader // each worker gets a copy
	scans    []archive.Scan
	newMaker func() (maker, error) // called once by each worker
	done     func(*Page)           // if set, workers call it for each page that has its files; a kept page is not loaded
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
	Summary
	warnings []string
}

func (r *report) reject(source string, reason error) {
	r.Rejects++
	r.warnings = append(r.warnings, fmt.Sprintf("set aside %s: %v", source, reason))
}

type worker struct {
	Output
	job            job
	reader         Reader
	makeFiles      maker
	guard, remover *files.Guard // the second spares an edited file even when overwriting
}

// run does the scans of this part, in parallel.
func (o Output) run(ctx context.Context, j job) (summary Summary, err error) {
	guard, warnings := o.guard(j.scans), cmp.Or(o.Warnings, io.Discard)
	remover := &files.Guard{Inputs: guard.Inputs}
	outside, err := o.outside(j.scans, guard)
	if err != nil {
		return summary, err
	}
	var scans []archive.Scan
	for i, scan := range outside {
		if o.Part.Holds(int64(i)) {
			scans = append(scans, scan)
		}
	}
	newWorker := func() (func(context.Context, archive.Scan) (report, error), error) {
		makeFiles, err := j.newMaker()
		w := &worker{Output: o, job: j, reader: j.reader, makeFiles: makeFiles, guard: guard, remover: remover}
		return w.update, err
	}
	progress := pipeline.NewProgress(o.Progress, "files", int64(len(scans)))
	err = pipeline.Map(ctx, o.Workers, pipeline.Each(scans), newWorker, func(r report) error {
		summary.Pages += r.Pages
		summary.Kept += r.Kept
		summary.Rejects += r.Rejects
		summary.Replaceable += r.Replaceable
		for _, warning := range r.warnings {
			progress.Close()
			fmt.Fprintln(warnings, warning)
		}
		if r.Kept > 0 && r.Kept == r.Pages {
			progress.Resume(1)
		} else {
			progress.Add(1)
		}
		return nil
	})
	progress.Close()
	if err == nil && o.Progress != nil {
		fmt.Fprintf(o.Progress, "%s: %s, %d written and %d set aside\n", o.Folder, j.noun, summary.Pages-summary.Kept, summary.Rejects)
		if summary.Kept > 0 {
			fmt.Fprintf(o.Progress, "pages kept from an earlier run: %d\n", summary.Kept)
		}
	}
	return summary, err
}

// guard returns what writes files without harm to the scans. Earlier results among them are no inputs.
func (o Output) guard(scans []archive.Scan) *files.Guard {
	guard := &files.Guard{ReplaceEdited: o.Overwrite}
	for _, scan := range scans {
		if !o.holds(scan) {
			guard.Inputs = append(guard.Inputs, scan.Path)
		}
	}
	return guard
}

// outside leaves out the images in the output folder, where that lies inside an input folder.
func (o Output) outside(scans []archive.Scan, guard *files.Guard) (kept []archive.Scan, _ error) {
	foreign := 0
	for _, scan := range scans {
		if !o.holds(scan) {
			kept = append(kept, scan)
		} else if ours, err := guard.Wrote(scan.Path); err != nil {
			return nil, err
		} else if !ours {
			foreign++
		}
	}
	if foreign > 0 && o.Warnings != nil {
		fmt.Fprintf(o.Warnings, "passed over %s in %s, where the results go\n", plural.Count(foreign, "images"), o.Folder)
	}
	return kept, nil
}

// holds reports whether the output folder is between a scan and the folder that was searched for it.
func (o Output) holds(scan archive.Scan) bool {
	folder := scan.Path
	for range scan.Depth() {
		folder = files.Dir(folder)
		if sameFile(folder, o.Folder) {
			return true
		}
	}
	return false
}

// apartFrom refuses an output folder in which results would lie beside their scans.
func (o Output) apartFrom(scans []archive.Scan, noun string) error {
	for _, scan := range scans {
		if sameFile(files.Dir(scan.Path), files.Dir(files.Join(o.Folder, scan.Stem))) {
			return fmt.Errorf("%s is where %s lies; %s need a folder of their own", o.Folder, scan.Name, noun)
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	identity := files.Identity(a)
	return identity != "" && identity == files.Identity(b)
}

// path returns where a file about a page goes.
func (o Output) path(p *Page, suffix string) string { return files.Join(o.Folder, p.name(suffix)) }
