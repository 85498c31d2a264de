// Package files reads and writes paths on the disk and URLs of buckets, such as
// s3://bucket/folder/file, alike. Package cloud supplies the buckets, so that only programs pay for
// linking their clients.
package files

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// system is the disk or a bucket. The methods of [Place] say what each of these does.
type system interface {
	stat(name string) (fs.FileInfo, error)
	lookup(name string) (fs.FileInfo, error)
	readDir(name string) ([]fs.DirEntry, error)
	open(name string) (io.ReadCloser, error)
	readAt(name string, p []byte, offset int64) (int, error)
	write(name string, data []byte) error
	append(name string, data []byte) error
	draft(name string) (*os.File, error)
	publish(draft *os.File, name string) error
	mkdirAll(name string) error
	remove(name string) error
}

// Place is a file or folder, which need not exist, with the file system that it is in.
type Place struct {
	system system
	name   string
}

// At returns the place of a path or URL.
func At(name string) Place {
	if root := BucketOf(name); root != "" {
		return Place{bucketAt(root), name}
	}
	return Place{disk{}, name}
}

// String returns the path or URL.
func (p Place) String() string { return p.name }

// OnDisk reports whether the place has links, locks and cheap reads, and its name suits package os.
func (p Place) OnDisk() bool { return p.system == disk{} }

// Join returns a place within a folder.
func (p Place) Join(names ...string) Place { return Place{p.system, Join(p.name, names...)} }

// Stat is [os.Stat]. A bucket has a folder wherever it has files.
func (p Place) Stat() (fs.FileInfo, error) { return p.system.stat(p.name) }

// ReadDir is [os.ReadDir].
func (p Place) ReadDir() ([]fs.DirEntry, error) { return p.system.readDir(p.name) }

// Open opens a file to be read from start to end.
func (p Place) Open() (io.ReadCloser, error) { return p.system.open(p.name) }

// ReadAt reads a piece of a file, and holds nothing open afterwards.
func (p Place) ReadAt(piece []byte, offset int64) (int, error) {
	return p.system.readAt(p.name, piece, offset)
}

// MkdirAll is [os.MkdirAll]. A bucket needs no folders made.
func (p Place) MkdirAll() error { return p.system.mkdirAll(p.name) }

// Remove is [os.Remove].
func (p Place) Remove() error { return p.system.remove(p.name) }

// Draft opens a file to fill for [Place.Publish]: here, locked until it is closed, or
// for a bucket a [Scratch] file.
func (p Place) Draft() (*os.File, error) { return p.system.draft(p.name) }

// Publish makes a complete draft appear here in one step. The draft stays open.
func (p Place) Publish(draft *os.File) error { return p.system.publish(draft, p.name) }

// Lookup is [Place.Stat] for inputs, which do not change during a run. It answers from one listing
// of each folder of a bucket, so trying many names costs no more requests.
func Lookup(name string) (fs.FileInfo, error) { return At(name).system.lookup(name) }

// WriteWhole gives a file its name only once it is complete, and makes the folders above it.
// Processes that write the same file take turns. It replaces whatever is there; see [Guard].
func WriteWhole(name string, data []byte) error { return At(name).system.write(name, data) }

// ReadFile is [Place.ReadFile] for a path or URL.
func ReadFile(name string) ([]byte, error) { return At(name).ReadFile() }

// ReadFile is [os.ReadFile].
func (p Place) ReadFile() ([]byte, error) {
	if p.OnDisk() { // where the size of the buffer is known
		return os.ReadFile(p.name)
	}
	file, err := p.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// Hash returns a file's SHA-256 in hexadecimal.
func (p Place) Hash() (string, error) {
	hasher := sha256.New()
	if _, err := p.WriteTo(hasher); err != nil {
		return "", err
	}
	return fmt.Sprintf("%x", hasher.Sum(nil)), nil
}

// WriteTo copies a file's contents.
func (p Place) WriteTo(w io.Writer) (int64, error) {
	file, err := p.Open()
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return io.Copy(w, file)
}

// Fetch opens a file to be read in any order. Of one in a bucket it makes a [Scratch] copy.
func (p Place) Fetch() (*os.File, error) {
	source, err := p.Open()
	if err != nil {
		return nil, err
	}
	if file, ok := source.(*os.File); ok {
		return file, nil
	}
	defer source.Close()
	file, err := Scratch()
	if err == nil {
		_, err = io.Copy(file, source)
	}
	if err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		_ = file.Close()
		return nil, failed("copy", p.name, err)
	}
	return file, nil
}
