// Package parquetfile opens Parquet files that may be damaged, for every reader of them.
package parquetfile

import (
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// Open reads a file's footer. It skips bloom filters and the page index, unless the options say
// otherwise. An error reads well after "NAME: " or "NAME is ".
func Open(data io.ReaderAt, size int64, options ...parquet.FileOption) (_ *parquet.File, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("not a whole Parquet file: %w", err)
		}
	}()
	defer ReportDamage(&err)
	options = append([]parquet.FileOption{parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true)}, options...)
	file, err := parquet.OpenFile(data, size, options...)
	if err != nil {
		return nil, err
	}
	// Rows are allocated by this count, and running out of memory cannot be recovered from.
	var rows int64
	for _, group := range file.RowGroups() {
		rows += max(group.NumRows(), 0)
	}
	if rows != file.NumRows() {
		return nil, fmt.Errorf("its footer gives %d rows, but its row groups %d", file.NumRows(), rows)
	}
	return file, nil
}

// Columns returns the names of a file's outermost columns.
func Columns(file *parquet.File) (names []string) {
	for _, column := range file.Root().Columns() {
		names = append(names, column.Name())
	}
	return names
}

// ReportDamage is deferred to make an error of the panic that comes of offsets, levels and counts
// that contradict each other. Neither Parquet's library nor Arrow's checks them all.
// Any other panic is a fault in Foxing, and goes on.
func ReportDamage(err *error) {
	if !libraryPanicked() {
		return
	}
	if damage := recover(); damage != nil {
		*err = fmt.Errorf("the data is damaged: %v", damage)
	}
}

var formatLibraries = []string{"github.com/parquet-go/", "github.com/apache/arrow-go/", "github.com/google/flatbuffers/"}

// libraryPanicked reports whether its caller was deferred, and is run by a panic that began in one
// of formatLibraries since Foxing last called that.
func libraryPanicked() bool {
	var stack [64]uintptr
	const toPanic = 3 // runtime.Callers, this function and the deferred one
	// Nearly always there is no panic, and one frame tells that.
	if runtime.Callers(toPanic, stack[:1]) == 0 || runtime.FuncForPC(stack[0]-1).Name() != "runtime.gopanic" {
		return false
	}
	frames := runtime.CallersFrames(stack[:runtime.Callers(toPanic, stack[:])])
	frame, more := frames.Next()
	for more && !strings.HasPrefix(frame.Function, "foxing/") {
		frame, more = frames.Next()
		for _, library := range formatLibraries {
			if strings.HasPrefix(frame.Function, library) {
				return true
			}
		}
	}
	return false
}
