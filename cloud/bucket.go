package cloud

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync/atomic"

	"gocloud.dev/blob"

	"foxing/internal/files"
)

// A shard goes up in parts of this size, so many at a time. S3 allows 10,000 parts, so 160 GB.
const partBytes, partsAtOnce = 16 << 20, 4

// bucket is a [files.Bucket].
type bucket struct {
	ctx     context.Context // its callers are io.Readers, which take none
	root    string
	blobs   *blob.Bucket
	advice  string // for when access is denied
	notices io.Writer

	answered, waiting atomic.Bool
}

func (b *bucket) Stat(key string) (object files.Object, err error) {
	err = b.persist(func() error {
		found, err := b.blobs.Attributes(b.ctx, key)
		if err == nil {
			object = files.Object{Key: key, Size: found.Size, Modified: found.ModTime, MD5: found.MD5}
		}
		return err
	})
	return object, err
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
	offset, length int64 // of what is left; length is known once connected
	body           *blob.Reader
}

func (r *reader) connect() (err error) {
	r.body, err = r.bucket.blobs.NewRangeReader(r.bucket.ctx, r.key, r.offset, r.length, nil)
	if err == nil && (r.length < 0 || r.length > r.body.Size()-r.offset) {
		r.length = r.body.Size() - r.offset
	}
	return err
}

func (r *reader) Read(p []byte) (n int, err error) {
	if r.length <= 0 {
		return 0, io.EOF
	}
	err = r.bucket.persist(func() (err error) {
		if r.body == nil {
			if err := r.connect(); err != nil {
				return err
			}
		}
		n, err = r.body.Read(p)
		r.offset, r.length = r.offset+int64(n), r.length-int64(n)
		if err != nil {
			_ = r.Close()
		}
		if n > 0 {
			return nil
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("it was deleted while it was being read")
	}
	return n, err
}

func (r *reader) Close() error {
	if r.body != nil {
		_ = r.body.Close() // only read
		r.body = nil
	}
	return nil
}
