package textindex

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"foxing/internal/files"
	"foxing/internal/whereabouts"
)

// fate is what has become of an indexed scan that a run did not find.
type fate int

const (
	present fate = iota // it lies outside the roots
	deleted
	absent // it is not there, but may only be on a disk that is not connected
)

// fateOf takes the files and folders that the run searched.
func fateOf(path string, roots map[string]bool) (fate, error) {
	if within(path, roots) {
		return deleted, nil
	}
	switch _, err := files.At(path).Stat(); {
	case files.Outage(err) != nil:
		return present, err
	case !errors.Is(err, fs.ErrNotExist):
		return present, nil
	case !files.At(path).OnDisk():
		return deleted, nil
	}
	// The disk is there if the scan's own folder has other files, or if the nearest folder that is left
	// holds a root on the same disk.
	folder := filepath.Dir(path)
	if others, _ := os.ReadDir(folder); len(others) > 0 {
		return deleted, nil
	}
	for files.Identity(folder) == "" && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	for root := range roots {
		if folder != filepath.Dir(folder) && within(root, map[string]bool{folder: true}) && diskOf(folder) == diskOf(root) {
			return deleted, nil
		}
	}
	return absent, nil
}

func realRoots(paths []string) map[string]bool {
	roots := map[string]bool{}
	for _, path := range paths {
		if files.At(path).OnDisk() {
			path = whereabouts.RealPath(path)
		}
		roots[files.Join(path)] = true
	}
	return roots
}

// within reports whether a path, or a folder above it, is among the roots.
func within(path string, roots map[string]bool) bool {
	for !roots[path] && path != files.Dir(path) {
		path = files.Dir(path)
	}
	return roots[path]
}

func diskOf(path string) any {
	var status syscall.Stat_t
	_ = syscall.Stat(path, &status) // it has just been found
	return status.Dev
}
