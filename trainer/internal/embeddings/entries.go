package embeddings

import (
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// Entries returns some rows of the index, which are given in rising order.
func (x *Index) Entries(rows []int64) ([]Entry, error) {
	var entries []Entry
	for len(entries) < len(rows) {
		number := rows[len(entries)] / FileRows
		err := x.withShard(number, func(s shard) error {
			places, err := parquet.Read[Place](s.handle, s.Size())
			if err != nil {
				return err
			}
			if int64(len(places)) != s.NumRows() {
				return fmt.Errorf("it is damaged: %d of its %d rows have a place", len(places), s.NumRows())
			}
			row := 0
			return s.vectors(func(vector []float32) {
				if len(entries) < len(rows) && rows[len(entries)] == number*FileRows+int64(row) {
					entries = append(entries, Entry{places[row], slices.Clone(vector)})
				}
				row++
			})
		})
		if err != nil {
			return nil, err
		}
	}
	return entries, nil
}

type indexColumn struct {
	Index int64 `parquet:"index"`
}

// Find returns the embedding of the row whose index column has the given value.
func (x *Index) Find(index int64) ([]float32, error) {
	for number := range x.files() {
		var column []indexColumn
		err := x.withShard(number, func(s shard) (err error) {
			column, err = parquet.Read[indexColumn](s.handle, s.Size())
			return err
		})
		if err != nil {
			return nil, err
		}
		if at := slices.Index(column, indexColumn{index}); at >= 0 {
			entry, err := readRow[Entry](x, number*FileRows+int64(at))
			return entry.Embedding, err
		}
	}
	return nil, fmt.Errorf("%s has no row with the index %d", x.folder, index)
}
