package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// disk is the [system] of local paths.
type disk struct{}

func (disk) stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (disk) lookup(name string) (fs.FileInfo, error)    { return os.Stat(name) }
func (disk) readDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }
func (disk) open(name string) (io.ReadCloser, error)    { return os.Open(name) }
func (disk) draft(name string) (*os.File, error)        { return claim(name) }
func (disk) mkdirAll(name string) error                 { return os.MkdirAll(name, 0o777) }
func (disk) remove(name string) error                   { return os.Remove(name) }

func (disk) readAt(name string, p []byte, offset int64) (int, error) {
	file, err := os.Open(name)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(p, offset)
}

func (d disk) write(name string, data []byte) error {
	if err := d.mkdirAll(filepath.Dir(name)); err != nil {
		return err
	}
	return throughDraft(name, func(draft *os.File) error { return writing(data)(draft) })
}

func (d disk) append(name string, data []byte) error {
	if err := d.mkdirAll(filepath.Dir(name)); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	lock(file) // on NFS, appends from two machines overwrite each other without it
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// publish removes a draft that could not be written whole.
func (disk) publish(draft *os.File, name string) error {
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
