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

// plan is some of an image's filtered rows, cut into literal bytes and runs, with the code for all.
type plan struct {
	filter  byte
	step    int // between the rows that the code was fitted to
	rows    []byte
	repeats []byte // one flag per chunk; the chunks start at rows[1]
	spans   []span
	counts  [symbols]uint16
	sampled int // bytes behind counts
	lengths lengths
	bits    int // estimated size of those rows
}

// span is a number of literal chunks, then a number of repeating ones.
type span struct{ literal, run int }

// bandBytes bounds the rows that are filtered at once, so that they stay in the cache. A page of
// 368×368 in colour is one band.
const bandBytes = 400 << 10

func bandRows(im page.Image) int { return max(bandBytes/(1+im.Width*im.Channels), 1) }

// prepare fits the code to one band's worth of rows, from all over the image.
func (p *plan) prepare(im page.Image, filter byte) {
	p.filter, p.step = filter, (im.Height-1)/bandRows(im)+1
	p.fit(p.load(im, 0, im.Height, p.step))
}

// load filters every few rows from the top up to the end, and returns the number of literal chunks.
func (p *plan) load(im page.Image, top, end, step int) int {
	p.rows = p.rows[:0]
	for y := top; y < end; y += step {
		p.rows = appendFiltered(p.rows, im, y, p.filter)
	}
	return p.findRuns()
}

func appendFiltered(rows []byte, im page.Image, y int, filter byte) []byte {
	rows, row := append(rows, filter), im.Row(y)
	if filter == filterNone || y == 0 {
		return append(rows, row...)
	}
	rows = slices.Grow(rows, len(row))[:len(rows)+len(row)]
	pixel.Subtract(rows[len(rows)-len(row):], row, im.Row(y-1))
	return rows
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

// deflate appends the image to dst as a zlib stream.
func (p *plan) deflate(dst []byte, im page.Image) []byte {
	const headerBytes = 256
	var w pixel.BitWriter
	w.Reset(dst)
	w.Reserve(headerBytes + p.bits*p.step/7) // an eighth more than expected, so that it seldom grows again
	for _, field := range opening {
		w.Write(pixel.NewCode(field.value, field.bits))
	}
	for i := 0; i < symbols; i += 2 {
		w.Write(pixel.NewCode(uint64(nibble(p.lengths[i])|nibble(p.lengths[i+1])<<4), 8))
	}
	w.Write(pixel.NewCode(oneBitDistances, 8))

	codes, _ := p.lengths.codes()
	var literals pixel.Codes
	for b := range 256 {
		literals.Set(uint8(b), codes[b], int(p.lengths[b]))
	}
	var matches [longestRun + 1]pixel.Code
	for run := 1; run <= longestRun; run++ {
		symbol, extra, extraBits := lengthSymbol(run * chunk)
		n := int(p.lengths[symbol])
		// The last bit, 0, is the distance 1.
		matches[run] = pixel.NewCode(uint64(codes[symbol])|uint64(extra)<<n, n+extraBits+1)
	}

	sum := uint32(1)
	for top, height := 0, bandRows(im); top < im.Height; top += height {
		if p.step > 1 {
			p.load(im, top, min(top+height, im.Height), 1)
		}
		w.Reserve(len(p.rows)*maxBits/8 + headerBytes)
		w.WriteSymbols(p.rows[:1], &literals)
		rest := p.rows[1:]
		for _, s := range p.spans {
			w.WriteSymbols(rest[:s.literal*chunk], &literals)
			for run := s.run; run > 0; run -= longestRun {
				w.Write(matches[min(run, longestRun)])
			}
			rest = rest[(s.literal+s.run)*chunk:]
		}
		w.WriteSymbols(rest, &literals)
		sum = pixel.Adler32(sum, p.rows)
	}
	w.Write(pixel.NewCode(uint64(codes[endOfBlock]), int(p.lengths[endOfBlock])))
	return binary.BigEndian.AppendUint32(w.Bytes(), sum)
}

// oneBitDistances gives both distance codes the length 1, as two nibbles.
const oneBitDistances = 0x88
