package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// maxRecord bounds a line, and what a quote that is never closed can draw into memory.
// The longest SQuAD context has 4 kB.
const maxRecord = 4 << 20

// ErrEncoding is the error of a table in another encoding.
var ErrEncoding = errors.New("not UTF-8 text")

// lineReader gives a text's lines with look-ahead, so that a record that turns out to be
// malformed costs only its first line.
type lineReader struct {
	scanner *bufio.Scanner
	ahead   []string
	number  int // of the next line, from 1
	err     error
}

func newLineReader(text io.Reader) *lineReader {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, 64<<10), maxRecord)
	searched := 0 // of an unfinished line, which the scanner offers again after every read
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line := splitLine(data, searched, atEOF)
		searched = 0
		if advance == 0 {
			searched = max(len(data)-1, 0)
		}
		return advance, line, nil
	})
	return &lineReader{scanner: scanner, number: 1}
}

// peek returns the line that is offset lines after the next one.
func (r *lineReader) peek(offset int) (string, bool) {
	for len(r.ahead) <= offset && r.err == nil {
		number := r.number + len(r.ahead)
		switch {
		case !r.scanner.Scan(), r.scanner.Err() != nil: // after an error, the scanner still offers the broken line
			r.err = r.scanner.Err()
			if errors.Is(r.err, bufio.ErrTooLong) {
				r.err = fmt.Errorf("line %d is longer than %d MB", number, maxRecord>>20)
			}
			return "", false
		case bytes.IndexByte(r.scanner.Bytes(), 0) >= 0:
			r.err = fmt.Errorf("line %d is not UTF-8 text: it holds a zero byte, so the file is damaged or is UTF-16", number)
		case !utf8.Valid(r.scanner.Bytes()):
			r.err = fmt.Errorf("line %d is %w; save the file as UTF-8", number, ErrEncoding)
		default:
			r.ahead = append(r.ahead, r.scanner.Text())
		}
	}
	if len(r.ahead) <= offset {
		return "", false
	}
	return r.ahead[offset], true
}

func (r *lineReader) skip(lines int) {
	r.ahead = r.ahead[lines:]
	r.number += lines
}

func (r *lineReader) place() string { return fmt.Sprintf("line %d", r.number) }

// splitLine ends a line at LF, CRLF or the lone CR of spreadsheets on the Mac.
func splitLine(data []byte, searched int, atEOF bool) (advance int, line []byte) {
	end := bytes.IndexAny(data[searched:], "\r\n")
	if end >= 0 {
		end += searched
	}
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data
	case end < 0, data[end] == '\r' && end+1 == len(data) && !atEOF:
		return 0, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end]
	}
	return end + 1, data[:end]
}
