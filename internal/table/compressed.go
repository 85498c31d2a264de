package table

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"foxing/internal/files"
)

// Name is a file's name in its parts: Dev.csv.gz has the stem "Dev" and the format ".csv".
type Name struct {
	Stem, Format string
	Compressed   bool
}

// NameOf parts the last name of a path.
func NameOf(path string) Name {
	name := Name{Stem: filepath.Base(path)}
	cutExtension := func() string {
		extension := filepath.Ext(name.Stem)
		name.Stem = strings.TrimSuffix(name.Stem, extension)
		return strings.ToLower(extension)
	}
	name.Format = cutExtension()
	if slices.Contains([]string{".gz", ".gzip", ".zst", ".zstd", ".xz", ".bz2"}, name.Format) {
		name.Compressed, name.Format = true, cutExtension()
	}
	return name
}

// Decompress unpacks gzip, Zstandard, xz or bzip2. Closing the result leaves the source open.
func Decompress(source io.Reader) (io.ReadCloser, error) {
	packed := bufio.NewReaderSize(source, 256<<10)
	magic, _ := packed.Peek(4) // an error comes again with the next read
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		return gzip.NewReader(packed)
	case bytes.HasPrefix(magic, []byte("BZh")):
		return io.NopCloser(bzip2.NewReader(packed)), nil
	case string(magic) == "\xfd7zX":
		reader, err := xz.NewReader(packed)
		return io.NopCloser(reader), err
	case string(magic) == "PAR1": // pandas names a file .parquet.gzip for the compression inside it
		return io.NopCloser(packed), nil
	}
	const maxWindow = 1 << 31 // what zstd --long=31 writes
	decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// readBytes hands the file's contents to read, unpacked if its name says so.
func readBytes(path string, read func(io.Reader) error) error {
	file, err := files.At(path).Open()
	if err != nil {
		return err
	}
	defer file.Close()
	if !NameOf(path).Compressed {
		return read(file)
	}
	unpacked, err := Decompress(file)
	if err != nil {
		return err
	}
	defer unpacked.Close()
	return read(unpacked)
}

// fetch opens a file to be read in any order. Of a compressed one it makes a scratch copy.
func fetch(path string) (*os.File, error) {
	if !NameOf(path).Compressed {
		return files.At(path).Fetch()
	}
	scratch, err := files.Scratch()
	if err != nil {
		return nil, err
	}
	err = readBytes(path, func(data io.Reader) error {
		_, err := io.Copy(scratch, data)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, scratch.Close())
	}
	return scratch, nil
}
