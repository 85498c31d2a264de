package pixel

import (
	"encoding/binary"
	"slices"
)

// Chunk is the number of bytes that the kernels for compression take at once.
const Chunk = 32

// Subtract sets dst to a - b, wrapping round: PNG's Up filter.
func Subtract(dst, a, b []uint8) {
	a, b = a[:len(dst)], b[:len(dst)]
	n := bulk(len(dst), Block)
	if n > 0 {
		subtractAVX2(dst[:n], a, b)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = a[i] - b[i]
	}
}

// Add sets dst to a + b, wrapping round. It undoes [Subtract].
func Add(dst, a, b []uint8) {
	a, b = a[:len(dst)], b[:len(dst)]
	n := bulk(len(dst), Block)
	if n > 0 {
		addAVX2(dst[:n], a, b)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = a[i] + b[i]
	}
}

// Adler32 adds data to a checksum of RFC 1950, which starts at 1.
func Adler32(sum uint32, data []uint8) uint32 {
	const (
		modulus = 65521
		longest = 5552 / Chunk * Chunk // the sums of 5552 bytes just fit in 32 bits
	)
	low, high := sum&0xffff, sum>>16
	for len(data) > 0 {
		part := data[:min(len(data), longest)]
		n := bulk(len(part), Chunk)
		if n > 0 {
			sum, weighted := adlerAVX2(part[:n])
			low, high = low+sum, high+low*uint32(n)+weighted
		}
		for _, b := range part[n:] {
			low += uint32(b)
			high += low
		}
		low, high, data = low%modulus, high%modulus, data[len(part):]
	}
	return high<<16 | low
}

// Repeats sets flags[i] to 1 where all bytes of chunk i equal the byte before it, and otherwise to
// 0. The chunks start at data[1].
func Repeats(flags, data []uint8) {
	data = data[:1+len(flags)*Chunk]
	if accelerated && len(flags) > 0 {
		repeatsAVX2(flags, data)
		return
	}
	for i := range flags {
		flags[i] = 0
		if [Chunk]uint8(data[i*Chunk:]) == [Chunk]uint8(data[i*Chunk+1:]) {
			flags[i] = 1
		}
	}
}

// MaxCodeBits is the longest code that [BitWriter.WriteSymbols] takes: four fit in one word.
const MaxCodeBits = 12

// Code is a string of bits held at the top of a word, with their number in the lowest byte, so that
// one load serves as both the bits and the distance to shift.
type Code uint64

// NewCode returns the code of the lowest n bits, for n from 1 to 48. The lowest is written first.
func NewCode(bits uint64, n int) Code { return Code(bits<<(64-n) | uint64(n)) }

// Codes holds one for each byte. None may be longer than [MaxCodeBits].
type Codes struct {
	whole [256]Code
	split [2][256]uint8 // as the assembly for AVX-512 looks them up
}

// Set gives a byte its code, as for [NewCode].
func (c *Codes) Set(symbol uint8, bits uint16, n int) {
	c.whole[symbol] = NewCode(uint64(bits), n)
	c.split[0][symbol], c.split[1][symbol] = uint8(bits), uint8(bits>>8)|uint8(n)<<4
}

// BitWriter packs codes into bytes from the lowest bit up, as deflate does.
type BitWriter struct {
	buffer  []uint8
	at      int    // whole bytes written
	pending uint64 // bits not yet part of a whole byte, at the top
	count   uint64 // how many those are
}

// Reset starts again, after the bytes of dst.
func (w *BitWriter) Reset(dst []uint8) { *w = BitWriter{buffer: dst, at: len(dst)} }

// Reserve makes room for so many more bytes, which the caller must do before it writes them.
func (w *BitWriter) Reserve(room int) {
	w.buffer = slices.Grow(w.buffer[:w.at], room+8) // every write stores a whole word
	w.buffer = w.buffer[:cap(w.buffer)]
}

// Write appends one code.
func (w *BitWriter) Write(code Code) {
	w.pending = w.pending>>(code&63) | uint64(code)
	w.count += uint64(uint8(code))
	binary.LittleEndian.PutUint64(w.buffer[w.at:], w.pending>>(-w.count&63))
	w.at += int(w.count >> 3)
	w.count &= 7
}

// WriteSymbols appends the code of each byte.
func (w *BitWriter) WriteSymbols(symbols []uint8, table *Codes) {
	_ = w.buffer[w.at+len(symbols)*MaxCodeBits/8+7]
	if n := bulk(len(symbols), 2*Chunk); wide && n > 0 {
		written, pending, count := packAVX512(&w.buffer[w.at], symbols[:n], &table.split, w.pending>>(64-w.count), w.count)
		w.at, w.pending, w.count, symbols = w.at+written, pending<<(64-count), count, symbols[n:]
	}
	codes := &table.whole
	n := bulk(len(symbols), Chunk)
	if n > 0 {
		var written int
		written, w.pending, w.count = packAVX2(&w.buffer[w.at], symbols[:n], (*uint64)(&codes[0]), w.pending, w.count)
		w.at += written
	}
	for symbols = symbols[n:]; len(symbols) >= 4; symbols = symbols[4:] {
		a, b, c, d := codes[symbols[0]], codes[symbols[1]], codes[symbols[2]], codes[symbols[3]]
		joined := ((a>>(b&63)|b)>>(c&63)|c)>>(d&63) | d
		w.Write(joined&^255 | (a+b+c+d)&255)
	}
	for _, symbol := range symbols {
		w.Write(codes[symbol])
	}
}

// Bytes returns dst and what was written, padded with zeros to a whole byte.
func (w *BitWriter) Bytes() []uint8 { return w.buffer[:w.at+int(w.count+7)/8] }
