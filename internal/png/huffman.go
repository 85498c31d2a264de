package png

import (
	"math/bits"

	"foxing/internal/pixel"
)

// The alphabet of RFC 1951: bytes, the end of a block, and match lengths.
const (
	endOfBlock = 256
	symbols    = 286
)

const maxBits = pixel.MaxCodeBits

// lengths gives each symbol's code length in bits, or 0 if it has no code.
type lengths [symbols]uint8

// fit makes a complete Huffman code for the symbols whose count is not 0; there must be two.
func (l *lengths) fit(counts *[symbols]uint16) {
	var space [2][symbols]uint16
	order := ranked(counts, &space)

	// Leaves and inner nodes both come in rising order of weight, so two queues replace a heap.
	var (
		weight [2*symbols + 1]uint32
		parent [2 * symbols]uint16
	)
	n := len(order)
	for i, symbol := range order {
		weight[i] = uint32(counts[symbol])
	}
	const none = 1 << 30 // heavier than any node
	weight[n] = none
	root := 2*n - 1
	for leaf, inner, next := 0, n+1, n+1; next <= root; next++ {
		weight[next] = none
		var sum uint32
		for range 2 {
			isInner := int((weight[inner] - weight[leaf]) >> 31) // a branch would be unpredictable
			child := leaf + isInner*(inner-leaf)
			leaf, inner = leaf+1-isInner, inner+isInner
			parent[child] = uint16(next)
			sum += weight[child]
		}
		weight[next] = sum
	}

	var depth [2 * symbols]uint8
	for i := root - 1; i > n; i-- {
		depth[i] = depth[parent[i]] + 1
	}
	var perLength [maxBits + 1]int
	excess := -1 << maxBits
	for i := range n {
		length := min(depth[parent[i]]+1, maxBits)
		perLength[length]++
		excess += 1 << (maxBits - length)
	}
	// Shortening the longest codes overfills the code space. As in zlib, each round frees one unit
	// by making one of them the sibling of a shorter code.
	for ; excess > 0; excess-- {
		length := maxBits - 1
		for perLength[length] == 0 {
			length--
		}
		perLength[maxBits]--
		perLength[length]--
		perLength[length+1] += 2
	}

	*l = lengths{}
	for length := maxBits; length > 0; length-- {
		for _, symbol := range order[:perLength[length]] {
			l[symbol] = uint8(length)
		}
		order = order[perLength[length]:]
	}
}

// ranked returns the symbols in use, rarest first. A radix sort is several times as fast here as a
// comparison sort.
func ranked(counts *[symbols]uint16, space *[2][symbols]uint16) []uint16 {
	from, to := space[0][:0], space[1][:]
	for symbol, count := range counts {
		if count > 0 {
			from = append(from, uint16(symbol))
		}
	}
	to = to[:len(from)]
	for shift := 0; shift < 16; shift += 8 {
		var starts [257]uint16
		for _, symbol := range from {
			starts[int(uint8(counts[symbol]>>shift))+1]++
		}
		for digit := range 256 {
			starts[digit+1] += starts[digit]
		}
		for _, symbol := range from {
			digit := uint8(counts[symbol] >> shift)
			to[starts[digit]] = symbol
			starts[digit]++
		}
		from, to = to, from
	}
	return from
}

// codes returns each symbol's canonical code with its first bit lowest, and whether the codes fill
// the code space exactly. No length may exceed maxBits.
func (l *lengths) codes() (codes [symbols]uint16, complete bool) {
	var perLength, next [maxBits + 1]int
	for _, length := range l {
		perLength[length]++
	}
	for length := 2; length <= maxBits; length++ {
		next[length] = (next[length-1] + perLength[length-1]) << 1
	}
	for symbol, length := range l {
		codes[symbol] = bits.Reverse16(uint16(next[length])) >> (16 - length)
		next[length]++
	}
	return codes, next[maxBits] == 1<<maxBits
}
