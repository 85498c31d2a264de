package trainer

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"foxing/internal/option"
	"foxing/internal/reading"
	"foxing/internal/sheet"
	"foxing/pipeline"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/report"
)

// shownPages is how many validation pages the run folder's picture shows.
const shownPages = 4

// Pretrain teaches a network its family's objective: masked patches, text, both, or letters. If the
// run folder holds a checkpoint, it goes on from there. When ctx ends, it saves before it returns.
func Pretrain(ctx context.Context, options RunOptions) error {
	return train(ctx, options, withLessons, pretraining)
}

func pretraining(ctx context.Context, o RunOptions, from *origin, datasets []feed.Data, shapes objective.Shapes) (task, error) {
	if from.network.Config.Family == model.Lettering {
		return learningToRead(o, from, datasets)
	}
	if from.network.Config.Family.IsText() {
		return task{}, errors.New("a text model is pretrained already; `trainer finetune` teaches it a task")
	}
	n, plan := &from.network, from.preset.Pretrain
	if n.Config.LetterLoss {
		if err := learnLetters(from, datasets); err != nil {
			return task{}, err
		}
		plan = from.preset.LetterPlan()
	}
	if from.began != "" && n.Config.Family != model.LLaMA {
		plan.Warmup = 0 // PHD's second stage
	}
	plan, err := o.adjust(plan)
	if err == nil && n.Config.Tokenised() {
		err = n.EnsureTokenizer(ctx, cmp.Or(o.Tokenizer, datasets[0].Tokenizer, from.preset.Tokenizer))
	}
	for _, data := range datasets {
		if err == nil && n.Config.Tokenised() {
			err = n.CheckTokens(data)
		}
		err = cmp.Or(err, n.CheckImages(data))
	}
	if err != nil {
		return task{}, err
	}
	n.Config.Dropout = plan.Dropout
	validate := func(ctx context.Context, r *inference.Runner, samples []feed.Sample) (metric.Scores, error) {
		scores, tiles, err := r.ScorePretraining(ctx, pipeline.Each(samples), shownPages)
		if err != nil || len(tiles) == 0 {
			return scores, err
		}
		return scores, sheet.Save(filepath.Join(o.Out, picturesName), tiles, report.CompletionTiles)
	}
	goal := objective.ForPretraining(n.Config, o.Seed, shapes)
	return task{head: model.Head{Kind: model.Pretraining}, plan: plan, objective: goal, validate: validate}, nil
}

// learnLetters gives a model of pages the alphabet of its data. Beside the masked loss, only some
// of the datasets need letters.
func learnLetters(from *origin, datasets []feed.Data) error {
	c := &from.network.Config
	some := slices.ContainsFunc(datasets, func(data feed.Data) bool { return data.Lettered })
	for _, data := range datasets {
		if !data.Lettered && (!some || !c.PatchLoss) {
			return option.Errorf("%s has no column of letters, which {Switches.Letters|--letters} needs; `synth generate --letters` makes pages that have", data.Name)
		}
		if !from.resumes {
			c.Alphabet = reading.Extended(c.Alphabet, data.Characters)
		}
	}
	return c.Check()
}
