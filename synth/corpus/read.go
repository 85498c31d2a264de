package corpus

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errEmpty = errors.New("there is no text to typeset")

// build reads the inputs once, and writes their paragraphs and the records of those.
func build(ctx context.Context, inputs []input, options Options, text, records io.Writer) (summary, error) {
	r := reader{Options: options, joiner: newJoiner(text, records), buffered: bufio.NewReaderSize(nil, headBytes)}
	total, done := totalSize(inputs), int64(0)
	r.advance = func(n int64) error {
		if done += n; options.Progress != nil {
			options.Progress(done, max(total, done))
		}
		return ctx.Err()
	}
	var files []File
	for _, in := range inputs {
		file, err := r.read(in)
		if err != nil {
			return summary{}, fmt.Errorf("%s: %w", in.path, err)
		}
		files = append(files, file)
	}
	s, err := r.joiner.finish()
	if err == nil && s.Paragraphs == 0 {
		err = errEmpty
	}
	s.Inputs = files
	return s, err
}

type reader struct {
	Options
	joiner   *joiner
	advance  func(bytes int64) error
	buffered *bufio.Reader
	chunk    []byte
}

// tally hashes and counts what passes through it.
type tally struct {
	hash    hash.Hash
	size    int64
	advance func(bytes int64) error
}

func (t *tally) Write(data []byte) (int, error) {
	t.hash.Write(data)
	t.size += int64(len(data))
	return len(data), t.advance(int64(len(data)))
}

func (r *reader) read(in input) (File, error) {
	file, err := in.open()
	if err != nil {
		return File{}, errors.Unwrap(err)
	}
	defer file.Close()
	seen := &tally{hash: sha256.New(), advance: r.advance}
	if in.format == parquetFile {
		err = r.readParquet(file.(io.ReaderAt), in.size, seen)
	} else {
		err = r.readStream(io.TeeReader(file, seen), in)
	}
	return File{Path: in.path, Size: seen.size, SHA256: hex.EncodeToString(seen.hash.Sum(nil))}, err
}

// headBytes is how much of a file decides its encoding and whether it is hard-wrapped.
const headBytes = 256 << 10

func (r *reader) readStream(raw io.Reader, in input) error {
	if in.compressed && in.size > 0 {
		unpacked, err := decompress(raw)
		if err != nil {
			return err
		}
		defer unpacked.Close()
		raw = unpacked
	}
	r.buffered.Reset(raw)
	head, err := r.buffered.Peek(headBytes)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a file cut short
		return err
	}
	// Folders of old books mix encodings, and UTF-8 would be garbled in silence by any other.
	encoding := r.Encoding
	if encoding != "" && utf8.Valid(head[:wholeRunes(head)]) && slices.ContainsFunc(head, func(b byte) bool { return b >= utf8.RuneSelf }) {
		encoding = ""
	}
	decoder, err := decoderFor(encoding)
	if err != nil {
		return err
	}
	text := transform.NewReader(r.buffered, decoder)
	if in.format == jsonLines {
		return r.readJSONLines(text)
	}
	return r.readText(transform.NewReader(text, norm.NFC))
}

func decompress(raw io.Reader) (io.ReadCloser, error) {
	packed := bufio.NewReaderSize(raw, headBytes)
	if magic, _ := packed.Peek(2); string(magic) == "\x1f\x8b" { // an error comes again with the next read
		return gzip.NewReader(packed)
	}
	const maxWindow = 1 << 31 // what zstd --long=31 writes
	decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// decoderFor returns what turns an encoding into UTF-8. A byte-order mark overrules it.
func decoderFor(name string) (transform.Transformer, error) {
	if name == "" {
		return unicode.BOMOverride(transform.Nop), nil
	}
	if name == "latin-1" { // as Python spells it
		name = "latin1"
	}
	encoding, err := htmlindex.Get(name)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--encoding %q is unknown; some that are known: latin1, windows-1251, macintosh, utf-16le, gbk, shift_jis", name)
	case encoding == unicode.UTF8: // whose decoder would hide bad bytes
		return decoderFor("")
	}
	return unicode.BOMOverride(encoding.NewDecoder()), nil
}

// wholeRunes returns the size of data without a last character that may be cut short.
func wholeRunes(data []byte) int {
	for i := len(data) - 1; i >= max(0, len(data)-utf8.UTFMax); i-- {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			return i
		}
	}
	return len(data)
}

// checkText refuses what is not UTF-8 text. The data begin on the given line.
func checkText(data []byte, line int) error {
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return nil
	}
	for text := range bytes.Lines(data) {
		if bytes.IndexByte(text, 0) >= 0 {
			return fmt.Errorf("line %d holds a zero byte, so the file is damaged, is not text, or needs --encoding utf-16le", line)
		}
		if !utf8.Valid(text) {
			break
		}
		line++
	}
	return fmt.Errorf("line %d is not UTF-8 text; name the file's encoding, as in --encoding latin1", line)
}

// readText reads a file in chunks, so that neither it nor a line of it need fit in memory.
func (r *reader) readText(text io.Reader) error {
	if r.chunk == nil {
		r.chunk = make([]byte, headBytes)
	}
	line, kept := 1, 0
	for first := true; ; first = false {
		size, err := fill(text, r.chunk[kept:])
		last := err == io.EOF //nolint:errorlint // as above
		if err != nil && !last {
			return fmt.Errorf("after line %d: %w", line, err)
		}
		data := r.chunk[:kept+size]
		end := len(data)
		if !last {
			end = chunkEnd(data)
		}
		unifyLineEnds(data[:end])
		if err := checkText(data[:end], line); err != nil {
			return err
		}
		if first {
			r.joiner.begin(data[:end])
		}
		r.joiner.add(data[:end])
		if last || r.joiner.err != nil {
			return r.joiner.end()
		}
		line += bytes.Count(data[:end], []byte{'\n'})
		kept = copy(r.chunk, data[end:])
	}
}

// fill is io.ReadFull, but keeps a compressed file that is cut short apart from one that ends.
func fill(r io.Reader, buffer []byte) (size int, err error) {
	for size < len(buffer) && err == nil {
		var n int
		n, err = r.Read(buffer[size:])
		size += n
	}
	return size, err
}

// chunkEnd returns the last place that parts no line, or else no character. The last byte may
// be half of a CRLF, so it does not count.
func chunkEnd(data []byte) int {
	if i := bytes.LastIndexByte(data, '\n'); i >= 0 {
		return i + 1
	}
	if i := bytes.LastIndexByte(data[:len(data)-1], '\r'); i >= 0 {
		return i + 1
	}
	return wholeRunes(data[:len(data)-1])
}

// unifyLineEnds turns the lone CR of old Macs into LF.
func unifyLineEnds(data []byte) {
	for {
		i := bytes.IndexByte(data, '\r')
		if i < 0 {
			return
		}
		// CR CR LF is a CRLF file that was converted to CRLF once more.
		if rest := data[i+1:]; !bytes.HasPrefix(rest, []byte("\n")) && !bytes.HasPrefix(rest, []byte("\r\n")) {
			data[i] = '\n'
		}
		data = data[i+1:]
	}
}
