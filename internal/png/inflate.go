package png

import (
	"encoding/binary"

	"foxing/internal/pixel"
)

// inflater reads the zlib streams that [plan.deflate] writes, and no others.
type inflater struct {
	// tables[1<<n:][:1<<n] says what n bits decode to. The decoder uses the last; the smaller ones
	// are the steps by which it is built.
	tables [2 << maxBits]entry
	padded []byte
}

// An entry holds the number of bits used in its lowest byte, the number of literals that they give
// in the next, and then those literals. If the bits start with any other symbol both numbers are 0,
// and in the last table the symbol follows.
type entry uint64

const entryLiterals = 6

// slack is how far past their ends the inner loop may read its input and write its output.
const slack = 40

// bitReader reads from a buffer that has slack.
type bitReader struct {
	data []byte
	at   uint // in bits
}

// peek returns at least 57 bits.
func (r *bitReader) peek() uint64 { return binary.LittleEndian.Uint64(r.data[r.at/8:]) >> (r.at % 8) }

func (r *bitReader) take(n int) uint64 {
	value := r.peek() & (1<<n - 1)
	r.at += uint(n)
	return value
}

// inflate fills out, which must have slack beyond its length. It reports false if the stream is of
// another make, damaged, or of another length.
func (f *inflater) inflate(out, stream []byte) bool {
	const shortest = (symbols + 2) / 2 // the code lengths alone
	if len(stream) < shortest+4 {
		return false
	}
	f.padded = resized(f.padded, len(stream)+slack)
	copy(f.padded, stream)
	r := bitReader{data: f.padded}
	l, ok := readLengths(&r)
	if !ok || !f.build(&l) {
		return false
	}
	table := (*[1 << maxBits]entry)(f.tables[1<<maxBits:])
	size, end := len(out), uint(len(stream)-4)*8
	out = out[:size+slack]
	for n := 0; ; {
		if n, r.at = copyLiterals(out, n, r.data, r.at, table); n > size || r.at >= end {
			return false
		}
		symbol := int(table[r.peek()%(1<<maxBits)] >> 16)
		r.at += uint(l[symbol])
		if symbol == endOfBlock {
			return n == size && (r.at+7)&^7 == end && pixel.Adler32(out[:n]) == binary.BigEndian.Uint32(stream[end/8:])
		}
		extraBits := (symbol - 261) / 4
		if extraBits < 1 || extraBits > 5 {
			return false
		}
		length := 3 + (4+(symbol-261)%4)<<extraBits + int(r.take(extraBits))
		if distance := 1 + r.take(1); distance != 1 || n == 0 || n+length > size {
			return false
		}
		run := uint64(out[n-1]) * 0x0101010101010101
		for i := n; i < n+length; i += 8 {
			binary.LittleEndian.PutUint64(out[i:], run)
		}
		n += length
	}
}

// copyLiterals decodes until it meets another symbol or runs into the slack of either buffer.
func copyLiterals(out []byte, n int, in []byte, at uint, table *[1 << maxBits]entry) (int, uint) {
	for n <= len(out)-slack && int(at/8) <= len(in)-slack {
		window := binary.LittleEndian.Uint64(in[at/8:]) >> (at % 8)
		to := (*[slack]byte)(out[n:])
		var total, e entry
		// Four lookups use 48 bits at most. An entry without literals stalls them harmlessly.
		step := func() {
			e = table[window%(1<<maxBits)]
			binary.LittleEndian.PutUint64(to[total>>8&31:], uint64(e>>16))
			window >>= e & 63
			total += e
		}
		step()
		step()
		step()
		step()
		n, at = n+int(uint8(total>>8)), at+uint(uint8(total))
		if uint8(e) == 0 {
			break
		}
	}
	return n, at
}

func readLengths(r *bitReader) (l lengths, ok bool) {
	for _, field := range opening {
		if r.take(field.bits) != field.value {
			return l, false
		}
	}
	for symbol := range l {
		if l[symbol] = nibble(uint8(r.take(4))); l[symbol] > maxBits {
			return l, false
		}
	}
	return l, r.take(8) == oneBitDistances
}

// build fills the tables: n bits give one literal, followed by whatever the bits left over give.
func (f *inflater) build(l *lengths) bool {
	codes, complete := l.codes()
	if !complete {
		return false
	}
	clear(f.tables[:1<<maxBits])
	for n := 1; n <= maxBits; n++ {
		table := f.tables[1<<n:][:1<<n]
		for literal, length := range l[:256] {
			spare := n - int(length)
			if length == 0 || spare < 0 {
				continue
			}
			first := entry(literal)<<16 | 1<<8 | entry(length)
			for bits, rest := range f.tables[1<<spare:][:1<<spare] {
				for fewer := spare - 1; uint8(rest>>8) == entryLiterals; fewer-- {
					rest = f.tables[1<<fewer|bits&(1<<fewer-1)]
				}
				table[int(codes[literal])|bits<<length] = first + rest&0xffff + rest>>16<<24
			}
		}
	}
	for symbol := endOfBlock; symbol < symbols; symbol++ {
		for bits := int(codes[symbol]); l[symbol] > 0 && bits < 1<<maxBits; bits += 1 << l[symbol] {
			f.tables[1<<maxBits|bits] = entry(symbol) << 16
		}
	}
	return true
}
