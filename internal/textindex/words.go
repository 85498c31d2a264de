package textindex

import (
	"encoding/binary"

	"foxing/internal/transcript"
	"foxing/page"
)

// A word is stored as seven varints, each the difference from the same number of the word before.
type wordNumbers [7]int64

func encodeWords(words []transcript.Word) []byte {
	data, before := []byte{}, wordNumbers{}
	for _, w := range words {
		numbers := wordNumbers{int64(w.Start), int64(w.End), int64(w.Line), int64(w.Box.X0), int64(w.Box.Y0), int64(w.Box.X1), int64(w.Box.Y1)}
		for i, n := range numbers {
			data = binary.AppendVarint(data, n-before[i])
		}
		before = numbers
	}
	return data
}

// decodeWords returns words that lie in order within a text of the given length.
func decodeWords(data []byte, length int) (words []transcript.Word, _ error) {
	var n wordNumbers
	for len(data) > 0 {
		end := n[1]
		for i := range n {
			difference, size := binary.Varint(data)
			if size <= 0 {
				return nil, errDamaged
			}
			n[i], data = n[i]+difference, data[size:]
		}
		if n[0] < end || n[1] < n[0] || n[1] > int64(length) {
			return nil, errDamaged
		}
		box := page.Box{X0: int32(n[3]), Y0: int32(n[4]), X1: int32(n[5]), Y1: int32(n[6])}
		words = append(words, transcript.Word{Start: int(n[0]), End: int(n[1]), Line: int(n[2]), Box: box})
	}
	return words, nil
}
