package trainer

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path/filepath"

	"foxing/internal/sheet"
	"foxing/pipeline"
	"foxing/trainer/feed"
	"foxing/trainer/metric"
	"foxing/trainer/model"
	"foxing/trainer/objective"
	"foxing/trainer/report"
)

// shownPages is how many validation pages the run folder's picture shows.
const shownPages = 4

// Pretrain teaches a network its family's objective: masked patches, text, or both. If the run
// folder holds a checkpoint, it goes on from there. When ctx ends, it saves before it returns.
func Pretrain(ctx context.Context, options RunOptions) error {
	return train(ctx, options, func(from *origin, data *feed.Feed, shapes objective.Shapes) (course, error) {
		n, plan := &from.network, from.preset.Pretrain
		if from.began != "" && n.Config.Family != model.LLaMA {
			plan.Warmup = 0 // PHD's second stage
		}
		plan, err := options.adjust(plan)
		if err == nil && n.Config.Tokenised() {
			err = equip(ctx, n, cmp.Or(options.Tokenizer, setting(data.Manifests[0], "tokenizer", from.preset.Tokenizer)))
		}
		for i, manifest := range data.Manifests {
			if err == nil {
				err = checkData(*n, options.Data[i], manifest, n.Config.Tokenised())
			}
		}
		if err != nil {
			return course{}, err
		}
		n.Config.Dropout = plan.Dropout
		validate := func(ctx context.Context, r *runner, samples []feed.Sample) (metric.Scores, error) {
			scores, tiles, err := scorePretraining(ctx, r, pipeline.Each(samples), shownPages)
			if err != nil || len(tiles) == 0 {
				return scores, err
			}
			return scores, sheet.Save(filepath.Join(options.Out, picturesName), tiles, report.CompletionTiles)
		}
		goal := pretrainingObjective(n.Config, options.Seed, shapes)
		return course{head: model.Head{Kind: model.Pretraining}, plan: plan, objective: goal, validate: validate}, nil
	})
}

func pretrainingObjective(c model.Config, seed uint64, shapes objective.Shapes) objective.Objective {
	if c.Family == model.LLaMA {
		return objective.NewLanguage(c, shapes)
	}
	return objective.NewMasked(c, seed, shapes)
}

// scorePretraining returns the mean losses over the samples, and where patches are filled in,
// pictures of the first few.
func scorePretraining(ctx context.Context, r *runner, samples iter.Seq2[feed.Sample, error], shown int) (metric.Scores, []sheet.Tile, error) {
	var totals objective.Totals
	var tiles []sheet.Tile
	masked, _ := r.objective.(*objective.Masked)
	err := r.each(ctx, samples, func(sample feed.Sample, results [][]float32) error {
		totals.Add(sample, results)
		if masked != nil && masked.Paints() && len(tiles) < shown*report.CompletionTiles {
			var own objective.Totals
			own.Add(sample, results)
			completed := masked.Complete(sample, results[objective.PretrainingPatches])
			caption := fmt.Sprintf("loss %.3f", own.Scores()["loss"])
			tiles = append(tiles, report.Completion(sample.Image, completed, masked.Mask(sample), caption)...)
		}
		return nil
	})
	return totals.Scores(), tiles, err
}
