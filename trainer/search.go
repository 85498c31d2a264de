package trainer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/internal/sheet"
	"foxing/internal/vips"
	"foxing/page"
	"foxing/pipeline"
	"foxing/trainer/feed"
	"foxing/trainer/model"
	"foxing/trainer/objective"
	"foxing/trainer/search"
)

// SearchOptions describe one query. The checkpoint and the dataset default to the index's own.
type SearchOptions struct {
	UseOptions
	Index, Data string
	Like        string // an image; if empty, the query is the stored row LikeIndex
	LikeIndex   int64
	Top         int
	Separate    bool   // keep overlapping crops as hits of their own
	Sheet       string // a PNG file to draw the hits in
}

// queryStride is the step between the windows over a tall query: that of the paper's crops.
const queryStride = 128

// Search returns the indexed images that are most like the query, best first.
func Search(ctx context.Context, options SearchOptions) ([]search.Hit, error) {
	guard := &files.Guard{Inputs: []string{options.Like}}
	if options.Sheet != "" {
		if err := guard.Check(options.Sheet); err != nil {
			return nil, err
		}
	}
	index, err := search.Open(options.Index)
	if err != nil {
		return nil, err
	}
	var query []float32
	var tiles []sheet.Tile
	if options.Like == "" {
		query, err = index.Find(options.LikeIndex)
	} else {
		var shown page.Image
		query, shown, err = options.embedQuery(ctx, index)
		tiles = append(tiles, sheet.Tile{Image: shown.Std(), Caption: "query: " + filepath.Base(options.Like)})
	}
	if err != nil {
		return nil, err
	}
	hits, err := index.Nearest(ctx, query, options.Top, !options.Separate)
	if err != nil || options.Sheet == "" {
		return hits, err
	}
	rows, err := indexedRows(index, options.Data)
	if err != nil {
		return nil, err
	}
	for _, hit := range hits {
		sample, err := rows.At(hit.Row)
		if err == nil {
			err = sample.Decode()
		}
		if err != nil {
			return nil, err
		}
		caption := fmt.Sprintf("%.4f %s", hit.Score, placeName(hit.Index, filepath.Base(hit.Source), hit.Page))
		tiles = append(tiles, sheet.Tile{Image: sample.Image.Std(), Caption: caption})
	}
	return hits, saveSheet(guard, options.Sheet, tiles, 0)
}

// embedQuery returns the mean embedding of the windows over an image, and the first of them.
func (o SearchOptions) embedQuery(ctx context.Context, index *search.Index) ([]float32, page.Image, error) {
	scan, err := vips.Read(o.Like, vips.Options{})
	if err != nil {
		return nil, page.Image{}, err
	}
	var samples []feed.Sample
	for _, part := range findColumns(scan, index.ImageSide) {
		fitted, err := newColumn(o.Like, scan, part, index.ImageSide)
		if err != nil {
			return nil, page.Image{}, err
		}
		for top := 0; top == 0 || top-queryStride+fitted.Width < fitted.Height; top += queryStride {
			im, _ := fitted.square(top)
			samples = append(samples, feed.Sample{Image: im, Origin: o.Like})
		}
	}
	m, err := firstFit(o.Checkpoint, index.CheckpointPlaces(), func(name string) (*loaded, error) { return o.indexedModel(ctx, index, name) })
	if err != nil {
		return nil, page.Image{}, err
	}
	defer m.device.Close()
	mean := make([]float32, index.Width)
	err = m.each(ctx, pipeline.Each(samples), func(_ feed.Sample, results [][]float32) error {
		for i, value := range results[objective.ReadingOutput] {
			mean[i] += value / float32(len(samples))
		}
		return nil
	})
	return mean, samples[0].Image, err
}

// indexedModel loads a checkpoint, if it is the one that made the index.
func (o SearchOptions) indexedModel(ctx context.Context, index *search.Index, name string) (*loaded, error) {
	o.Checkpoint = name
	m, err := o.load(ctx, model.Head{Kind: model.Embeddings}, "", pages)
	if err != nil {
		return nil, fmt.Errorf("a query needs the model that made %s (--checkpoint says where it is now): %w", o.Index, err)
	}
	if m.fingerprint != index.Model {
		m.device.Close()
		return nil, fmt.Errorf("%s was made by another model than %s holds now, and the embeddings of two models "+
			"cannot be compared; give that model with --checkpoint, or run `trainer embed` again", o.Index, name)
	}
	return m, nil
}

// indexedRows opens the dataset that an index was made from, which holds the images.
func indexedRows(index *search.Index, moved string) (*feed.Rows, error) {
	return firstFit(moved, index.DatasetPlaces(), func(path string) (*feed.Rows, error) {
		dataset, err := store.Open(path)
		if err != nil {
			return nil, fmt.Errorf("the pictures come from the indexed dataset (--data says where it is now): %w", err)
		}
		if feed.Identify(dataset) != index.Contents {
			return nil, fmt.Errorf("%s is not the dataset that the index was made from", path)
		}
		return feed.NewRows(dataset), nil
	})
}

// firstFit opens the place that the user gave, or else the first of the others that can be opened.
func firstFit[T any](given string, others []string, open func(string) (*T, error)) (_ *T, first error) {
	if given != "" {
		return open(given)
	}
	for _, place := range others {
		opened, err := open(place)
		if err == nil {
			return opened, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

func placeName(index int64, source string, pageNumber int32) string {
	if pageNumber == 0 {
		return fmt.Sprint("row ", index)
	}
	return fmt.Sprintf("row %d: %s, page %d", index, source, pageNumber)
}
