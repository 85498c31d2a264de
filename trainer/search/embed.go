package search

import (
	"context"
	"fmt"

	"foxing/pipeline"
	"foxing/trainer/apply"
	"foxing/trainer/internal/embeddings"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
)

// EmbedOptions say what to index.
type EmbedOptions struct {
	apply.Options
	Data string // all its splits are embedded
	Out  string
}

// cropColumns say where on a scan a crop came from.
type cropColumns struct {
	Source       string
	Page, Offset int32
	Regions      []embeddings.Region
}

// Embed stores the mean of each image's patch states. Run again, it goes on where it stopped.
func Embed(ctx context.Context, options EmbedOptions) error {
	dataset, data, err := feed.OpenWhole(options.Data)
	if err != nil {
		return err
	}
	m, err := inference.Load(ctx, inference.Options(options.Options), model.Head{Kind: model.Embeddings}, data)
	if err != nil {
		return err
	}
	defer m.Close()
	description := embeddings.Description{
		Checkpoint: options.Checkpoint, Model: m.Fingerprint, Dataset: options.Data,
		Contents: feed.Identify(dataset), Width: m.Config.Width, ImageSide: m.Config.ImageSide,
	}
	for _, split := range dataset.Splits() {
		description.Rows += dataset.Rows(split)
	}
	index, err := embeddings.Create(options.Out, description)
	if err != nil {
		return err
	}
	done := index.Done()
	progress := pipeline.NewProgress(options.Log, "images", description.Rows)
	progress.Resume(done)
	defer progress.Close()
	samples := feed.InOrder[struct{}](dataset, done, dataset.Splits()...)
	if dataset.Manifest != nil { // a foreign column of one of these names may mean anything
		samples = feed.InOrder[cropColumns](dataset, done, dataset.Splits()...)
	}
	var entries []embeddings.Entry
	err = m.Each(ctx, samples, func(sample feed.Sample, results [][]float32) error {
		crop, _ := sample.Note.(cropColumns)
		place := embeddings.Place{Index: sample.Index, Source: crop.Source, Page: crop.Page, Offset: crop.Offset, Regions: crop.Regions}
		entries = append(entries, embeddings.Entry{Place: place, Embedding: results[objective.TaskOutput]})
		progress.Add(1)
		if len(entries) < embeddings.FileRows && done+int64(len(entries)) < description.Rows {
			return nil
		}
		err := index.Write(done, entries)
		done, entries = done+int64(len(entries)), entries[:0]
		return err
	})
	if err == nil {
		progress.Println(fmt.Sprintf("%s holds the embeddings of %d images", options.Out, done))
	}
	return err
}
