package trainer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"foxing/internal/chance"
	"foxing/internal/files"
	"foxing/trainer/search"
)

// maxMapped bounds the images of a map, which make a page of some 65 MB.
const maxMapped = 5000

// MapOptions describe a map.
type MapOptions struct {
	Index, Data string
	Count       int // images, picked at random
	Seed        uint64
	Out         string
}

// Map draws a sample of an index by t-SNE, as one HTML page.
func Map(ctx context.Context, options MapOptions) error {
	if options.Count < 1 || options.Count > maxMapped {
		return fmt.Errorf("a map shows from 1 to %d images, not %d", maxMapped, options.Count)
	}
	index, err := search.Open(options.Index)
	if err != nil {
		return err
	}
	rows, err := indexedRows(index, options.Data)
	if err != nil {
		return err
	}
	var picked []int64
	for _, row := range chance.Stream(options.Seed, 0, "mapped rows").Perm(int(index.Rows))[:min(index.Rows, int64(options.Count))] {
		picked = append(picked, int64(row))
	}
	slices.Sort(picked)
	entries, err := index.Entries(picked)
	if err != nil {
		return err
	}
	var vectors [][]float32
	var marks []search.Mark
	for i, entry := range entries {
		sample, err := rows.At(picked[i])
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		text, _ := sample.Note.(string)
		mark, err := search.NewMark(sample.Image, placeName(entry.Index, entry.Source, entry.Page), text)
		if err != nil {
			return err
		}
		vectors, marks = append(vectors, entry.Embedding), append(marks, mark)
	}
	points, err := search.TSNE(ctx, vectors, options.Seed)
	if err != nil {
		return err
	}
	title := fmt.Sprintf("%d of %d images in %s", len(marks), index.Rows, filepath.Base(index.Dataset))
	return files.Replace(options.Out, func(w io.Writer) error { return search.WriteMap(w, title, marks, points) })
}
