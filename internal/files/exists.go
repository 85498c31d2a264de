package files

import "os"

// Exists reports whether a file or folder can be seen at a path on the disk.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
