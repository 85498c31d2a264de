package trainer

import (
	"context"
	"fmt"
	"path/filepath"

	"foxing/internal/option"
	"foxing/internal/pixel"
	"foxing/internal/reading"
	"foxing/internal/sheet"
	"foxing/layout"
	"foxing/pipeline"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/reader"
)

const readingName = "reading.png"

// learningToRead is the task of a reader. Its alphabet grows by the characters of the data.
func learningToRead(o RunOptions, from *origin, datasets []feed.Data) (task, error) {
	n, plan := &from.network, from.preset.Pretrain
	if from.began != "" {
		plan = from.preset.Adapt
	}
	for _, data := range datasets {
		if !data.Lettered {
			return task{}, option.Errorf("%s has no column of letters, which a reader learns from. `synth generate --recipe reading` makes pages that have, "+
				"as does --letters with any recipe. To learn from real scans, name their folder with {Data|--data}, and a reader with {Init|--init}, such as %s",
				data.Name, reader.BuiltIn)
		}
		if !from.resumes {
			n.Config.Alphabet = reading.Extended(n.Config.Alphabet, data.Characters+o.lessons.characters)
		}
	}
	plan, err := o.adjust(plan)
	if err != nil {
		return task{}, err
	}
	words, err := reading.ParseVocabulary(n.Words)
	if err != nil {
		return task{}, fmt.Errorf("%s, %w", checkpoint.VocabularyName, err)
	}
	t := task{head: model.Head{Kind: model.Pretraining}, plan: plan, objective: objective.NewLetters(n.Config, o.Seed).Roughened(), words: words}
	t.validate = func(ctx context.Context, r *inference.Runner, samples []feed.Sample) (metric.Scores, error) {
		scores, _, err := r.ScorePretraining(ctx, pipeline.Each(samples), 0)
		return scores, err
	}
	if o.lessons.characters != "" {
		// The words of real lines are counted once, or the same few pages would count again and again.
		if t.words = nil; !from.resumes {
			words.Learn(o.lessons.words)
			n.Words = words.Text()
		}
	}
	return t, n.Config.Check()
}

// drawReading shows some pages beside what the reader in a run folder makes of them.
func drawReading(ctx context.Context, folder string, samples []feed.Sample) error {
	saved, err := reader.Open(context.WithoutCancel(ctx), folder)
	if err != nil {
		return err
	}
	defer saved.Close()
	var tiles []sheet.Tile
	for _, sample := range samples[:min(len(samples), shownPages)] {
		if err := sample.Decode(); err != nil {
			return err
		}
		grey := pixel.Grey(sample.Image)
		l := layout.Block(grey.Width, grey.Height)
		if err := saved.Transcribe(context.WithoutCancel(ctx), grey, l); err != nil {
			return err
		}
		text, err := sheet.Transcript(l)
		if err != nil {
			return err
		}
		tiles = append(tiles, sheet.Tile{Image: grey.Std(), Caption: fmt.Sprint("row ", sample.Index)}, sheet.Tile{Image: text, Caption: "as read"})
	}
	return sheet.Save(filepath.Join(folder, readingName), tiles, 2)
}
