package files

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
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

// Claim creates or opens a local file, and locks it until it is closed. A file that nobody has
// locked was left by a killed process, and whoever locks it may rename or remove it.
func Claim(name string) (*os.File, error) {
	for {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		// Some cluster file systems have no locks. There the work goes on without.
		for errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX), syscall.EINTR) {
			continue
		}
		opened, err := file.Stat()
		named, nameErr := os.Stat(name)
		if err = cmp.Or(err, nameErr); err == nil && os.SameFile(opened, named) {
			return file, nil
		}
		_ = file.Close()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
}

// claimDraft opens the hidden file beside a local one in which that is written.
func claimDraft(name string) (*os.File, error) {
	return Claim(filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".draft"))
}

// WriteWhole gives a file its name only once it is complete, and makes the folders above it.
// Processes that write the same file take turns.
func WriteWhole(name string, data []byte) error {
	if Remote(name) {
		return Upload(name, bytes.NewReader(data), int64(len(data)))
	}
	if err := MkdirAll(filepath.Dir(name)); err != nil {
		return err
	}
	draft, err := claimDraft(name)
	if err != nil {
		return err
	}
	defer draft.Close()
	_, err = draft.Write(data)
	if err = cmp.Or(err, draft.Truncate(int64(len(data)))); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return Publish(draft, name)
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
