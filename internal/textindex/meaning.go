package textindex

import (
	"database/sql"
	"math"
	"slices"
)

// A passage's vector is stored twice. The table meanings has it in signed bytes. The table signs has
// one bit for each number, in blocks that are quick to read through; all are 0 for a missing passage.
const blockPassages = 1024

func quantise(vector []float32) []byte {
	largest := float32(math.SmallestNonzeroFloat32)
	for _, value := range vector {
		largest = max(largest, value, -value)
	}
	data := make([]byte, len(vector))
	for i, value := range vector {
		data[i] = byte(int8(math.Round(float64(value / largest * math.MaxInt8))))
	}
	return data
}

// cosine compares a vector of unit length with a stored one of the same width.
func cosine(query []float32, stored []byte) float64 {
	var dot, squares float32
	for i, b := range stored[:len(query)] {
		value := float32(int8(b))
		dot, squares = dot+value*query[i], squares+value*value
	}
	return float64(dot) / math.Sqrt(float64(max(squares, 1)))
}

func signBytes(width int) int { return (width + 7) / 8 }

func (t *transaction) addMeanings(ids []int64, vectors [][]float32) {
	for i, id := range ids {
		t.exec("INSERT INTO meanings VALUES (?, ?)", id, quantise(vectors[i]))
	}
	t.editSigns(ids, signBytes(len(vectors[0])), func(i int, bits []byte) {
		for j, value := range vectors[i] {
			if value > 0 {
				bits[j/8] |= 1 << (j % 8)
			}
		}
	})
}

func (t *transaction) dropMeanings(ids []int64) {
	t.exec("DELETE FROM meanings WHERE passage IN (SELECT value FROM json_each(?))", list(ids))
	t.editSigns(ids, 0, func(_ int, bits []byte) { clear(bits) })
}

// editSigns changes the bits of passages whose ids rise. A new block gets size bytes for each.
func (t *transaction) editSigns(ids []int64, size int, edit func(i int, bits []byte)) {
	for i := 0; i < len(ids); {
		block, bits := ids[i]/blockPassages, make([]byte, size*blockPassages)
		t.query("SELECT bits FROM signs WHERE block = ?", with(block), &bits).first()
		each := len(bits) / blockPassages
		if size > 0 && each != size {
			t.ok(errDamaged)
			return
		}
		for ; i < len(ids) && ids[i]/blockPassages == block; i++ {
			edit(i, bits[int(ids[i]%blockPassages)*each:][:each])
		}
		if each > 0 {
			t.exec("REPLACE INTO signs VALUES (?, ?)", block, bits)
		}
	}
}

// nearInMeaning returns the passages whose signs agree best with a vector.
func (t *transaction) nearInMeaning(query []float32, count int) []int64 {
	size := signBytes(len(query))
	sums := make([][256]float32, size) // of the query's numbers under the set bits of each byte
	for j, value := range query {
		for b := range 256 {
			sums[j/8][b] += value * float32(b>>(j%8)&1)
		}
	}
	best, missing := newShortlist(count), make([]byte, size)
	var block int64
	var bits sql.RawBytes
	for range t.query("SELECT block, bits FROM signs", nil, &block, &bits) {
		if len(bits) != size*blockPassages {
			t.ok(errDamaged)
			break
		}
		for i := range blockPassages {
			signs, score := []byte(bits[i*size:][:size]), float32(0)
			for j, b := range signs {
				score += sums[j][b]
			}
			if score > best.least && !slices.Equal(signs, missing) {
				best.offer(block*blockPassages+int64(i), score)
			}
		}
	}
	return best.ids()
}

// usualCosine returns the mean and the standard deviation of a vector's cosine with passages from all
// through the index. Models differ greatly in both.
func (t *transaction) usualCosine(query []float32) (mean, deviation float64) {
	const samples = 256
	var first, last int64
	t.query("SELECT coalesce((SELECT min(passage) FROM meanings), 0), coalesce((SELECT max(passage) FROM meanings), 0)", nil, &first, &last).first()
	var count, sum, squares float64
	var vector []byte
	for id, step := first, (last-first)/samples+1; t.query("SELECT passage, vector FROM meanings WHERE passage >= ? LIMIT 1", with(id), &id, &vector).first(); id += step {
		if len(vector) == len(query) {
			c := cosine(query, vector)
			count, sum, squares = count+1, sum+c, squares+c*c
		}
	}
	mean = sum / max(count, 1)
	const leastDeviation = 0.01 // for an index of one passage, or of copies
	return mean, max(math.Sqrt(max(0, squares/max(count, 1)-mean*mean)), leastDeviation)
}
