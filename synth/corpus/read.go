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

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"foxing/internal/option"
	"foxing/internal/table"
)

var errEmpty = errors.New("there is no text to typeset")

// build reads the inputs once, and writes their paragraphs through the joiner.
func build(ctx context.Context, inputs []input, options Options, j *joiner) (summary, error) {
	r := reader{Options: options, ctx: ctx, joiner: j, decoder: newDecoder(options.Encoding), head: bufio.NewReaderSize(nil, 8<<10)}
	j.allMarkdown = options.Markdown
	total, done := totalSize(inputs), int64(0)
	r.advance = func(n int64) error {
		done += n
		if options.Progress != nil {
			options.Progress(done, max(total, done))
		}
		return ctx.Err()
	}
	var files []File
	for _, in := range inputs {
		file, err := r.read(in)
		if err != nil {
			return summary{}, err
		}
		files = append(files, file)
	}
	s, err := j.finish()
	switch {
	case err != nil:
	case s.Paragraphs == 0:
		err = errEmpty
	case options.Column != defaultColumn && !r.metColumns && !inputs[0].builtIn:
		err = option.Errorf("%s is plain text, with no column %q; leave out {Column|--text-column}", inputs[0].path, options.Column)
	}
	s.Inputs = files
	return s, err
}

type reader struct {
	Options
	ctx        context.Context
	joiner     *joiner
	decoder    decoder
	advance    func(bytes int64) error
	head       *bufio.Reader
	chunk      []byte
	metColumns bool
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
		return File{}, err
	}
	defer file.Close()
	seen := &tally{hash: sha256.New(), advance: r.advance}
	raw := io.TeeReader(file, seen)
	var tableErr error // which names the file itself
	switch in.format {
	case parquetFile:
		err = r.readParquet(file.(io.ReaderAt), in.size, seen)
	case otherTable:
		tableErr = r.readTable(in, in.open)
	default:
		err = r.decoder.decode(raw, in, func(text io.Reader) error {
			r.head.Reset(text)
			head, err := peek(r.head)
			if in.format == unknown {
				in.format = r.formatOf(head)
			}
			switch {
			case err != nil:
				return err
			case in.format == jsonLines:
				return r.readJSONLines(r.head)
			case in.format == unknown && (r.Markdown || isMarkdown(table.NameOf(in.path).Format)):
				return r.readMarkdown(r.head)
			case in.format == unknown:
				return r.readText(transform.NewReader(r.head, norm.NFC))
			case in.stream:
				tableErr = r.readPipedTable(in, r.head)
			default:
				tableErr = r.readTable(in, in.open)
			}
			return nil
		})
	}
	if tableErr != nil {
		return File{}, tableErr
	}
	if err == nil && (in.format == delimited || in.format == otherTable) {
		_, err = io.Copy(io.Discard, raw) // for its hash
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", in.path, err)
	}
	r.metColumns = r.metColumns || in.format != unknown
	return File{Path: in.path, Size: seen.size, SHA256: hex.EncodeToString(seen.hash.Sum(nil))}, nil
}

// headBytes is how much of a file decides its encoding and whether it is hard-wrapped.
const headBytes = 256 << 10

// decoder turns files into UTF-8, one after another.
type decoder struct {
	encoding string
	buffered *bufio.Reader
}

func newDecoder(encoding string) decoder {
	return decoder{encoding, bufio.NewReaderSize(nil, headBytes)}
}

func (d decoder) decode(raw io.Reader, in input, read func(text io.Reader) error) error {
	if in.compressed && (in.size > 0 || in.stream) {
		unpacked, err := table.Decompress(raw)
		if err != nil {
			return err
		}
		defer unpacked.Close()
		raw = unpacked
	}
	d.buffered.Reset(raw)
	head, err := peek(d.buffered)
	if err != nil {
		return err
	}
	// Folders of old books mix encodings, and UTF-8 would be garbled in silence by any other.
	encoding := d.encoding
	if encoding != "" && utf8.Valid(head[:wholeRunes(head)]) && slices.ContainsFunc(head, func(b byte) bool { return b >= utf8.RuneSelf }) {
		encoding = ""
	}
	transformer, err := decoderFor(encoding)
	if err != nil {
		return err
	}
	return read(transform.NewReader(d.buffered, transformer))
}

// peek returns as much as a reader can hold.
func peek(r *bufio.Reader) ([]byte, error) {
	head, err := r.Peek(r.Size())
	if err == io.EOF { // a wrapped EOF is a file cut short
		err = nil
	}
	return head, err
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
		return nil, option.Errorf("{Encoding|--encoding} %q is unknown; some that are known: latin1, windows-1251, macintosh, utf-16le, gbk, shift_jis", name)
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
			return fmt.Errorf("line %d holds a zero byte, so the file is damaged, is not text, or is UTF-16; if it is text, %w", line, errEncoding)
		}
		if !utf8.Valid(text) {
			break
		}
		line++
	}
	return fmt.Errorf("line %d is not UTF-8 text; %w", line, errEncoding)
}

// readText reads a file in chunks, so that neither it nor a line of it need fit in memory.
func (r *reader) readText(text io.Reader) error {
	if r.chunk == nil {
		r.chunk = make([]byte, headBytes)
	}
	line, kept := 1, 0
	for first := true; ; first = false {
		size, err := fill(text, r.chunk[kept:])
		last := err == io.EOF //nolint:errorlint // as in peek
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
