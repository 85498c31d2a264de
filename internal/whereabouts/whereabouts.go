// Package whereabouts notes in the user's cache where their files are, by a hash of the contents.
// What is shared holds the hash and no full path, and still finds its sources on this machine.
package whereabouts

import (
	"os"
	"path/filepath"

	"foxing/internal/files"
)

// Note records a full path, if it can. Without the note, the user says where things are.
func Note(hash, path string) {
	if note := notePath(hash); note != "" {
		_ = files.WriteWhole(note, []byte(path))
	}
}

// Recall returns the path that was noted last, or "" as on another's machine.
func Recall(hash string) string {
	path, _ := os.ReadFile(notePath(hash))
	return string(path)
}

func notePath(hash string) string {
	cache, err := os.UserCacheDir()
	if err != nil || !filepath.IsLocal(hash) {
		return ""
	}
	return filepath.Join(cache, "foxing", "places", hash)
}
