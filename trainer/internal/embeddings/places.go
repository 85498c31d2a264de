package embeddings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/whereabouts"
)

// An index is shared, so it holds no path from the root of a disk. It gives the way to its model
// and dataset from the folder that it lies in, and the user's cache has a note of their full paths.

// CheckpointPlaces returns where the index's model may be, the likeliest first.
func (x *Index) CheckpointPlaces() []string { return x.places(x.Checkpoint, x.Model) }

// DatasetPlaces returns where the index's dataset may be, the likeliest first.
func (x *Index) DatasetPlaces() []string { return x.places(x.Dataset, x.Contents) }

func (x *Index) places(recorded, hash string) []string {
	beside := recorded
	if !filepath.IsAbs(recorded) {
		beside = filepath.Join(filepath.Dir(realPath(x.folder)), recorded)
	}
	found := slices.DeleteFunc([]string{beside, whereabouts.Recall(hash)}, func(path string) bool { return !exists(path) })
	if len(found) == 0 || !strings.HasPrefix(recorded, ".") && !exists(beside) {
		return append(found, recorded) // a name on the hub, a URL, or the place to name in an error
	}
	return slices.Compact(found)
}

// record returns what the description says of a path, and notes the path under a hash of its contents.
// A name on the hub or a URL stays as it is.
func (x *Index) record(path, hash string) string {
	if !exists(path) {
		return path
	}
	path = realPath(path)
	whereabouts.Note(hash, path)
	from := filepath.Dir(realPath(x.folder))
	shared := from
	for !within(path, shared) {
		shared = filepath.Dir(shared)
	}
	way, err := filepath.Rel(from, path)
	// A way through the root, or through the folder of all homes, is as telling as a full path.
	if home, _ := os.UserHomeDir(); err != nil || shared == filepath.Dir(shared) || within(filepath.Dir(home), shared) {
		way = filepath.Base(path)
	}
	if filepath.IsLocal(way) {
		return "./" + way // which no name on the hub begins with
	}
	return way
}

func within(path, folder string) bool {
	way, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(way) || path == folder
}

// realPath returns a full path without links, as far as it can be had.
func realPath(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
