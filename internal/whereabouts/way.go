package whereabouts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
)

// An index is shared, so it holds no path from the root of a disk. It gives the way to its sources
// from the folder that it lies in, and the user's cache has a note of their full paths.

// Places returns where what the index in a folder has recorded may be, the likeliest first.
func Places(folder, recorded, hash string) []string {
	beside := recorded
	if !filepath.IsAbs(recorded) {
		beside = filepath.Join(filepath.Dir(RealPath(folder)), recorded)
	}
	found := slices.DeleteFunc([]string{beside, Recall(hash)}, func(path string) bool { return !files.Exists(path) })
	if len(found) == 0 || !strings.HasPrefix(recorded, ".") && !files.Exists(beside) {
		return append(found, recorded) // a name on the hub, a URL, or the place to name in an error
	}
	return slices.Compact(found)
}

// Record returns what the index in a folder is to say of a path, and notes the path under a hash.
// A name on the hub or a URL stays as it is.
func Record(folder, path, hash string) string {
	if !files.Exists(path) {
		return path
	}
	path = RealPath(path)
	Note(hash, path)
	from := filepath.Dir(RealPath(folder))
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

// RealPath returns a full path without links, as far as it can be had.
func RealPath(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
