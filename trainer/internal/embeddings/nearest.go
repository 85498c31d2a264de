package embeddings

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"

	"foxing/pipeline"
)

// Hit is a place whose image is like the query, together with the worse matches that overlap it.
type Hit struct {
	Index   int64
	Score   float32 // cosine similarity
	Source  string
	Page    int32
	Regions []Region // on the source page, of all its crops
	Merged  []int64  // the indices of the other crops
	Row     int64    // in the index and its dataset
	offset  int32
}

// Nearest returns the best hits, best first. With merge, a crop that overlaps a better hit joins it.
func (x *Index) Nearest(ctx context.Context, query []float32, count int, merge bool) ([]Hit, error) {
	scores, err := x.similarities(ctx, query)
	if err != nil {
		return nil, err
	}
	var hits []Hit
	for done, wanted := 0, count; len(hits) < count && done < len(scores); wanted *= 8 {
		rows := best(scores, wanted)
		for _, row := range rows[done:] {
			place, err := readRow[Place](x, row)
			if err != nil {
				return nil, err
			}
			hits = x.add(hits, place, row, scores[row], merge)
			if len(hits) == count {
				break
			}
		}
		done = len(rows)
	}
	return hits, nil
}

func (x *Index) add(hits []Hit, place Place, row int64, score float32, merge bool) []Hit {
	at := slices.IndexFunc(hits, func(hit Hit) bool {
		return merge && place.Source != "" && hit.Source == place.Source && hit.Page == place.Page &&
			int(max(hit.offset-place.Offset, place.Offset-hit.offset)) < x.ImageSide
	})
	if at < 0 {
		return append(hits, Hit{
			Index: place.Index, Score: score, Source: place.Source, Page: place.Page, Regions: place.Regions, Row: row, offset: place.Offset,
		})
	}
	hit := &hits[at]
	hit.Merged = append(hit.Merged, place.Index)
	merged := boxes(slices.Concat(hit.Regions, place.Regions))
	hit.Regions = nil
	for _, box := range merged {
		hit.Regions = append(hit.Regions, Region(box))
	}
	return hits
}

// similarities returns the cosine between the query and every row.
func (x *Index) similarities(ctx context.Context, query []float32) ([]float32, error) {
	if len(query) != x.Width {
		return nil, fmt.Errorf("the query has %d values, and the embeddings in %s have %d", len(query), x.folder, x.Width)
	}
	scores, querySquare := make([]float32, x.Rows), float64(dot(query, query))
	scan := func(_ context.Context, number int64) (struct{}, error) {
		row := number * FileRows
		return struct{}{}, x.withShard(number, func(s shard) error {
			return s.vectors(func(vector []float32) {
				if cosine := float64(dot(vector, query)) / math.Sqrt(float64(dot(vector, vector))*querySquare); !math.IsNaN(cosine) {
					scores[row] = float32(cosine)
				}
				row++
			})
		})
	}
	worker := func() (func(context.Context, int64) (struct{}, error), error) { return scan, nil }
	return scores, pipeline.Map(ctx, 0, pipeline.Numbers(0, x.files()), worker, func(struct{}) error { return nil })
}

func dot(a, b []float32) float32 { return gonum.Implementation{}.Sdot(len(a), a, 1, b, 1) }

// best returns the rows of the highest scores, highest first, and of equal ones the earliest.
func best(scores []float32, count int) []int64 {
	var rows []int64
	floor := float32(math.Inf(-1))
	prune := func() {
		slices.SortStableFunc(rows, func(a, b int64) int { return cmp.Compare(scores[b], scores[a]) })
		if len(rows) >= count {
			rows, floor = rows[:count], scores[rows[count-1]]
		}
	}
	for row, score := range scores {
		if score > floor {
			rows = append(rows, int64(row))
			if len(rows)/2 >= count {
				prune()
			}
		}
	}
	prune()
	return rows
}
