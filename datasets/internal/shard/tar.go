package shard

import (
	"archive/tar"
	"io"
	"time"
)

// tarWriter writes a WebDataset shard.
type tarWriter struct{ archive *tar.Writer }

func newTarWriter(w io.Writer) tarWriter { return tarWriter{tar.NewWriter(w)} }

func (w tarWriter) writeRows(b *Batch, first, end int) error {
	return b.eachFile(first, end, func(name string, data []byte) error {
		// No time and no owner, so that every run gives the same bytes.
		header := tar.Header{Name: name, Size: int64(len(data)), Mode: 0o644, ModTime: time.Unix(0, 0), Format: tar.FormatUSTAR}
		if err := w.archive.WriteHeader(&header); err != nil {
			return err
		}
		_, err := w.archive.Write(data)
		return err
	})
}

func (w tarWriter) finish() error { return w.archive.Close() }
