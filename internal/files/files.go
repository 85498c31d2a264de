// Package files is the part of os and path/filepath that also takes the URLs of buckets, such as
// s3://bucket/folder/file. A local path goes straight to the standard library. Package cloud
// supplies the buckets, so that only programs pay for linking their clients.
package files

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Remote reports whether a path is the URL of something in a bucket.
func Remote(name string) bool {
	return strings.HasPrefix(name, "s3://") || strings.HasPrefix(name, "gs://")
}

// split parts a URL into "s3://bucket" and a key with no slash at either end.
func split(url string) (root, key string) {
	scheme, rest, _ := strings.Cut(url, "://")
	bucket, key, _ := strings.Cut(rest, "/")
	return scheme + "://" + bucket, path.Clean("/" + key)[1:]
}

// Join is [filepath.Join], which would take a slash out of a URL. Nothing is above a bucket.
func Join(first string, more ...string) string {
	if !Remote(first) {
		return filepath.Join(append([]string{first}, more...)...)
	}
	root, key := split(first + "/" + strings.Join(more, "/"))
	return strings.TrimSuffix(root+"/"+key, "/")
}

// Dir is [filepath.Dir].
func Dir(name string) string {
	if !Remote(name) {
		return filepath.Dir(name)
	}
	return Join(name, "..")
}

// Abs is [filepath.Abs].
func Abs(name string) (string, error) {
	if !Remote(name) {
		return filepath.Abs(name)
	}
	return Join(name), nil
}

// Stat is [os.Stat]. A bucket has a folder wherever it has files.
func Stat(name string) (fs.FileInfo, error) {
	if !Remote(name) {
		return os.Stat(name)
	}
	return ask("stat", name, stat)
}

// ReadDir is [os.ReadDir].
func ReadDir(name string) ([]fs.DirEntry, error) {
	if !Remote(name) {
		return os.ReadDir(name)
	}
	objects, err := ask("open", name, list)
	entries := make([]fs.DirEntry, len(objects))
	for i, object := range objects {
		entries[i] = fs.FileInfoToDirEntry(info{object})
	}
	return entries, err
}

// Open opens a file to be read from start to end.
func Open(name string) (io.ReadCloser, error) {
	if !Remote(name) {
		return os.Open(name)
	}
	body, err := ask("open", name, func(b Bucket, key string) (io.ReadCloser, error) { return b.Read(key, 0, -1) })
	if err != nil {
		return nil, err
	}
	return download{body, name}, nil
}

// ReadFile is [os.ReadFile].
func ReadFile(name string) ([]byte, error) {
	if !Remote(name) {
		return os.ReadFile(name)
	}
	file, err := Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// Fetch opens a file to be read in any order. Of one in a bucket it makes a [Scratch] copy.
func Fetch(name string) (*os.File, error) {
	if !Remote(name) {
		return os.Open(name)
	}
	source, err := Open(name)
	if err != nil {
		return nil, err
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
		return nil, failed("copy", name, err)
	}
	return file, nil
}

// At reads pieces of a file, and holds nothing open in between.
type At string

// ReadAt makes one request of a bucket.
func (name At) ReadAt(p []byte, offset int64) (int, error) {
	if !Remote(string(name)) {
		file, err := os.Open(string(name))
		if err != nil {
			return 0, err
		}
		defer file.Close()
		return file.ReadAt(p, offset)
	}
	return ask("read", string(name), func(b Bucket, key string) (int, error) {
		body, err := b.Read(key, offset, int64(len(p)))
		if err != nil {
			return 0, err
		}
		defer body.Close()
		return io.ReadFull(body, p)
	})
}
