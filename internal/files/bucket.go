package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// Bucket is a store of objects. Its methods outlast passing failures by themselves, and give
// [fs.ErrNotExist] for a key that is absent.
type Bucket interface {
	Stat(key string) (Object, error)
	// List returns the objects and folders directly under a prefix, which is empty or ends in a slash.
	List(prefix string) ([]Object, error)
	// Read reads to the end if length is negative.
	Read(key string, offset, length int64) (io.ReadCloser, error)
	// Write makes the object appear whole or not at all.
	Write(key string, data *io.SectionReader) error
	Delete(key string) error
}

// Object describes what a bucket holds. The key of a folder ends in a slash.
type Object struct {
	Key      string
	Size     int64
	Modified time.Time
	MD5      []byte // nil where the store does not tell it
}

var buckets struct {
	sync.Mutex
	open     func(root string) (Bucket, error)
	opened   map[string]func() (Bucket, error)
	listings map[string]func() ([]Object, error)
	fault    error
}

// UseBuckets says how to open the bucket at a URL such as s3://name, and forgets all earlier ones.
func UseBuckets(open func(root string) (Bucket, error)) {
	buckets.Lock()
	defer buckets.Unlock()
	buckets.open, buckets.fault = open, nil
	buckets.opened, buckets.listings = map[string]func() (Bucket, error){}, map[string]func() ([]Object, error){}
}

// Fault returns the first failure of a bucket. Commands set aside a file that they cannot read, and
// do without one that they cannot find. After a failure that would change their results, so they
// must ask here before they keep any.
func Fault() error {
	buckets.Lock()
	defer buckets.Unlock()
	return buckets.fault
}

func failed(operation, url string, cause error) error {
	err := &fs.PathError{Op: operation, Path: url, Err: cause}
	buckets.Lock()
	defer buckets.Unlock()
	if buckets.fault == nil && !errors.Is(cause, fs.ErrNotExist) {
		buckets.fault = err
	}
	return err
}

// CheckURL refuses what may be a URL with a credential in it, and does not repeat it.
func CheckURL(text string) error {
	for _, scheme := range []string{"s3://", "gs://"} {
		_, rest, found := strings.Cut(text, scheme)
		bucket, _, _ := strings.Cut(rest, "/")
		if found && (bucket == "" || strings.ContainsAny(bucket, ":@") || strings.Contains(rest, "?")) {
			return fmt.Errorf("a URL must be %sBUCKET/PATH, with no user, port or query: credentials and endpoints come from the environment", scheme)
		}
	}
	return nil
}

// remember calls compute once for each key of a map in buckets.
func remember[T any](known *map[string]func() (T, error), key string, compute func() (T, error)) (none T, _ error) {
	buckets.Lock()
	if buckets.open == nil {
		buckets.Unlock()
		return none, errors.New("this program was built without support for buckets")
	}
	once := (*known)[key]
	if once == nil {
		once = sync.OnceValues(compute)
		(*known)[key] = once
	}
	buckets.Unlock()
	return once()
}

// ask puts a request to the bucket of a URL, and names the URL in any error.
func ask[T any](operation, url string, request func(b Bucket, key string) (T, error)) (answer T, _ error) {
	root, key := split(url)
	if err := CheckURL(root); err != nil {
		return answer, err
	}
	bucket, err := remember(&buckets.opened, root, func() (Bucket, error) { return buckets.open(root) })
	if err == nil {
		answer, err = request(bucket, key)
	}
	if err != nil {
		return answer, failed(operation, url, err)
	}
	return answer, nil
}

func stat(b Bucket, key string) (fs.FileInfo, error) {
	if key != "" {
		if object, err := b.Stat(key); !errors.Is(err, fs.ErrNotExist) {
			return info{object}, err
		}
	}
	_, err := list(b, key)
	return info{Object{Key: key + "/"}}, err
}

func list(b Bucket, key string) ([]Object, error) {
	prefix := strings.TrimPrefix(key+"/", "/")
	objects, err := b.List(prefix)
	if err == nil && len(objects) == 0 && key != "" {
		return nil, fs.ErrNotExist
	}
	// Web consoles mark a folder with an empty object of its own name.
	objects = slices.DeleteFunc(objects, func(o Object) bool { return strings.TrimRight(o.Key, "/") == key })
	slices.SortFunc(objects, func(a, b Object) int { return strings.Compare(path.Base(a.Key), path.Base(b.Key)) })
	return objects, err
}

// Lookup is [Stat] for inputs, which do not change during a run. It answers from one listing of
// each folder of a bucket, so trying many names costs no more requests.
func Lookup(name string) (fs.FileInfo, error) {
	if !Remote(name) {
		return Stat(name)
	}
	folder := Dir(name)
	objects, err := remember(&buckets.listings, folder, func() ([]Object, error) { return ask("open", folder, list) })
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if folder == Join(name) { // the bucket itself
		return info{Object{Key: "/"}}, err
	}
	at, found := slices.BinarySearchFunc(objects, path.Base(name), func(o Object, base string) int {
		return strings.Compare(path.Base(o.Key), base)
	})
	if !found {
		return nil, failed("stat", name, fs.ErrNotExist)
	}
	return info{objects[at]}, nil
}

// Stamp tells one version of an input in a bucket from another without reading it.
func Stamp(name string) string {
	found, err := Lookup(name)
	if err != nil {
		return ""
	}
	if object, _ := found.Sys().(Object); len(object.MD5) > 0 {
		return fmt.Sprintf("%d %x", object.Size, object.MD5)
	}
	return fmt.Sprint(found.Size(), found.ModTime().Unix())
}

type info struct{ object Object }

func (i info) Name() string       { return path.Base(i.object.Key) }
func (i info) Size() int64        { return i.object.Size }
func (i info) ModTime() time.Time { return i.object.Modified }
func (i info) IsDir() bool        { return strings.HasSuffix(i.object.Key, "/") }
func (i info) Sys() any           { return i.object }

func (i info) Mode() fs.FileMode {
	if i.IsDir() {
		return fs.ModeDir
	}
	return 0
}

// download notes a failure in the middle of an object.
type download struct {
	io.ReadCloser
	url string
}

func (d download) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = failed("read", d.url, err)
	}
	return n, err
}
