package textindex

import (
	"context"
	"errors"
	"slices"

	"foxing/internal/chance"
)

// Sample returns passages picked at random, in the order of the index, with their vectors.
func (x *Index) Sample(ctx context.Context, count int, seed uint64) (hits []Hit, vectors [][]float32, _ error) {
	err := x.db.transact(ctx, func(t *transaction) {
		var ids []int64
		var id int64
		for range t.query("SELECT passage FROM meanings", nil, &id) {
			ids = append(ids, id)
		}
		if ids == nil {
			t.ok(errors.New("no passage has a vector; run `scans index` to its end, with a model"))
		}
		chance.Stream(seed, 0, "mapped passages").Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		maker := x.newHitMaker(t)
		for _, id := range slices.Sorted(slices.Values(ids[:min(count, len(ids))])) {
			var stored []byte
			t.query("SELECT vector FROM meanings WHERE passage = ?", with(id), &stored).first()
			vector := make([]float32, len(stored))
			for i, b := range stored {
				vector[i] = float32(int8(b))
			}
			if len(vectors) > 0 && len(vector) != len(vectors[0]) {
				t.ok(errDamaged)
			}
			hits, vectors = append(hits, maker.hit(id, nil, 0)), append(vectors, vector)
		}
	})
	return hits, vectors, err
}
