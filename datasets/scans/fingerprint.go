package scans

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"

	"foxing/internal/files"
	"foxing/internal/vips"
	"foxing/pipeline"
	"foxing/scan"
	"foxing/scan/archive"
)

// digest returns one hash of what describe says of the scans from first up to end, asked in parallel.
func digest(ctx context.Context, workers int, first, end int64, describe func(number int64) (string, error)) (string, error) {
	all := sha256.New()
	newWorker := func() (func(context.Context, int64) (string, error), error) {
		return func(_ context.Context, number int64) (string, error) { return describe(number) }, nil
	}
	err := pipeline.Map(ctx, workers, pipeline.Numbers(first, end-first), newWorker, func(description string) error {
		_, err := fmt.Fprintln(all, description)
		return err
	})
	return fmt.Sprintf("%x", all.Sum(nil)), err
}

// survey inspects the scans, and returns their issues. It also returns one hash of those, of a sample of
// each scan and of the layout files, so that a folder is not resumed with other inputs.
func (o CropOptions) survey(ctx context.Context, scans []archive.Scan, workers int) (issues []string, fingerprint string, _ error) {
	contents, err := digest(ctx, workers, 0, int64(len(scans)), func(number int64) (string, error) {
		file := &scans[number]
		if err := file.Inspect(); err != nil {
			return "", err
		}
		layouts, err := o.layoutFiles(*file)
		if err != nil {
			return "", err
		}
		sum, err := archive.Checksum(layouts...)
		return fmt.Sprintf("%q %s %s", file.Name, file.Sample, sum), err
	})
	if err != nil {
		return nil, "", err
	}
	issues, err = archive.Issues(scans, o.Issue)
	return issues, fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %q", contents, issues))), err
}

// layoutFiles finds those of every page. A scan in a bucket is not fetched to count its pages: they
// are doubled for as long as that finds more.
func (o CropOptions) layoutFiles(file archive.Scan) ([]string, error) {
	if o.Layout == scan.Detect {
		return nil, nil
	}
	layouts := archive.Layouts{Scan: file, Pages: 1, Folder: o.LayoutFolder}
	if !files.At(file.Path).OnDisk() {
		var found []string
		for layouts.Pages = 16; ; layouts.Pages *= 2 {
			more, err := layouts.Files()
			if err != nil || len(more) == len(found) {
				return found, err
			}
			found = more
		}
	}
	opened, err := vips.Open(file.Path, vips.Options{})
	switch {
	case err == nil:
		layouts.Pages = opened.Pages()
		opened.Close()
	case errors.As(err, new(*fs.PathError)): // as against damage, which is set aside when its turn comes
		return nil, err
	}
	if err := layouts.Reachable(); err != nil {
		return nil, err
	}
	return layouts.Files()
}
