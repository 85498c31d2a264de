package textindex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"foxing/internal/files"
	"foxing/internal/option"
	"foxing/internal/plural"
	"foxing/internal/transcript"
	"foxing/internal/vips"
	"foxing/ocr"
	"foxing/page"
	"foxing/pipeline"
	"foxing/scan"
	"foxing/scan/archive"
)

// UpdateOptions say which scans go into which index.
type UpdateOptions struct {
	scan.Input
	Folder     string
	Reader     ocr.Model // for pages whose layout files have no text
	DropOthers bool      // drop all the index's scans that are not among the Input, and not only deleted ones

	Models       Models
	Model        string // the default is the index's own, or for a new one DefaultModel
	DefaultModel string

	Workers  int
	Progress io.Writer // progress and the closing summary; nil for none
	Warnings io.Writer // the pages that were set aside; nil for none
}

// Update reads the pages that an index lacks, drops those of deleted scans, and then gives the new
// passages their vectors. All is saved as it is done. A page that cannot be read is set aside.
func Update(ctx context.Context, o UpdateOptions) (summary scan.Summary, err error) {
	found, err := o.Find()
	if err != nil {
		return summary, err
	}
	w, err := OpenWriter(ctx, o.Folder)
	if err != nil {
		return summary, err
	}
	defer func() { err = cmp.Or(err, w.Close()) }()
	model, err := w.ChooseModel(ctx, o.Models, o.Model, o.DefaultModel)
	if err != nil {
		return summary, err
	} else if model != nil {
		defer model.Close()
	}
	scans, err := o.survey(ctx, found)
	if err != nil {
		return summary, err
	}
	changes, err := w.Enter(ctx, scans, o.Paths, o.DropOthers)
	if err != nil {
		return summary, err
	}
	if len(changes.Absent) > 0 && o.Warnings != nil {
		fmt.Fprintln(o.Warnings, option.Message(option.Errorf("kept %s whose folder is not there, such as %s; {DropOthers|--drop-others} drops all but those named",
			plural.Count(len(changes.Absent), "scans"), changes.Absent[0])))
	}
	summary, err = o.read(ctx, w, scans)
	if err = cmp.Or(err, w.Save(ctx)); err == nil && model != nil {
		err = w.Embed(ctx, model, o.Workers, o.Progress)
	}
	if err != nil || o.Progress == nil {
		return summary, err
	}
	err = w.db.transact(ctx, func(t *transaction) {
		size := t.size()
		fmt.Fprintf(o.Progress, "%s: %s added, %d set aside and %s dropped; it holds %s of %s\n", o.Folder, plural.Count(summary.Pages-summary.Kept, "pages"),
			summary.Rejects, plural.Count(changes.Dropped, "scans"), plural.Count(size.Passages, "passages"), plural.Count(size.Pages, "pages"))
	})
	return summary, err
}

// survey finds out what each scan's text would be made from.
func (o UpdateOptions) survey(ctx context.Context, found []archive.Scan) (scans []Scan, _ error) {
	progress := pipeline.NewProgress(o.Progress, "files", int64(len(found)))
	defer progress.Close()
	worker := func() (func(context.Context, archive.Scan) (Scan, error), error) { return o.identify, nil }
	err := pipeline.Map(ctx, o.Workers, pipeline.Each(found), worker, func(s Scan) error {
		scans = append(scans, s)
		progress.Add(1)
		return nil
	})
	return scans, err
}

func (o UpdateOptions) identify(_ context.Context, found archive.Scan) (s Scan, err error) {
	s = Scan{Scan: found, Pages: 1} // of a file that does not open, reading that page will tell why
	if s.Checksum, err = archive.Checksum(s.Path); err != nil {
		return s, err
	}
	if file, err := vips.Open(s.Path, vips.Options{MaxMegapixels: o.MaxMegapixels}); err == nil {
		s.Pages = file.Pages()
		file.Close()
	} else if files.Outage(err) != nil {
		return s, err
	}
	var layouts []string
	if o.Layout != scan.Detect {
		if layouts, err = (&archive.Layouts{Scan: found, Pages: s.Pages, Folder: o.LayoutFolder}).Files(); err != nil {
			return s, err
		}
	}
	sum, err := archive.Checksum(layouts...)
	s.Origin = fmt.Sprintln(o.Reader.ID(), sum, o.RightToLeft, o.Layout == scan.Files && layouts == nil)
	return s, err
}

// stint is a few pages of a scan, so that all workers have a share in one long PDF.
type stint struct {
	*Scan
	pages []int
}

// outcome is a page's text, or why it has none.
type outcome struct {
	scan    int64
	number  int
	text    transcript.Transcript
	warning string
}

func (o UpdateOptions) read(ctx context.Context, w *Writer, scans []Scan) (summary scan.Summary, _ error) {
	const stintPages = 8
	var stints []stint
	missing := 0
	for i, s := range scans {
		missing, summary.Kept = missing+len(s.Missing), summary.Kept+s.Pages-len(s.Missing)
		for pages := range slices.Chunk(s.Missing, stintPages) {
			stints = append(stints, stint{&scans[i], pages})
		}
	}
	summary.Pages = summary.Kept
	progress := pipeline.NewProgress(o.Progress, "pages", int64(missing))
	defer progress.Close()
	err := pipeline.FlatMap(ctx, pipeline.Options{Workers: o.Workers, Backlog: stintPages}, pipeline.Each(stints), o.newWorker, func(r outcome) error {
		if progress.Add(1); r.warning == "" {
			summary.Pages++
			return w.AddPage(ctx, r.scan, r.number, r.text)
		}
		summary.Rejects++
		progress.Close()
		fmt.Fprintln(cmp.Or(o.Warnings, io.Discard), r.warning)
		return nil
	})
	return summary, err
}

func (o UpdateOptions) newWorker() (pipeline.Worker[stint, outcome], error) {
	reader := transcript.NewReader(o.Input, o.Reader, false)
	return func(ctx context.Context, s stint, emit func(outcome) error) error {
		var stopped error
		reject := func(source string, reason error) {
			stopped = errors.Join(stopped, emit(outcome{warning: fmt.Sprintf("set aside %s: %v", source, reason)}))
		}
		reader.Only(s.pages)
		err := reader.Read(ctx, s.Scan.Scan, reject, func(p *scan.Page, t transcript.Transcript) error {
			for i, word := range t.Words {
				t.Words[i].Box = p.UnstretchBox(word.Box)
			}
			whole := p.UnstretchBox(page.Box{X1: t.Width, Y1: t.Height})
			t.Width, t.Height = whole.X1, whole.Y1
			return emit(outcome{scan: s.ID, number: p.Index + 1, text: t})
		})
		return cmp.Or(err, stopped)
	}, nil
}
