package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// Client talks to one store of objects. Its methods outlast passing failures by themselves, and
// give [fs.ErrNotExist] for a key that is absent.
type Client interface {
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

// bucket is the [system] of the URLs that begin with one root, such as s3://name.
type bucket struct {
	client   func() (Client, error)
	listings sync.Map // of func() ([]Object, error), by folder
}

// buckets lets all the places in a bucket share its connections and listings.
var buckets struct {
	sync.Mutex
	connect func(root string) (Client, error)
	known   map[string]*bucket
}

// UseBuckets says how to reach the bucket at a URL such as s3://name, and forgets all earlier ones.
func UseBuckets(connect func(root string) (Client, error)) {
	buckets.Lock()
	defer buckets.Unlock()
	buckets.connect, buckets.known = connect, map[string]*bucket{}
}

func bucketAt(root string) *bucket {
	buckets.Lock()
	defer buckets.Unlock()
	connect := buckets.connect
	if connect == nil {
		return &bucket{client: func() (Client, error) { return nil, errors.New("this program was built without support for buckets") }}
	}
	if buckets.known[root] == nil {
		buckets.known[root] = &bucket{client: sync.OnceValues(func() (Client, error) { return connect(root) })}
	}
	return buckets.known[root]
}

// ask puts a request to a bucket, and names the URL in any error.
func ask[T any](b *bucket, operation, url string, request func(c Client, key string) (T, error)) (answer T, _ error) {
	if err := CheckURL(BucketOf(url)); err != nil {
		return answer, err
	}
	client, err := b.client()
	if err == nil {
		answer, err = request(client, keyOf(url))
	}
	return answer, failed(operation, url, err)
}

func (b *bucket) stat(url string) (fs.FileInfo, error) {
	return ask(b, "stat", url, func(c Client, key string) (fs.FileInfo, error) {
		if key != "" {
			if object, err := c.Stat(key); !errors.Is(err, fs.ErrNotExist) {
				return info{object}, err
			}
		}
		_, err := list(c, key)
		return info{Object{Key: key + "/"}}, err
	})
}

func list(c Client, key string) ([]Object, error) {
	objects, err := c.List(strings.TrimPrefix(key+"/", "/"))
	switch {
	case err != nil:
		return nil, err
	case len(objects) == 0 && key != "":
		return nil, fs.ErrNotExist
	}
	// Web consoles mark a folder with an empty object of its own name.
	objects = slices.DeleteFunc(objects, func(o Object) bool { return strings.TrimRight(o.Key, "/") == key })
	slices.SortFunc(objects, func(a, b Object) int { return strings.Compare(path.Base(a.Key), path.Base(b.Key)) })
	return objects, nil
}

func (b *bucket) lookup(url string) (fs.FileInfo, error) {
	folder := Dir(url)
	listing, _ := b.listings.LoadOrStore(folder, sync.OnceValues(func() ([]Object, error) { return ask(b, "open", folder, list) }))
	objects, err := listing.(func() ([]Object, error))()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		b.listings.Delete(folder) // a later run asks again
		return nil, err
	}
	if keyOf(url) == "" {
		return info{Object{Key: "/"}}, err
	}
	at, found := slices.BinarySearchFunc(objects, path.Base(url), func(o Object, base string) int {
		return strings.Compare(path.Base(o.Key), base)
	})
	if !found {
		return nil, failed("stat", url, fs.ErrNotExist)
	}
	return info{objects[at]}, nil
}

func (b *bucket) readDir(url string) (entries []fs.DirEntry, _ error) {
	objects, err := ask(b, "open", url, list)
	for _, object := range objects {
		entries = append(entries, fs.FileInfoToDirEntry(info{object}))
	}
	return entries, err
}

func (b *bucket) open(url string) (io.ReadCloser, error) { return b.download("open", url, 0, -1) }

func (b *bucket) readAt(url string, p []byte, offset int64) (int, error) {
	body, err := b.download("read", url, offset, int64(len(p)))
	if err != nil {
		return 0, err
	}
	defer body.Close()
	return io.ReadFull(body, p)
}

func (b *bucket) download(operation, url string, offset, length int64) (io.ReadCloser, error) {
	return ask(b, operation, url, func(c Client, key string) (io.ReadCloser, error) {
		body, err := c.Read(key, offset, length)
		return &download{ReadCloser: body, url: url}, err
	})
}

func (b *bucket) upload(url string, data io.ReaderAt, size int64) error {
	_, err := ask(b, "write", url, func(c Client, key string) (any, error) { return nil, c.Write(key, io.NewSectionReader(data, 0, size)) })
	return err
}

func (b *bucket) write(url string, data []byte) error {
	return b.upload(url, bytes.NewReader(data), int64(len(data)))
}

// append writes the object anew, so it serves only one writer.
func (b *bucket) append(url string, data []byte) error {
	earlier, err := Place{b, url}.ReadFile()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return b.write(url, append(earlier, data...))
}

func (*bucket) draft(string) (*os.File, error) { return Scratch() }
func (*bucket) mkdirAll(string) error          { return nil }

func (b *bucket) publish(draft *os.File, url string) error {
	size, err := draft.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	return b.upload(url, draft, size)
}

func (b *bucket) remove(url string) error {
	_, err := ask(b, "remove", url, func(c Client, key string) (any, error) { return nil, c.Delete(key) })
	return err
}

// Stamp tells one version of a file from another without reading it, and says whether files of the
// same stamp have the same bytes. Only what a bucket has listed has one.
func Stamp(file fs.FileInfo) (stamp string, provesCopy bool) {
	switch object, listed := file.Sys().(Object); {
	case !listed:
		return "", false
	case len(object.MD5) > 0:
		return fmt.Sprintf("%d %x", object.Size, object.MD5), true
	}
	return fmt.Sprint(file.Size(), file.ModTime().Unix()), false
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

// download repeats a failure, for those who peek at the start of a file and leave errors to the next read.
type download struct {
	io.ReadCloser
	url     string
	failure error
}

func (d *download) Read(p []byte) (n int, err error) {
	if d.failure == nil {
		n, err = d.ReadCloser.Read(p)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		d.failure = failed("read", d.url, err)
	}
	return n, cmp.Or(d.failure, err)
}
