package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Scratch makes a file in the temporary folder that has no name, so that not even a killed process
// leaves it behind.
func Scratch() (*os.File, error) {
	file, err := ScratchIn(os.TempDir())
	if err != nil {
		return nil, errors.New(err.Error() + "; set TMPDIR to a folder for temporary files")
	}
	return file, nil
}

// ScratchIn is [Scratch] in another local folder.
func ScratchIn(folder string) (*os.File, error) {
	file, err := os.CreateTemp(folder, "foxing-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// Upload makes a file in a bucket, which appears whole or not at all.
func Upload(url string, data io.ReaderAt, size int64) error {
	_, err := ask("write", url, func(b Bucket, key string) (any, error) {
		return nil, b.Write(key, io.NewSectionReader(data, 0, size))
	})
	return err
}

// Publish gives a local file that is complete its name, or removes it if it could not be written
// whole. The file stays open.
func Publish(draft *os.File, name string) error {
	// A network file system reports a full disk on closing. Closing a second handle keeps any lock.
	second, err := syscall.Dup(int(draft.Fd()))
	if err == nil {
		err = os.NewFile(uintptr(second), draft.Name()).Close()
	}
	if err == nil {
		err = os.Rename(draft.Name(), name)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first error is the cause
	}
	return err
}

// MkdirAll is [os.MkdirAll]. A bucket needs no folders made.
func MkdirAll(name string) error {
	if Remote(name) {
		return nil
	}
	return os.MkdirAll(name, 0o777)
}

// Remove is [os.Remove] for a file.
func Remove(name string) error {
	if !Remote(name) {
		return os.Remove(name)
	}
	_, err := ask("remove", name, func(b Bucket, key string) (any, error) { return nil, b.Delete(key) })
	return err
}

// RemoveAll is [os.RemoveAll] for a folder.
func RemoveAll(name string) error {
	if !Remote(name) {
		return os.RemoveAll(name)
	}
	entries, err := ReadDir(name)
	for _, entry := range entries {
		remove := Remove
		if entry.IsDir() {
			remove = RemoveAll
		}
		if err := remove(Join(name, entry.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
