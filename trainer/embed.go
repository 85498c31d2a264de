package trainer

import (
	"context"
	"fmt"

	"foxing/pipeline"
	"foxing/trainer/feed"
	"foxing/trainer/model"
	"foxing/trainer/objective"
	"foxing/trainer/search"
)

// EmbedOptions say what to index.
type EmbedOptions struct {
	UseOptions
	Data string // all its splits are embedded
	Out  string
}

// cropColumns say where on a scan a crop came from.
type cropColumns struct {
	Source       string
	Page, Offset int32
	Regions      []search.Region
}

// Embed stores the mean of each image's patch states. Run again, it goes on where it stopped.
func Embed(ctx context.Context, options EmbedOptions) error {
	dataset, err := openWhole(options.Data)
	if err != nil {
		return err
	}
	m, err := options.load(ctx, model.Head{Kind: model.Embeddings}, options.Data, dataset.Manifest)
	if err != nil {
		return err
	}
	defer m.device.Close()
	description := search.Description{
		Checkpoint: options.Checkpoint, Model: m.fingerprint, Dataset: options.Data,
		Contents: feed.Identify(dataset), Width: m.Config.Width, ImageSide: m.Config.ImageSide,
	}
	for _, split := range dataset.Splits() {
		description.Rows += dataset.Rows(split)
	}
	index, err := search.Create(options.Out, description)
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
	var entries []search.Entry
	err = m.each(ctx, samples, func(sample feed.Sample, results [][]float32) error {
		crop, _ := sample.Note.(cropColumns)
		place := search.Place{Index: sample.Index, Source: crop.Source, Page: crop.Page, Offset: crop.Offset, Regions: crop.Regions}
		entries = append(entries, search.Entry{Place: place, Embedding: results[objective.ReadingOutput]})
		progress.Add(1)
		if len(entries) < search.FileRows && done+int64(len(entries)) < description.Rows {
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
