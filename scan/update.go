package scan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/scan/archive"
)

// update brings the files of one scan up to date.
type update struct {
	*worker
	scan   archive.Scan
	now    origin
	others []string // the files besides the scan that are read for it
	report report
}

func (w *worker) update(ctx context.Context, scan archive.Scan) (report, error) {
	u := &update{worker: w, scan: scan}
	if err := u.identify(); err != nil {
		return report{}, err
	}
	pages := 0
	err := w.reader.visit(ctx, scan, u.report.reject, func(p *Page) error {
		if p.Index == 0 {
			pages = p.Count
			if err := u.identifyOthers(); err != nil {
				return err
			}
		}
		return u.page(ctx, p)
	})
	if err != nil {
		return report{}, err
	}
	return u.report, u.retirePages(pages)
}

func (u *update) identify() (err error) {
	place, _ := files.Abs(u.scan.Path)
	folder, _ := files.Abs(u.Folder)
	relative, _ := filepath.Rel(folder, place) // there is no way between a disk and a bucket
	u.now.Place, u.now.Program = shortHash([]byte(cmp.Or(relative, place))), program()
	u.now.Settings, err = digest(u.job.settings, u.reader.Layout, u.reader.RightToLeft, u.reader.Grey)
	if err != nil {
		return err
	}
	u.now.Scan, err = archive.Checksum(u.scan.Path)
	return err
}

func (u *update) identifyOthers() (err error) {
	if u.reader.Layout != Detect {
		u.others, err = u.reader.layouts.Files()
		if err != nil {
			return err
		}
	}
	if truth, err := u.scan.Transcription(); err != nil {
		return err
	} else if truth != "" {
		u.others = append(u.others, truth)
	}
	u.now.Others, err = archive.Checksum(u.others...)
	return err
}

func (u *update) receiptPath(page int) string {
	return files.Join(u.Folder, receiptFolder, strings.ReplaceAll(u.job.noun, " ", "-"), fmt.Sprintf("%s.%d", u.scan.Name, page+1))
}

// page keeps the files of a page if they are what would be made, and otherwise makes them.
func (u *update) page(ctx context.Context, p *Page) error {
	old, err := readReceipt(u.receiptPath(p.Index))
	if err != nil {
		return err
	}
	if old == nil {
		old = &receipt{}
	}
	if old.origin == u.now && !u.Overwrite {
		if complete, err := old.complete(files.At(u.Folder)); err != nil {
			return err
		} else if complete {
			u.report.Kept++
			u.finish(p)
			return nil
		}
	}
	made := &receipt{origin: u.now}
	fault := p.load()
	if fault == nil {
		fault = u.makeFiles(ctx, p, func(together ...file) error { return u.save(p, old, made, together) })
	}
	if fault != nil && !isUnfit(fault) {
		return fault
	}
	made.Done = fault == nil
	left := slices.DeleteFunc(old.Files, func(name string) bool { return slices.Contains(made.Files, name) })
	stale := u.outdates(old) || made.Done && u.mayReplace(old) && old.Others != u.now.Others
	if stale && !errors.Is(fault, files.ErrInTheWay) {
		left, err = u.remove(left)
		if err != nil {
			return err
		}
	}
	if !made.Done && len(left) > 0 {
		made.origin = old.origin // whose files are still there
	}
	made.Files = append(made.Files, left...)
	if err := made.write(u.receiptPath(p.Index)); err != nil {
		return err
	}
	if made.Done {
		u.finish(p)
	}
	return fault
}

func (u *update) finish(p *Page) {
	u.report.Pages++
	if u.job.done != nil {
		u.job.done(p)
	}
}

// mayReplace reports whether an earlier run's files give way. Unasked, they do so only to the same command
// on the same scan, which may have been edited or moved, but not both.
func (u *update) mayReplace(old *receipt) bool {
	return u.Overwrite || old.Settings == u.now.Settings && (old.Place == u.now.Place || old.Scan == u.now.Scan)
}

// outdates reports whether a receipt's files were made from what the scan no longer holds.
func (u *update) outdates(old *receipt) bool { return u.mayReplace(old) && old.Scan != u.now.Scan }

func (u *update) save(p *Page, old, made *receipt, together []file) error {
	for _, f := range together {
		err := u.admit(u.path(p, f.suffix), f.data, u.mayReplace(old) && slices.Contains(old.Files, p.name(f.suffix)))
		if errors.Is(err, errDiffers) || errors.Is(err, files.ErrEdited) {
			u.report.Replaceable++
		}
		if errors.Is(err, files.ErrInTheWay) {
			return Unfit(err)
		}
		if err != nil {
			return err
		}
	}
	for _, f := range together {
		if err := u.guard.Write(u.path(p, f.suffix), f.data); err != nil {
			return err
		}
		made.Files = append(made.Files, p.name(f.suffix))
	}
	return nil
}

var errDiffers = errors.New("another run made it, with other settings or from another scan")

// admit fails if a file may not get these contents. One that is outdated needs no leave to overwrite.
func (u *update) admit(path string, data []byte, outdated bool) error {
	there, err := files.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case files.Outage(err) != nil:
		return err
	case u.isOther(path):
		return fmt.Errorf("%s %w: it is an input of this command; write somewhere else", path, files.ErrInTheWay)
	}
	if err := u.guard.CheckData(path, data); err != nil {
		return err
	}
	if outdated || u.Overwrite || len(there) == 0 || bytes.Equal(there, data) {
		return nil
	}
	return fmt.Errorf("%s %w: %w", path, files.ErrInTheWay, errDiffers)
}

func (u *update) isOther(path string) bool {
	return slices.ContainsFunc(u.others, func(other string) bool { return sameFile(other, path) })
}

// remove deletes outdated files, and returns those that stay because someone has edited them.
func (u *update) remove(names []string) (kept []string, _ error) {
	for _, name := range names {
		err := u.remover.Remove(files.Join(u.Folder, name))
		switch {
		case errors.Is(err, files.ErrInTheWay):
			kept = append(kept, name)
		case err != nil:
			return nil, err
		}
	}
	return kept, nil
}

// retirePages removes the files of the pages that an edited scan no longer has.
func (u *update) retirePages(first int) error {
	for n := first; ; n++ {
		old, err := readReceipt(u.receiptPath(n))
		if old == nil || !u.outdates(old) {
			return err
		}
		_, err = u.remove(old.Files)
		if err != nil {
			return err
		}
		if err := files.At(u.receiptPath(n)).Remove(); err != nil {
			return err
		}
	}
}
