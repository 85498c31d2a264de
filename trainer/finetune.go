package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"foxing/datasets/store"
	"foxing/pipeline"
	"foxing/trainer/checkpoint"
	"foxing/trainer/feed"
	"foxing/trainer/metric"
	"foxing/trainer/model"
	"foxing/trainer/objective"
	"foxing/trainer/preset"
)

// Finetune teaches a network the labels of a dataset, whose manifest selects the head. The run
// folder keeps the model that scored best on the validation rows.
func Finetune(ctx context.Context, options RunOptions) error {
	return train(ctx, options, func(from *origin, data *feed.Feed, shapes objective.Shapes) (course, error) {
		head, err := options.head(ctx, from, data.Manifests)
		if err != nil {
			return course{}, err
		}
		plan, err := options.adjust(finetuningPlan(*from, head))
		if err != nil {
			return course{}, fmt.Errorf("the settings for %s: %w", head, err)
		}
		n := &from.network
		n.Config.Dropout = plan.Dropout
		reading := objective.NewReading(n.Config, head, n.Tokenizer, shapes)
		validate := func(ctx context.Context, r *runner, samples []feed.Sample) (metric.Scores, error) {
			tally := tally{head: head, reading: reading}
			err := r.each(ctx, pipeline.Each(samples), func(sample feed.Sample, results [][]float32) error {
				tally.add(sample, results)
				return nil
			})
			return tally.scores(), err
		}
		return course{head: head, plan: plan, objective: reading, validate: validate}, nil
	})
}

func finetuningPlan(from origin, head model.Head) preset.Plan {
	switch {
	case head.Kind == model.Answers && from.began == model.Answers:
		return from.preset.AnswerAgain
	case head.Kind == model.Answers:
		return from.preset.Answer
	}
	plan, task := from.preset.Classify, from.preset.Tasks[head.Task]
	plan.Batch, plan.SaveEvery = cmp.Or(task.Batch, plan.Batch), cmp.Or(task.SaveEvery, plan.SaveEvery)
	return plan
}

// head returns the one head that all the datasets call for, and readies the network for it.
func (o RunOptions) head(ctx context.Context, from *origin, manifests []*store.Manifest) (model.Head, error) {
	n, first := &from.network, headOf(manifests[0])
	for i, manifest := range manifests {
		switch head := headOf(manifest); {
		case head.Kind == model.Pretraining:
			return head, fmt.Errorf("--data %s has no labels to learn; `glueviz build` and `squadviz build` make datasets that do", o.Data[i])
		case !head.Fits(first):
			return head, fmt.Errorf("%s is for %s, but %s is for %s", o.Data[0], first, o.Data[i], head)
		}
		if err := checkData(*n, o.Data[i], manifest, false); err != nil {
			return first, err
		}
		if err := checkStrips(n.Config, from.learnt, o.Data[i], manifest); err != nil && !checkpoint.HasState(o.Out) {
			return first, err
		}
	}
	var err error
	switch {
	case n.Config.Family == model.LLaMA:
		return first, errors.New("an autoregressive model has no encoder to fine-tune; `trainer pretrain --init` trains it further")
	case o.Sequence && (n.Config.Family != model.PTP || !n.Config.TextLoss):
		return first, errors.New("--s2s needs a decoder of text, which only a ptp model has")
	case o.Sequence:
		first.Words, err = objective.Words(first)
	}
	if err == nil && (o.Sequence || n.Config.TextOnly) {
		err = equip(ctx, n, cmp.Or(o.Tokenizer, from.preset.Tokenizer))
	}
	return first, err
}
