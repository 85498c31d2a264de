package cloud

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync/atomic"

	"cloud.google.com/go/storage"
	"gocloud.dev/blob"

	"foxing/internal/files"
)

// A shard goes up in parts of this size, so many at a time. S3 allows 10,000 parts, so 160 GB.
const partBytes, partsAtOnce = 16 << 20, 4

// bucket is a [files.Client].
type bucket struct {
	ctx     context.Context // its callers are io.Readers, which take none
	root    string
	blobs   *blob.Bucket
	advice  string // for when access is denied
	notices io.Writer

	answered, waiting atomic.Bool
}

func (b *bucket) Stat(key string) (object files.Object, err error) {
	encoded := false
	err = b.persist(func() error {
		found, err := b.blobs.Attributes(b.ctx, key)
		if err == nil {
			object = files.Object{Key: key, Size: found.Size, Modified: found.ModTime, MD5: found.MD5}
			encoded = found.ContentEncoding == "gzip" && found.As(new(storage.ObjectAttrs))
		}
		return err
	})
	if err == nil && encoded {
		object.Size, err = b.measure(key)
	}
	return object, err
}

// measure reads an object that Google keeps gzip-encoded, since only its size as stored is known.
func (b *bucket) measure(key string) (int64, error) {
	body, err := b.Read(key, 0, -1)
	if err != nil {
		return 0, err
	}
	defer body.Close()
	return io.Copy(io.Discard, body)
}

func (b *bucket) List(prefix string) (objects []files.Object, err error) {
	const pageSize = 1000 // the most that either provider gives
	for token := blob.FirstPageToken; len(token) > 0 && err == nil; {
		err = b.persist(func() error {
			page, next, err := b.blobs.ListPage(b.ctx, token, pageSize, &blob.ListOptions{Prefix: prefix, Delimiter: "/"})
			if err != nil {
				return err
			}
			for _, found := range page {
				objects = append(objects, files.Object{Key: found.Key, Size: found.Size, Modified: found.ModTime, MD5: found.MD5})
			}
			token = next
			return nil
		})
	}
	if errors.Is(err, fs.ErrNotExist) { // an absent folder is merely empty
		err = errNoBucket
	}
	return objects, err
}

var errNoBucket = errors.New("there is no such bucket")

func (b *bucket) Write(key string, data *io.SectionReader) error {
	err := b.persist(func() error {
		// Ending the context first keeps a writer that failed from publishing what it has.
		ctx, abandon := context.WithCancel(b.ctx)
		defer abandon()
		writer, err := b.blobs.NewWriter(ctx, key, &blob.WriterOptions{
			ContentType: "application/octet-stream", BufferSize: partBytes, MaxConcurrency: partsAtOnce,
		})
		if err != nil {
			return err
		}
		if _, err = io.Copy(writer, io.NewSectionReader(data, 0, data.Size())); err != nil {
			abandon()
			_ = writer.Close()
			return err
		}
		return writer.Close()
	})
	if errors.Is(err, fs.ErrNotExist) {
		return errNoBucket
	}
	return err
}

func (b *bucket) Delete(key string) error {
	return b.persist(func() error { return b.blobs.Delete(b.ctx, key) })
}

func (b *bucket) Read(key string, offset, length int64) (io.ReadCloser, error) {
	r := &reader{bucket: b, key: key, offset: offset, length: length}
	if err := b.persist(r.connect); err != nil {
		return nil, err
	}
	return r, nil
}

// reader goes on where a broken connection left off.
type reader struct {
	bucket         *bucket
	key            string
	offset, length int64 // of what is left; length is negative while the end is unknown
	encoded        bool  // Google keeps the object gzip-encoded, and serves it decoded only as a whole
	body           *blob.Reader
}

func (r *reader) connect() (err error) {
	if r.encoded {
		return r.connectWhole()
	}
	r.body, err = r.bucket.blobs.NewRangeReader(r.bucket.ctx, r.key, r.offset, r.length, nil)
	if err != nil {
		return err
	}
	var google *storage.Reader
	r.encoded = r.body.As(&google) && (google.Attrs.Decompressed || google.Attrs.ContentEncoding == "gzip")
	size := r.body.Size()
	switch {
	case r.encoded && (r.offset > 0 || r.length >= 0):
		_ = r.Close()
		return r.connectWhole()
	case r.encoded || size < 0: // the size, if any, is not that of what arrives
	case r.length < 0 || r.length > size-r.offset:
		r.length = max(size-r.offset, 0)
	}
	return nil
}

func (r *reader) connectWhole() (err error) {
	r.body, err = r.bucket.blobs.NewReader(r.bucket.ctx, r.key, nil)
	if err != nil {
		return err
	}
	if _, err := io.CopyN(io.Discard, r.body, r.offset); err != nil && !errors.Is(err, io.EOF) {
		_ = r.Close()
		return err
	}
	return nil
}

func (r *reader) Read(p []byte) (n int, err error) {
	if r.length > 0 {
		p = p[:min(int64(len(p)), r.length)]
	}
	err = r.bucket.persist(func() (err error) {
		if r.length != 0 {
			n, err = r.readOnce(p)
		}
		return err
	})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return n, errors.New("it was deleted while it was being read")
	case err == nil && n == 0 && r.length == 0:
		return 0, io.EOF
	}
	return n, err
}

func (r *reader) readOnce(p []byte) (int, error) {
	if r.body == nil {
		if err := r.connect(); err != nil {
			return 0, err
		}
	}
	n, err := r.body.Read(p)
	r.offset += int64(n)
	if r.length > 0 {
		r.length -= int64(n)
	}
	if err != nil {
		_ = r.Close()
	}
	if errors.Is(err, io.EOF) && (r.length < 0 || r.encoded) {
		r.length, err = 0, nil
	}
	if n > 0 {
		return n, nil
	}
	return 0, err
}

func (r *reader) Close() error {
	if r.body != nil {
		_ = r.body.Close() // only read
		r.body = nil
	}
	return nil
}
