package inference

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"foxing/internal/levenshtein"
	"foxing/internal/sheet"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/report"
)

// Prediction is what a fine-tuned model says of one image.
type Prediction struct {
	Value         float64 // a class's number, or a score
	Probabilities []float32
	Answer        metric.Answer
}

// Tally adds up a fine-tuned model's predictions and their labels.
type Tally struct {
	Head                model.Head
	Task                objective.Labelled
	labels, predictions []float64
	answers             metric.Answers
	loss, labelled      float64
}

// Add counts a sample, unless it has no label, and returns its prediction.
func (t *Tally) Add(sample feed.Sample, results [][]float32) Prediction {
	var p Prediction
	output := results[objective.TaskOutput]
	switch t.Head.Kind {
	case model.Answers:
		p.Answer = t.Task.Answer(sample, output)
		t.answers.Add(p.Answer)
	case model.Classes:
		p.Value, p.Probabilities = float64(max(slices.Index(output, slices.Max(output)), 0)), output
	default:
		p.Value = float64(output[0])
	}
	if t.Head.Kind != model.Answers {
		if sample.Label == nil {
			return p
		}
		t.labels, t.predictions = append(t.labels, *sample.Label), append(t.predictions, p.Value)
	}
	t.loss, t.labelled = t.loss+float64(results[objective.TaskLoss][0]), t.labelled+1
	return p
}

// Scores returns the figures of the rows so far.
func (t *Tally) Scores() metric.Scores {
	var scores metric.Scores
	switch {
	case t.labelled == 0:
		return metric.Scores{"rows": 0}
	case t.Head.Kind == model.Answers:
		scores = t.answers.Scores()
	case t.Head.Kind == model.Classes:
		scores = metric.Classification(t.Head.Task, len(t.Head.Classes), t.labels, t.predictions)
	default:
		scores = metric.Regression(t.labels, t.predictions)
	}
	scores["loss"], scores["rows"] = t.loss/t.labelled, t.labelled
	return scores
}

// ScorePretraining returns the mean losses over the samples, and where patches are filled in,
// pictures of the first few.
func (r *Runner) ScorePretraining(ctx context.Context, samples iter.Seq2[feed.Sample, error], shown int) (metric.Scores, []sheet.Tile, error) {
	if letters, ok := r.Objective.(*objective.Letters); ok {
		scores, err := r.scoreLetters(ctx, letters, samples)
		return scores, nil, err
	}
	var totals objective.Totals
	var tiles []sheet.Tile
	masked, _ := r.Objective.(*objective.Masked)
	err := r.Each(ctx, samples, func(sample feed.Sample, results [][]float32) error {
		totals.Add(sample, results)
		if masked != nil && masked.PredictsPatches() && len(tiles) < shown*report.CompletionTiles {
			var own objective.Totals
			own.Add(sample, results)
			completed := masked.Complete(sample, results[objective.PretrainingPatches])
			scores := own.Scores()
			caption := fmt.Sprintf("loss %.3f", cmp.Or(scores["patch_loss"], scores["loss"]))
			tiles = append(tiles, report.Completion(sample.Image, completed, masked.Mask(sample), caption)...)
		}
		return nil
	})
	return totals.Scores(), tiles, err
}

// scoreLetters returns a reader's loss and its character error rate, without the help of its vocabulary.
func (r *Runner) scoreLetters(ctx context.Context, goal *objective.Letters, samples iter.Seq2[feed.Sample, error]) (metric.Scores, error) {
	var rows, loss, wrong, letters float64
	err := r.Each(ctx, samples, func(sample feed.Sample, results [][]float32) error {
		truth, found := goal.Spelt(sample, results)
		rows, loss = rows+1, loss+float64(results[0][0])
		wrong, letters = wrong+float64(levenshtein.Distance(truth, found)), letters+float64(len(truth))
		return nil
	})
	return metric.Scores{"rows": rows, "loss": loss / max(rows, 1), "cer": wrong / letters}, err
}
