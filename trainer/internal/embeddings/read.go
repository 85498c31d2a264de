package embeddings

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unsafe"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"foxing/internal/parquetfile"
)

// blockBytes of vectors are read at a time, so that they are still in the cache when they are used.
const blockBytes = 256 << 10

// shard is one open file of an index.
type shard struct {
	*parquet.File
	handle *os.File
	width  int
}

// withShard opens a file for the length of a call, and adds its name to any error.
func (x *Index) withShard(number int64, use func(shard) error) error {
	handle, err := os.Open(x.file(number))
	if err != nil {
		return err
	}
	defer handle.Close()
	info, err := handle.Stat()
	if err != nil {
		return err
	}
	file, err := parquetfile.Open(handle, info.Size(), parquet.SkipPageIndex(false))
	if want := min(FileRows, x.Rows-number*FileRows); err == nil && file.NumRows() != want {
		err = fmt.Errorf("it has %d rows, not %d", file.NumRows(), want)
	}
	if err != nil {
		return fmt.Errorf("%s is damaged: %w; delete it and run the same `trainer embed` again", handle.Name(), err)
	}
	err = func() (err error) {
		defer parquetfile.ReportDamage(&err)
		return use(shard{file, handle, x.Width})
	}()
	if err != nil {
		return fmt.Errorf("%s: %w", handle.Name(), err)
	}
	return nil
}

// readRow returns the columns that T has of one row of the index.
func readRow[T any](x *Index, row int64) (T, error) {
	values := make([]T, 1)
	err := x.withShard(row/FileRows, func(s shard) error {
		reader := parquet.NewGenericReader[T](s.File)
		defer reader.Close()
		err := reader.SeekToRow(row % FileRows)
		if err == nil {
			if n, failure := reader.Read(values); n == 0 {
				err = failure
			}
		}
		return err
	})
	return values[0], err
}

// vectors calls use with each of the file's embeddings in order, in a buffer that is then reused.
func (s shard) vectors(use func([]float32)) error {
	leaf, ok := s.Schema().Lookup("embedding", "list", "element")
	if !ok || leaf.Node.Type().Kind() != parquet.Float {
		return errors.New("it has no column embedding of float32 lists")
	}
	block, rows := make([]float32, max(blockBytes/4/s.width, 1)*s.width), int64(0)
	useAll := func(values []float32) {
		for vector := range slices.Chunk(values, s.width) {
			if rows < s.NumRows() { // a damaged file may have more
				use(vector)
			}
			rows++
		}
	}
	for i, group := range s.RowGroups() {
		chunk, stored := group.ColumnChunks()[leaf.ColumnIndex], s.Metadata().RowGroups[i].Columns[leaf.ColumnIndex].MetaData
		if chunk.NumValues() != group.NumRows()*int64(s.width) {
			return fmt.Errorf("its embeddings are not of %d values", s.width)
		}
		pages, err := chunk.OffsetIndex()
		if err == nil && stored.Codec == format.Uncompressed && stored.DictionaryPageOffset == 0 && plain(stored.Encoding) {
			err = s.inPlace(pages, group.NumRows(), block, useAll)
		} else {
			err = s.decoded(chunk, useAll)
		}
		if err != nil {
			return err
		}
	}
	if rows != s.NumRows() {
		return errors.New("its embeddings have gaps")
	}
	return nil
}

// plain reports whether values are stored as they are; RLE is the encoding of the lists' levels.
func plain(encodings []format.Encoding) bool {
	for _, encoding := range encodings {
		if encoding != format.Plain && encoding != format.RLE {
			return false
		}
	}
	return true
}

// inPlace reads plain pages, each of which ends with its values, past the library's decoding.
func (s shard) inPlace(pages parquet.OffsetIndex, rows int64, block []float32, use func([]float32)) error {
	for i := range pages.NumPages() {
		next := rows
		if i+1 < pages.NumPages() {
			next = pages.FirstRowIndex(i + 1)
		}
		end := pages.Offset(i) + pages.CompressedPageSize(i)
		for left := (next - pages.FirstRowIndex(i)) * int64(s.width); left > 0; left -= int64(len(block)) {
			values := block[:min(left, int64(len(block)))]
			if _, err := s.handle.ReadAt(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 4*len(values)), end-4*left); err != nil {
				return err
			}
			use(values)
		}
	}
	return nil
}

// decoded reads a column that another program has written again, compressed or with a dictionary.
func (s shard) decoded(chunk parquet.ColumnChunk, use func([]float32)) error {
	pages := chunk.Pages()
	defer pages.Close()
	var values []float32 // a page may end within a row
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if data := page.Data(); page.Dictionary() == nil {
			values = append(values, data.Float()...)
		} else {
			dictionary := page.Dictionary().Page().Data()
			for _, number := range data.Int32() {
				if number < 0 || int(number) >= len(dictionary.Float()) {
					return errors.New("it is damaged: a value is not in its dictionary")
				}
				values = append(values, dictionary.Float()[number])
			}
		}
		parquet.Release(page)
		whole := len(values) / s.width * s.width
		use(values[:whole])
		values = append(values[:0], values[whole:]...)
	}
}
