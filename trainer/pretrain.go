package trainer

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"

	"foxing/internal/sheet"
	"foxing/pipeline"
	"foxing/trainer/device"
	"foxing/trainer/feed"
	"foxing/trainer/metric"
	"foxing/trainer/model"
	"foxing/trainer/objective"
	"foxing/trainer/report"
)

// shownPages is how many validation pages the run folder's picture shows.
const shownPages = 4

// Pretrain teaches a network to fill in masked patches. If the run folder holds a checkpoint, it
// goes on from there. When ctx ends, it saves before it returns.
func Pretrain(ctx context.Context, options RunOptions) error {
	return train(ctx, options, false, func(from origin, _ *feed.Feed, _ *device.Device) (course, error) {
		plan := from.preset.Pretrain
		if from.initHead.Kind != "" {
			plan.Warmup = 0 // the paper's second stage
		}
		plan, err := options.adjust(plan)
		if err != nil {
			return course{}, err
		}
		config := from.network.Config
		config.Dropout = plan.Dropout
		masked := objective.NewMasked(config, options.Seed)
		validate := func(ctx context.Context, r *runner, samples []feed.Sample) (metric.Scores, error) {
			scores, tiles, err := scoreMasked(ctx, r, masked, pipeline.Each(samples), shownPages)
			if err != nil {
				return nil, err
			}
			return scores, sheet.Save(filepath.Join(options.Out, "reconstructions.png"), tiles, report.CompletionTiles)
		}
		return course{head: model.Head{Kind: model.Pixels}, plan: plan, objective: masked, validate: validate}, nil
	})
}

// scoreMasked returns the mean losses over the samples, and pictures of the first few.
func scoreMasked(
	ctx context.Context, r *runner, masked *objective.Masked, samples iter.Seq2[feed.Sample, error], shown int,
) (metric.Scores, []sheet.Tile, error) {
	var loss, flatLoss, rows float64
	var tiles []sheet.Tile
	err := r.each(ctx, samples, func(sample feed.Sample, results [][]float32) error {
		own := float64(results[objective.MaskedLoss][0])
		loss, flatLoss, rows = loss+own, flatLoss+float64(results[objective.MaskedFlatLoss][0]), rows+1
		if rows <= float64(shown) {
			completed := masked.Complete(sample, results[objective.MaskedPrediction])
			tiles = append(tiles, report.Completion(sample.Image, completed, masked.Mask(sample), fmt.Sprintf("loss %.3f", own))...)
		}
		return nil
	})
	return metric.Scores{"loss": loss / rows, "patch_mean_loss": flatLoss / rows, "rows": rows}, tiles, err
}
