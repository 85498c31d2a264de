package scan

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"foxing/internal/files"
	"foxing/scan/archive"
)

// receiptFolder, in an output folder, holds a receipt for each page and command.
const receiptFolder = ".foxing-pages"

// origin is all that decides a page's files, as checksums.
type origin struct {
	Settings string `json:"settings"`
	Place    string `json:"place"` // where the scan lies, seen from the output
	Scan     string `json:"scan"`
	Others   string `json:"others"` // its layout files and transcription
	Program  string `json:"program"`
}

// receipt says which files were made from a page, and from what.
type receipt struct {
	origin
	Done  bool     `json:"done"`  // false for a page that was set aside
	Files []string `json:"files"` // from the output folder, with slashes
}

// program tells this build from one that might make other files.
var program = sync.OnceValue(func() string {
	path, _ := os.Executable()
	sum, _ := archive.Checksum(path) // where it cannot be read, the rest of the origin has to do
	return sum
})

func digest(values ...any) (string, error) {
	text, err := json.Marshal(values)
	return shortHash(text), err
}

func shortHash(text []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(text)) }

// readReceipt returns nil for one that is missing or damaged.
func readReceipt(path string) (*receipt, error) {
	data, err := files.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	r := new(receipt)
	if json.Unmarshal(data, r) != nil || slices.ContainsFunc(r.Files, func(name string) bool { return !fs.ValidPath(name) }) {
		return nil, nil
	}
	return r, nil
}

func (r *receipt) write(path string) error {
	slices.Sort(r.Files)
	r.Files = slices.Compact(r.Files)
	data, _ := json.Marshal(r) // holds nothing that JSON cannot
	return files.WriteWhole(path, append(data, '\n'))
}

// complete reports whether the files are all there. An empty one may be what a power cut left.
func (r *receipt) complete(folder files.Place) (bool, error) {
	for _, name := range r.Files {
		if info, err := folder.Join(name).Stat(); err != nil || info.Size() == 0 {
			return false, files.Outage(err)
		}
	}
	return r.Done, nil
}
