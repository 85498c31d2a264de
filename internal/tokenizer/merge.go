package tokenizer

import (
	"encoding/binary"
	"unicode/utf8"
)

// model is a byte-pair encoding, unless it has another way to cut words.
type model struct {
	cut func(ids []int32, word string) []int32
	// ids are those of whole tokens: in a byte-level model by their bytes, else as the file spells them.
	ids       map[string]int32
	merges    map[uint64]merge // by pair
	byteIDs   [256]int32       // None where a byte has no token
	byteLevel bool
	unknown   int32
	// A run of unknown characters is one token.
	fuseUnknown bool
	// A word that is a token is taken whole, whatever the merges would make of it.
	wholeWords bool
}

type merge struct{ rank, id int32 }

func pair(left, right int32) uint64 { return uint64(left)<<32 | uint64(uint32(right)) }

// encoder holds what one goroutine needs.
type encoder struct {
	*model
	cache   [][2]cachedWord // the newer first
	symbols []symbol
	queue   queue
}

// A cache of 2 MB holds 65,536 words, which make up nearly all of a text in one language.
const cacheBits = 15

// cachedWord fills half a line of the processor's cache.
type cachedWord struct {
	key [2]uint64 // up to 15 bytes, and their number
	ids [4]int32  // padded with None
}

func newEncoder(m *model) *encoder {
	return &encoder{model: m, cache: make([][2]cachedWord, 1<<cacheBits)}
}

// appendSplit appends the ids of the words that the stages make of a text.
func (e *encoder) appendSplit(ids []int32, stages []stage, text string, first bool) []int32 {
	if len(stages) == 0 {
		return e.appendWord(ids, text)
	}
	s := stages[0]
	if s.rewrite != nil {
		text = s.rewrite(text, first)
	}
	for ; text != ""; first = false {
		size := len(text)
		if s.cut != nil {
			size = s.cut(text)
		}
		switch {
		case s.dropsBlanks && skip(text[:size], 0, blank) == size:
		case len(stages) == 1:
			ids = e.appendWord(ids, text[:size])
		default:
			ids = e.appendSplit(ids, stages[1:], text[:size], first)
		}
		text = text[size:]
	}
	return ids
}

func (e *encoder) appendWord(ids []int32, word string) []int32 {
	var padded [16]byte
	if len(word) >= len(padded) {
		return e.appendMerged(ids, word)
	}
	copy(padded[:], word)
	key := [2]uint64{binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:]) | uint64(len(word))<<56}
	const golden = 0x9E3779B97F4A7C15 // Fibonacci hashing
	slots := &e.cache[(key[0]^key[1]*golden)*golden>>(64-cacheBits)]
	for i := range slots {
		if slot := &slots[i]; slot.key[0] == key[0] && slot.key[1] == key[1] {
			for _, id := range &slot.ids {
				if id == None {
					break
				}
				ids = append(ids, id)
			}
			return ids
		}
	}
	start := len(ids)
	if ids = e.appendMerged(ids, word); len(ids)-start <= len(slots[0].ids) {
		slots[0], slots[1] = cachedWord{key, [...]int32{None, None, None, None}}, slots[0]
		copy(slots[0].ids[:], ids[start:])
	}
	return ids
}

// symbol is a token of the word in hand, in a linked list.
type symbol struct{ id, before, after int32 }

// appendMerged merges pairs by rank, and from the left among equals. A queue keeps this quick even
// where the word is a whole paragraph.
func (e *encoder) appendMerged(ids []int32, word string) []int32 {
	if e.cut != nil {
		return e.cut(ids, word)
	}
	if e.wholeWords {
		if id, ok := e.ids[word]; ok {
			return append(ids, id)
		}
	}
	e.spell(word)
	symbols := e.symbols
	for at := range len(symbols) - 1 {
		e.offer(int32(at))
	}
	for len(e.queue) > 0 {
		rank, at := e.queue.pop()
		left := &symbols[at]
		if left.id == None || int(left.after) == len(symbols) {
			continue
		}
		right := &symbols[left.after]
		m, ok := e.merges[pair(left.id, right.id)]
		if !ok || m.rank != rank { // a neighbour has merged since
			continue
		}
		left.id, left.after, right.id = m.id, right.after, None
		if left.before >= 0 {
			e.offer(left.before)
		}
		if int(left.after) < len(symbols) {
			symbols[left.after].before = at
			e.offer(at)
		}
	}
	for _, s := range symbols {
		if s.id != None {
			ids = append(ids, s.id)
		}
	}
	return ids
}

func (e *encoder) offer(at int32) {
	left := e.symbols[at]
	if m, ok := e.merges[pair(left.id, e.symbols[left.after].id)]; ok {
		e.queue.push(m.rank, at)
	}
}

// spell makes a symbol of each byte or character. What has no token is unknown, or else dropped.
func (e *encoder) spell(word string) {
	e.symbols = e.symbols[:0]
	afterUnknown := false
	for size := 1; word != ""; word = word[size:] {
		if !e.byteLevel {
			_, size = utf8.DecodeRuneInString(word)
		}
		known := e.spellCharacter(word[:size])
		if !known && e.unknown != None && (!afterUnknown || !e.fuseUnknown) {
			e.add(e.unknown)
		}
		afterUnknown = !known
	}
}

func (e *encoder) spellCharacter(char string) bool {
	if !e.byteLevel {
		if id, ok := e.ids[char]; ok {
			e.add(id)
			return true
		}
	}
	for i := range len(char) {
		if e.byteIDs[char[i]] == None {
			e.symbols = e.symbols[:len(e.symbols)-i]
			return false
		}
		e.add(e.byteIDs[char[i]])
	}
	return true
}

func (e *encoder) add(id int32) {
	at := int32(len(e.symbols))
	e.symbols = append(e.symbols, symbol{id, at - 1, at + 1})
}

// queue is a binary heap of ranks and places. container/heap would allocate for each of them.
type queue []uint64

func (q *queue) push(rank, at int32) {
	h := append(*q, pair(rank, at))
	for i := len(h) - 1; i > 0 && h[i] < h[(i-1)/2]; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
	*q = h
}

func (q *queue) pop() (rank, at int32) {
	h, last := *q, len(*q)-1
	least := h[0]
	h[0], h = h[last], h[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && h[child+1] < h[child] {
			child++
		}
		if h[i] <= h[child] {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	*q = h
	return int32(least >> 32), int32(least)
}
