package png

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"foxing/internal/pixel"
	"foxing/page"
)

const (
	chunk = pixel.Chunk
	// A run is whole chunks that repeat the byte before them. Shorter ones are not worth the
	// interruption: paper costs one bit a pixel as it is.
	shortestRun = 2
	longestRun  = 256 / chunk // a match holds at most 258 bytes
	// sampleChunks is about how many chunks the code is fitted to.
	sampleChunks = 192
)

// plan is an image's filtered rows, cut into literal bytes and runs, with the code for them.
type plan struct {
	rows    []byte
	repeats []byte // one flag per chunk; the chunks start at rows[1]
	spans   []span
	counts  [symbols]uint16
	sampled int // bytes behind counts
	lengths lengths
	bits    int // estimated size
}

// span is a number of literal chunks, then a number of repeating ones.
type span struct{ literal, run int }

func (p *plan) prepare(im page.Image, filter byte) {
	stride := 1 + im.Width*im.Channels
	p.rows = resized(p.rows, stride*im.Height)
	for y := range im.Height {
		row := p.rows[y*stride:][:stride]
		row[0] = filter
		if filter == filterUp && y > 0 {
			pixel.Subtract(row[1:], im.Row(y), im.Row(y-1))
		} else {
			copy(row[1:], im.Row(y))
		}
	}
	p.fit(p.findRuns())
}

// findRuns returns the number of literal chunks.
func (p *plan) findRuns() (literals int) {
	p.repeats = resized(p.repeats, (len(p.rows)-1)/chunk)
	pixel.Repeats(p.repeats, p.rows)
	p.spans = p.spans[:0]
	for flags := p.repeats; len(flags) > 0; {
		s := span{literal: len(flags)}
		if at := bytes.Index(flags, runStart); at >= 0 {
			s = span{literal: at, run: bytes.IndexByte(flags[at:], 0)}
			if s.run < 0 {
				s.run = len(flags) - at
			}
		}
		p.spans = append(p.spans, s)
		literals += s.literal
		flags = flags[s.literal+s.run:]
	}
	return literals
}

var runStart = bytes.Repeat([]byte{1}, shortestRun)

// fit counts the bytes of every few literal chunks, and all runs, and fits the code to them.
func (p *plan) fit(literals int) {
	every := literals/sampleChunks | 1 // odd, so as not to fall in step with the rows
	var (
		tallies [4][256]uint16 // several, as successive increments of one counter wait for each other
		matches [longestRun + 1]int
	)
	p.sampled = 0
	start, next := 0, 0
	for _, s := range p.spans {
		for ; next < s.literal; next += every {
			sample := (*[chunk]byte)(p.rows[1+(start+next)*chunk:])
			for i := 0; i < chunk; i += 4 {
				tallies[0][sample[i]]++
				tallies[1][sample[i+1]]++
				tallies[2][sample[i+2]]++
				tallies[3][sample[i+3]]++
			}
			p.sampled += chunk
		}
		next -= s.literal
		start += s.literal + s.run
		matches[longestRun] += s.run / longestRun
		matches[s.run%longestRun]++
	}

	// Any byte may occur outside the sample, so each needs a code.
	p.counts = [symbols]uint16{endOfBlock: 1}
	for b := range 256 {
		p.counts[b] = 1 + 2*(tallies[0][b]+tallies[1][b]+tallies[2][b]+tallies[3][b])
	}
	for run := 1; run <= longestRun; run++ {
		symbol, _, _ := lengthSymbol(run * chunk)
		p.counts[symbol] = uint16(min(1+2*matches[run]/every, 1<<16-1))
	}
	p.lengths.fit(&p.counts)
	p.bits = 0
	for symbol, count := range p.counts {
		p.bits += int(count/2) * int(p.lengths[symbol]) * every
	}
}

// flat reports whether one byte makes up over two fifths of the sample. Trying a filter on such
// pages too would save 2% of the bytes of the phd recipe and take a quarter longer.
func (p *plan) flat() bool {
	return 5*int(slices.Max(p.counts[:256])/2) > 2*p.sampled
}

// lengthSymbol returns the symbol and extra bits for a match of 11 to 257 bytes (RFC 1951, 3.2.5).
func lengthSymbol(length int) (symbol, extra, extraBits int) {
	n := length - 3
	extraBits = bits.Len(uint(n)) - 3
	return 257 + 4*extraBits + n>>extraBits, n & (1<<extraBits - 1), extraBits
}

// Every stream opens in the same way.
var opening = [...]struct {
	value uint64
	bits  int
}{
	{0x0178, 16},       // zlib: deflate with a 32 KB window, fastest
	{0b101, 3},         // the last block, with its own codes
	{symbols - 257, 5}, // all literal and length codes
	{2 - 1, 5},         // two distance codes
	{19 - 4, 4},        // all code length codes:
	{0, 9},             // none for the three that repeat,
	{0o44444444, 24},   // and four bits each for the lengths 0 to 15
	{0o44444444, 24},
}

// nibble returns the four-bit code of a code length. It is its own inverse.
func nibble(length uint8) uint8 { return bits.Reverse8(length) >> 4 }

// deflate returns the rows as a zlib stream, valid until w is next used.
func (p *plan) deflate(w *pixel.BitWriter) []byte {
	const headerBytes = 256
	w.Reset(len(p.rows)*maxBits/8 + headerBytes)
	for _, field := range opening {
		w.Write(pixel.NewCode(field.value, field.bits))
	}
	for i := 0; i < symbols; i += 2 {
		w.Write(pixel.NewCode(uint64(nibble(p.lengths[i])|nibble(p.lengths[i+1])<<4), 8))
	}
	w.Write(pixel.NewCode(oneBitDistances, 8))

	codes, _ := p.lengths.codes()
	var literals [256]pixel.Code
	for b := range literals {
		literals[b] = pixel.NewCode(uint64(codes[b]), int(p.lengths[b]))
	}
	var matches [longestRun + 1]pixel.Code
	for run := 1; run <= longestRun; run++ {
		symbol, extra, extraBits := lengthSymbol(run * chunk)
		n := int(p.lengths[symbol])
		// The last bit, 0, is the distance 1.
		matches[run] = pixel.NewCode(uint64(codes[symbol])|uint64(extra)<<n, n+extraBits+1)
	}

	w.Write(literals[p.rows[0]])
	rest := p.rows[1:]
	for _, s := range p.spans {
		w.WriteSymbols(rest[:s.literal*chunk], &literals)
		for run := s.run; run > 0; run -= longestRun {
			w.Write(matches[min(run, longestRun)])
		}
		rest = rest[(s.literal+s.run)*chunk:]
	}
	w.WriteSymbols(rest, &literals)
	w.Write(pixel.NewCode(uint64(codes[endOfBlock]), int(p.lengths[endOfBlock])))
	return binary.BigEndian.AppendUint32(w.Bytes(), pixel.Adler32(p.rows))
}

// oneBitDistances gives both distance codes the length 1, as two nibbles.
const oneBitDistances = 0x88
