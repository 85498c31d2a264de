package corpus

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"math/bits"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"

	"foxing/internal/chance"
)

const (
	// A longer paragraph is parted at a space. It would fill ten pages at the smallest size.
	maxParagraph = 16 << 10
	// A file longer than any novel is a collection, and counts as a document per this many bytes.
	maxDocument = 4 << 20
	// The paragraphs in a passage, which is what is held out of a corpus of few documents.
	passageLength = 8
	// A source's paragraph of fewer bytes is a phrase such as "Yes, sir.", which both splits may have.
	minShared = 40
)

const noBreakSpace, softHyphen, byteOrderMark = 0xA0, 0xAD, 0xFEFF

// A joiner makes lines into paragraphs, and paragraphs into documents.
type joiner struct {
	text, records io.Writer
	marks         io.Writer // nil if nothing is to be held out
	markBytes     int64
	summary       summary
	ranges        [units]hashRange
	err           error

	allMarkdown bool
	wrapping    wrapping
	paragraph   []byte // in the making
	// What the next text must be parted from the paragraph by.
	space, wrap bool

	pending      []byte // the records of the document in the making
	pendingMarks []mark
	pendingBytes int
	// The fingerprints of the source's paragraphs in the one in the making, and where the last begins.
	pieces        []mark
	pieceStart    int
	hash, passage uint32

	chars [(unicode.MaxRune + 1) / 64]uint64 // a bit for each one seen beyond ASCII
}

func newJoiner(text, records, marks io.Writer, share float64) *joiner {
	if share == 0 {
		marks = nil
	}
	none := hashRange{Low: math.MaxUint32}
	return &joiner{text: text, records: records, marks: marks, ranges: [units]hashRange{none, none, none}}
}

// document adds a whole document, and may alter its bytes.
func (j *joiner) document(text []byte) error {
	if j.allMarkdown {
		return j.markdown(text)
	}
	text = norm.NFC.Bytes(text)
	unifyLineEnds(text)
	j.begin(text[:min(len(text), headBytes)])
	j.add(text)
	return j.end()
}

func (j *joiner) begin(head []byte) { j.wrapping = wrappingOf(head) }

// add takes more of the document, whose accents must be composed (NFC) so that a letter has one
// spelling and one width. Only a line too long for one call may be left unfinished.
func (j *joiner) add(text []byte) {
	for line := range bytes.Lines(text) {
		j.addWords(line)
		j.partLong()
		if line[len(line)-1] != '\n' {
			return
		}
		j.wrap = !j.wrapping.ends(bytes.TrimSpace(line))
		if !j.wrap {
			j.endParagraph()
		}
	}
}

// addWords appends text with each run of spaces and controls as one space.
func (j *joiner) addWords(text []byte) {
	for len(text) > 0 {
		size := j.plainPrefix(text)
		if size == 0 {
			r, skip := utf8.DecodeRune(text)
			j.space = j.space || r != softHyphen && r != byteOrderMark
			text = text[skip:]
			continue
		}
		if j.space && len(j.paragraph) > 0 && (!j.wrap || !joinsTightly(j.paragraph, text)) {
			j.paragraph = append(j.paragraph, ' ')
		}
		j.paragraph, text = append(j.paragraph, text[:size]...), text[size:]
		j.space, j.wrap = false, false
	}
}

// plainPrefix returns how much of the text can be kept as it is, and notes its characters.
func (j *joiner) plainPrefix(text []byte) (size int) {
	for size < len(text) && text[0] != ' ' {
		if size+9 <= len(text) && plainASCII(text[size:]) && (size == 0 || text[size] != ' ' || text[size-1] != ' ') {
			size += 8
			continue
		}
		r, n := rune(text[size]), 1
		if r >= utf8.RuneSelf {
			r, n = utf8.DecodeRune(text[size:])
			if r <= noBreakSpace || r == softHyphen || r == byteOrderMark || unicode.IsSpace(r) {
				break
			}
			j.chars[r/64] |= 1 << (r % 64)
		} else if r < ' ' || r > '~' || r == ' ' && text[size-1] == ' ' {
			break
		}
		size += n
	}
	if size > 0 && text[size-1] == ' ' {
		size--
	}
	return size
}

// plainASCII reports whether eight bytes are printable ASCII with no space before another, the
// ninth included.
func plainASCII(text []byte) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	word, next := binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[1:])
	pairs := (word ^ ' '*ones) | (next ^ ' '*ones) // has a zero byte where two spaces meet
	return (word|(word+ones)|(word-' '*ones)|(pairs-ones)&^pairs)&highs == 0
}

func (j *joiner) partLong() {
	rest := j.paragraph
	for len(rest) > maxParagraph {
		end, next := wholeRunes(rest[:maxParagraph]), 0
		if i := bytes.LastIndexByte(rest[:maxParagraph], ' '); i >= maxParagraph/2 {
			end, next = i, 1
		}
		j.write(bytes.TrimSpace(rest[:end]))
		rest = bytes.TrimLeft(rest[end+next:], " ")
	}
	if len(rest) < len(j.paragraph) {
		j.paragraph, j.pieceStart = append(j.paragraph[:0], rest...), 0
	}
}

// endParagraph writes the paragraph, unless it is so short that the next must join it.
func (j *joiner) endParagraph() {
	j.space, j.wrap = true, false
	if piece := bytes.TrimSpace(j.paragraph[j.pieceStart:]); j.marks != nil && len(piece) >= minShared {
		j.pieces = append(j.pieces, mark{text: xxhash.Sum64(piece)})
	}
	if p := j.paragraph; len(p) >= utf8.UTFMax*MinParagraph || len(p) >= MinParagraph && utf8.RuneCount(p) >= MinParagraph {
		j.write(p)
		j.paragraph = p[:0]
	}
	j.pieceStart = len(j.paragraph)
}

// end closes a document. One that is shorter than a paragraph joins the next.
func (j *joiner) end() error {
	j.endParagraph()
	if len(j.pending) == 0 {
		return j.err
	}
	if len(j.paragraph) > 0 { // a short tail joins the paragraph before it
		size := j.pending[len(j.pending)-recordBytes+sizeAt:]
		binary.LittleEndian.PutUint32(size, binary.LittleEndian.Uint32(size)+uint32(1+len(j.paragraph)))
		j.writeText([]byte{' '})
		j.writeText(j.paragraph)
		j.pendingMarks = append(j.pendingMarks, j.pieces...)
		j.paragraph, j.pieces, j.pieceStart = j.paragraph[:0], j.pieces[:0], 0
	}
	j.writeRecords()
	return j.err
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// spread makes a checksum, which is linear in the text, into a hash to cut splits by.
func spread(checksum uint32) uint32 {
	return uint32(chance.Hash(strconv.FormatUint(uint64(checksum), 16)))
}

func (j *joiner) write(paragraph []byte) {
	if j.pendingBytes > maxDocument {
		j.writeRecords()
	}
	if j.marks != nil {
		j.mark(paragraph)
	}
	var record [recordBytes]byte
	binary.LittleEndian.PutUint64(record[:], uint64(j.summary.Bytes))
	binary.LittleEndian.PutUint32(record[sizeAt:], uint32(len(paragraph)))
	j.pending = append(j.pending, record[:]...)
	j.summary.Paragraphs++
	j.writeText(paragraph)
}

func (j *joiner) mark(paragraph []byte) {
	if len(j.pending)/recordBytes%passageLength == 0 {
		j.passage = spread(crc32.Checksum(paragraph, castagnoli))
	}
	own := mark{text: xxhash.Sum64(paragraph), opens: true}
	own.hashes[byPassage], own.hashes[byParagraph] = j.passage, uint32(own.text)
	j.pendingMarks = append(j.pendingMarks, own)
	for _, piece := range j.pieces {
		if piece.text != own.text {
			j.pendingMarks = append(j.pendingMarks, piece)
		}
	}
	j.pieces = j.pieces[:0]
}

func (j *joiner) writeText(text []byte) {
	j.hash = crc32.Update(j.hash, castagnoli, text)
	j.pendingBytes += len(text)
	j.summary.Bytes += int64(len(text))
	if j.err == nil {
		_, j.err = j.text.Write(text)
	}
}

// writeRecords completes a document. Its hash is of its words alone, so that it stays on its side
// of the split whatever its file's name, format and line ends.
func (j *joiner) writeRecords() {
	if j.err == nil {
		_, j.err = j.records.Write(j.pending)
	}
	if j.err == nil && j.marks != nil {
		hash, encoded := spread(j.hash), j.pending[:0]
		for _, m := range j.pendingMarks {
			if m.opens {
				m.hashes[byDocument] = hash
				for unit, hash := range m.hashes {
					j.ranges[unit] = j.ranges[unit].with(hash)
				}
			}
			encoded = m.appendTo(encoded)
		}
		_, j.err = j.marks.Write(encoded)
		j.pending, j.markBytes = encoded, j.markBytes+int64(len(encoded))
	}
	j.pending, j.pendingMarks, j.pendingBytes, j.hash = j.pending[:0], j.pendingMarks[:0], 0, 0
}

// split chooses the paragraphs to hold out, from the marks that were written.
func (j *joiner) split(ctx context.Context, marks io.ReaderAt, share float64) (split, error) {
	if j.marks == nil {
		return split{}, nil
	}
	return splitter{io.NewSectionReader(marks, 0, j.markBytes), j.ranges, j.summary.Paragraphs}.split(ctx, share)
}

// finish closes the corpus.
func (j *joiner) finish() (summary, error) {
	if len(j.paragraph) > 0 {
		j.write(j.paragraph)
		j.writeRecords()
	}
	var chars []rune
	for r := '!'; r <= '~'; r++ {
		chars = append(chars, r)
	}
	for i, word := range j.chars[:] {
		for ; word != 0; word &= word - 1 {
			chars = append(chars, rune(64*i+bits.TrailingZeros64(word)))
		}
	}
	j.summary.Characters = string(chars)
	return j.summary, j.err
}
