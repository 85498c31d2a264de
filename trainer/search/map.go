package search

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"foxing/internal/chance"
	"foxing/internal/files"
	"foxing/internal/textindex"
	"foxing/pipeline"
	"foxing/trainer/internal/embeddings"
	"foxing/trainer/internal/feed"
)

// maxMapped bounds the images of a map, which make a page of some 75 MB.
const maxMapped = 5000

// MapOptions describe a map.
type MapOptions struct {
	Index, Data string
	Count       int // images, picked at random
	Seed        uint64
	Out         string
}

// Map draws a sample of an index by t-SNE, as one HTML page. The index is [Embed]'s, or that of `scans index`.
func Map(ctx context.Context, options MapOptions) error {
	if options.Count < 1 || options.Count > maxMapped {
		return fmt.Errorf("a map shows from 1 to %d images, not %d", maxMapped, options.Count)
	}
	var guard files.Guard
	if err := guard.Check(options.Out); err != nil {
		return err
	}
	pick := pickImages
	if _, err := embeddings.Open(options.Index); err != nil && textindex.Exists(options.Index) {
		pick = pickPassages
	}
	s, err := pick(ctx, options)
	if err != nil {
		return err
	}
	points, err := embeddings.TSNE(ctx, s.vectors, options.Seed)
	if err != nil {
		return err
	}
	return guard.Replace(options.Out, func(w io.Writer) error { return embeddings.WriteMap(w, s.title, s.marks, points) })
}

// selection is what a map shows.
type selection struct {
	title   string
	marks   []embeddings.Mark
	vectors [][]float32
}

func pickImages(ctx context.Context, options MapOptions) (s selection, _ error) {
	index, err := embeddings.Open(options.Index)
	if err != nil {
		return s, err
	}
	rows, err := indexedRows(index, options.Data)
	if err != nil {
		return s, err
	}
	var picked []int64
	for _, row := range chance.Stream(options.Seed, 0, "mapped rows").Perm(int(index.Rows))[:min(index.Rows, int64(options.Count))] {
		picked = append(picked, int64(row))
	}
	slices.Sort(picked)
	entries, err := index.Entries(picked)
	if err != nil {
		return s, err
	}
	s.marks, err = marksOf(ctx, rows, picked)
	if err != nil {
		return s, err
	}
	for i, entry := range entries {
		s.vectors, s.marks[i].Caption = append(s.vectors, entry.Embedding), placeName(entry.Index, entry.Source, entry.Page)
	}
	s.title = fmt.Sprintf("%d of %d images in %s", len(s.marks), index.Rows, filepath.Base(index.Dataset))
	return s, nil
}

// marksOf returns the thumbnail and text of each picked row.
func marksOf(ctx context.Context, rows *feed.Rows, picked []int64) (marks []embeddings.Mark, err error) {
	samples := func(yield func(feed.Sample, error) bool) {
		for _, row := range picked {
			if sample, err := rows.At(row); !yield(sample, err) || err != nil {
				return
			}
		}
	}
	draw := func(_ context.Context, sample feed.Sample) (embeddings.Mark, error) {
		if err := sample.Decode(); err != nil {
			return embeddings.Mark{}, err
		}
		text, _ := sample.Note.(string)
		return embeddings.NewMark(sample.Image, text)
	}
	worker := func() (func(context.Context, feed.Sample) (embeddings.Mark, error), error) { return draw, nil }
	err = pipeline.Map(ctx, 0, samples, worker, func(mark embeddings.Mark) error {
		marks = append(marks, mark)
		return nil
	})
	return marks, err
}
