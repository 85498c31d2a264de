// Package search finds images that are like another. [Embed] indexes a dataset with a trained model,
// [Query] returns the nearest rows, and [Map] draws them as a page.
package search

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/internal/option"
	"foxing/internal/sheet"
	"foxing/internal/vips"
	"foxing/page"
	"foxing/pipeline"
	"foxing/trainer/apply"
	"foxing/trainer/internal/column"
	"foxing/trainer/internal/embeddings"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/report"
)

// QueryOptions describe one query. The checkpoint and the dataset default to the index's own.
type QueryOptions struct {
	apply.Options
	Index, Data string
	Like        string // an image; if empty, the query is the stored row LikeIndex
	LikeIndex   int64
	Top         int
	Separate    bool   // keep overlapping crops as hits of their own
	Sheet       string // a PNG file to draw the hits in
}

// Hit is a place whose image is like the query, together with the worse matches that overlap it.
type Hit struct {
	Index   int64    `json:"index"`
	Score   float32  `json:"score"` // cosine similarity
	Source  string   `json:"source,omitempty"`
	Page    int32    `json:"page,omitempty"`
	Regions []Region `json:"regions,omitempty"` // on the source page, of all its crops
	Merged  []int64  `json:"merged,omitempty"`  // the indices of the other crops
}

// Region is a box on a source page. X1 and Y1 are exclusive.
type Region struct {
	X0 int32 `json:"x0"`
	Y0 int32 `json:"y0"`
	X1 int32 `json:"x1"`
	Y1 int32 `json:"y1"`
}

func publish(found []embeddings.Hit) []Hit {
	hits := make([]Hit, len(found))
	for i, hit := range found {
		hits[i] = Hit{Index: hit.Index, Score: hit.Score, Source: hit.Source, Page: hit.Page, Merged: hit.Merged}
		for _, region := range hit.Regions {
			hits[i].Regions = append(hits[i].Regions, Region(region))
		}
	}
	return hits
}

// queryStride is the step between the windows over a tall query: that of the paper's crops.
const queryStride = 128

// Query returns the indexed images that are most like the query, best first.
func Query(ctx context.Context, options QueryOptions) ([]Hit, error) {
	if options.Top < 1 {
		return nil, option.Errorf("{Top|--top} is %d; it must be at least 1", options.Top)
	}
	guard := &files.Guard{Inputs: []string{options.Like}}
	if options.Sheet != "" {
		if err := guard.Check(options.Sheet); err != nil {
			return nil, err
		}
	}
	index, err := embeddings.Open(options.Index)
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
		return publish(hits), err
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
	return publish(hits), report.SaveSheet(guard, options.Sheet, tiles, 0)
}

// embedQuery returns the mean embedding of the windows over an image, and the first of them.
func (o QueryOptions) embedQuery(ctx context.Context, index *embeddings.Index) ([]float32, page.Image, error) {
	scan, err := vips.Read(o.Like, vips.Options{})
	if err != nil {
		return nil, page.Image{}, err
	}
	var samples []feed.Sample
	for _, part := range column.Find(scan, index.ImageSide) {
		fitted, err := column.Fit(o.Like, scan, part, index.ImageSide)
		if err != nil {
			return nil, page.Image{}, err
		}
		for top := 0; top == 0 || top-queryStride+fitted.Width < fitted.Height; top += queryStride {
			im, _ := fitted.Square(top)
			samples = append(samples, feed.Sample{Image: im, Origin: o.Like})
		}
	}
	m, err := firstFit(o.Checkpoint, index.CheckpointPlaces(), func(name string) (*inference.Model, error) { return o.indexedModel(ctx, index, name) })
	if err != nil {
		return nil, page.Image{}, err
	}
	defer m.Close()
	mean := make([]float32, index.Width)
	err = m.Each(ctx, pipeline.Each(samples), func(_ feed.Sample, results [][]float32) error {
		for i, value := range results[objective.TaskOutput] {
			mean[i] += value / float32(len(samples))
		}
		return nil
	})
	return mean, samples[0].Image, err
}

// indexedModel loads a checkpoint, if it is the one that made the index.
func (o QueryOptions) indexedModel(ctx context.Context, index *embeddings.Index, name string) (*inference.Model, error) {
	o.Checkpoint = name
	m, err := inference.LoadForScans(ctx, inference.Options(o.Options), model.Embeddings)
	if err != nil {
		return nil, option.Errorf("a query needs the model that made %s ({Checkpoint|--checkpoint} says where it is now): %w", o.Index, err)
	}
	if m.Fingerprint != index.Model {
		m.Close()
		return nil, option.Errorf("%s was made by another model than %s holds now, and the embeddings of two models "+
			"cannot be compared; give that model with {Checkpoint|--checkpoint}, or run `trainer embed` again", o.Index, name)
	}
	return m, nil
}

// indexedRows opens the dataset that an index was made from, which holds the images.
func indexedRows(index *embeddings.Index, moved string) (*feed.Rows, error) {
	return firstFit(moved, index.DatasetPlaces(), func(path string) (*feed.Rows, error) {
		dataset, err := store.Open(path)
		if err != nil {
			return nil, option.Errorf("the pictures come from the indexed dataset ({Data|--data} says where it is now): %w", err)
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
		if err == nil || files.Outage(err) != nil {
			return opened, err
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
