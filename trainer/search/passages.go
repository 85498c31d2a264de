package search

import (
	"context"
	"fmt"
	"path/filepath"

	"foxing/internal/hitpage"
	"foxing/internal/option"
	"foxing/internal/textindex"
	"foxing/pipeline"
	"foxing/trainer/internal/embeddings"
)

// pickPassages shows each passage by the picture of its beginning.
func pickPassages(ctx context.Context, options MapOptions) (s selection, _ error) {
	if options.Data != "" {
		return s, option.Errorf("%s is an index of scans, which has no dataset for {Data|--data} to name", options.Index)
	}
	index, err := textindex.Open(ctx, options.Index)
	if err != nil {
		return s, err
	}
	defer index.Close()
	hits, vectors, err := index.Sample(ctx, options.Count, options.Seed)
	if err != nil {
		return s, err
	}
	pictures := hitpage.NewPictures()
	draw := func(_ context.Context, hit textindex.Hit) (embeddings.Mark, error) {
		im, err := pictures.Opening(hit)
		if err != nil {
			return embeddings.Mark{}, err
		}
		mark, err := embeddings.NewMark(im, hit.Text())
		mark.Caption = hit.Page.Caption()
		return mark, err
	}
	worker := func() (func(context.Context, textindex.Hit) (embeddings.Mark, error), error) { return draw, nil }
	err = pipeline.Map(ctx, 0, pipeline.Each(hits), worker, func(mark embeddings.Mark) error {
		s.marks = append(s.marks, mark)
		return nil
	})
	if err != nil {
		return s, err
	}
	size, err := index.Size(ctx)
	s.title, s.vectors = fmt.Sprintf("%d of %d passages in %s", len(hits), size.Passages, filepath.Base(options.Index)), vectors
	return s, err
}
