package scans

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"

	"foxing/internal/files"
	"foxing/internal/vips"
	"foxing/pipeline"
	"foxing/scan"
	"foxing/scan/archive"
)

// A large scan is known by its size and by blocks spread through it. Every part of a cluster run
// looks at all the inputs, and reading terabytes would take each longer than its share of the work.
const sampledBlocks, blockSize = 16, 32 << 10

// fingerprint returns one hash of the scans, their issues and their layout files, so that a folder
// is resumed only with the inputs that it was begun with.
func (o CropOptions) fingerprint(ctx context.Context, scans []archive.Scan, issueOf func(archive.Scan) (string, error), workers int) (string, error) {
	all := sha256.New()
	one := func(_ context.Context, file archive.Scan) ([]byte, error) {
		hash := sha256.New()
		issue, _ := issueOf(file)
		fmt.Fprintf(hash, "%q %q", file.Name, issue)
		hashFile(hash, file.Path, true)
		if o.Layout != scan.Detect {
			for _, path := range layoutFiles(archive.Layouts{Scan: file, Pages: 1, Folder: o.LayoutFolder}) {
				hashFile(hash, path, false)
			}
		}
		return hash.Sum(nil), nil
	}
	err := pipeline.Map(ctx, workers, pipeline.Each(scans),
		func() (func(context.Context, archive.Scan) ([]byte, error), error) { return one, nil },
		func(sum []byte) error {
			_, err := all.Write(sum)
			return err
		})
	return hex.EncodeToString(all.Sum(nil)), err
}

// layoutFiles finds those of every page. A scan in a bucket is not fetched to count its pages: they
// are doubled for as long as that finds more.
func layoutFiles(layouts archive.Layouts) []string {
	if files.Remote(layouts.Scan.Path) {
		var found []string
		for layouts.Pages = 16; ; layouts.Pages *= 2 {
			more := layouts.Files()
			if len(more) == len(found) {
				return found
			}
			found = more
		}
	}
	if file, err := vips.Open(layouts.Scan.Path, vips.Options{}); err == nil {
		layouts.Pages = file.Pages()
	}
	return layouts.Files()
}

// hashFile adds as much of a file as can be read. What cannot is set aside, with its reason, when its turn comes.
func hashFile(hash io.Writer, path string, sample bool) {
	if files.Remote(path) {
		fmt.Fprint(hash, " ", files.Stamp(path))
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	fmt.Fprint(hash, " ", size, " ")
	if !sample || size <= sampledBlocks*blockSize {
		_, _ = io.Copy(hash, io.NewSectionReader(file, 0, size))
		return
	}
	for i := range int64(sampledBlocks) {
		_, _ = io.Copy(hash, io.NewSectionReader(file, i*((size-blockSize)/(sampledBlocks-1)), blockSize))
	}
}
