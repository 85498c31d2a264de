package files

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// ErrLocked is [TryLock]'s answer when another holds the lock.
var ErrLocked = errors.New("another process has locked it")

// TryLock locks an open file or folder until it is closed. Any error but [ErrLocked] means that the
// file system has no locks, as on some clusters.
func TryLock(file *os.File) error {
	err := flock(file, syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return ErrLocked
	}
	return err
}

// lock waits for its turn. Where there are no locks, the work goes on without.
func lock(file *os.File) { _ = flock(file, 0) }

func flock(file *os.File, flags int) error {
	for {
		if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|flags); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// claim creates or opens a local file, and locks it until it is closed. A file that nobody has
// locked was left by a killed process, and whoever locks it may rename or remove it.
func claim(name string) (*os.File, error) {
	for {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		lock(file)
		opened, openedErr := file.Stat()
		named, namedErr := os.Stat(name)
		err = cmp.Or(openedErr, namedErr)
		if err == nil && os.SameFile(opened, named) {
			return file, nil
		}
		_ = file.Close()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
}
