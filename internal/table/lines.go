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
	scanner.Split(splitLines)
	return &lineReader{scanner: scanner, number: 1}
}

// peek returns the line that is offset lines after the next one.
func (r *lineReader) peek(offset int) (string, bool) {
	for len(r.ahead) <= offset && r.err == nil {
		number := r.number + len(r.ahead)
		switch {
		case !r.scanner.Scan():
			r.err = r.scanner.Err()
			if errors.Is(r.err, bufio.ErrTooLong) {
				r.err = fmt.Errorf("line %d is longer than %d MB", number, maxRecord>>20)
			}
			return "", false
		case !utf8.Valid(r.scanner.Bytes()) || bytes.IndexByte(r.scanner.Bytes(), 0) >= 0:
			r.err = fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", number)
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

// splitLines ends a line at LF, CRLF or the lone CR of spreadsheets on the Mac.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0, data[end] == '\r' && end+1 == len(data) && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}
