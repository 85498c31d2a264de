package pixel

import "encoding/binary"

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

// Adler32 returns the checksum of RFC 1950.
func Adler32(data []uint8) uint32 {
	const (
		modulus = 65521
		longest = 5552 / Chunk * Chunk // the sums of 5552 bytes just fit in 32 bits
	)
	low, high := uint32(1), uint32(0)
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

// BitWriter packs codes into bytes from the lowest bit up, as deflate does.
type BitWriter struct {
	buffer  []uint8
	at      int    // whole bytes written
	pending uint64 // bits not yet part of a whole byte, at the top
	count   uint64 // how many those are
}

// Reset starts again, with room for at least the given number of bytes.
func (w *BitWriter) Reset(room int) {
	*w = BitWriter{buffer: resized(w.buffer, room+8)} // every write stores a whole word
}

// Write appends one code.
func (w *BitWriter) Write(code Code) {
	w.pending = w.pending>>(code&63) | uint64(code)
	w.count += uint64(uint8(code))
	binary.LittleEndian.PutUint64(w.buffer[w.at:], w.pending>>(-w.count&63))
	w.at += int(w.count >> 3)
	w.count &= 7
}

// WriteSymbols appends the code of each byte. None may be longer than [MaxCodeBits].
func (w *BitWriter) WriteSymbols(symbols []uint8, codes *[256]Code) {
	_ = w.buffer[w.at+len(symbols)*MaxCodeBits/8+7]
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

// Bytes returns what was written, padded with zeros to a whole byte. It is valid until Reset.
func (w *BitWriter) Bytes() []uint8 { return w.buffer[:w.at+int(w.count+7)/8] }
