package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"foxing/internal/option"
	"foxing/pipeline"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/preset"
)

// Finetune teaches a network the labels of a dataset, whose manifest selects the head. The run
// folder keeps the model that scored best on the validation rows.
func Finetune(ctx context.Context, options RunOptions) error {
	return train(ctx, options, asGiven, finetuning)
}

func finetuning(ctx context.Context, o RunOptions, from *origin, datasets []feed.Data, shapes objective.Shapes) (task, error) {
	n := &from.network
	if n.Config.Family == model.Lettering {
		return task{}, errors.New("a reader has no head to fine-tune; `trainer pretrain` adapts it to scans and to transcribed lines")
	}
	head, err := headFor(from, datasets, o.Sequence)
	if err == nil && (o.Sequence || n.Config.TextOnly) {
		err = n.EnsureTokenizer(ctx, cmp.Or(o.Tokenizer, from.preset.Tokenizer))
	}
	if err != nil {
		return task{}, err
	}
	plan, err := o.adjust(finetuningPlan(from, head))
	if err != nil {
		return task{}, fmt.Errorf("the settings for %s: %w", head, err)
	}
	n.Config.Dropout = plan.Dropout
	goal := objective.NewTask(n.Config, head, n.Tokenizer, shapes)
	validate := func(ctx context.Context, r *inference.Runner, samples []feed.Sample) (metric.Scores, error) {
		tally := inference.Tally{Head: head, Task: goal}
		err := r.Each(ctx, pipeline.Each(samples), func(sample feed.Sample, results [][]float32) error {
			tally.Add(sample, results)
			return nil
		})
		return tally.Scores(), err
	}
	return task{head: head, plan: plan, objective: goal, validate: validate}, nil
}

func finetuningPlan(from *origin, head model.Head) preset.Plan {
	switch {
	case head.Kind == model.Answers && from.began == model.Answers:
		return from.preset.AnswerAgain
	case head.Kind == model.Answers:
		return from.preset.Answer
	}
	plan, own := from.preset.Classify, from.preset.Tasks[head.Task]
	plan.Batch, plan.SaveEvery = cmp.Or(own.Batch, plan.Batch), cmp.Or(own.SaveEvery, plan.SaveEvery)
	return plan
}

// headFor returns the one head that all the datasets call for, if the network can take it.
func headFor(from *origin, datasets []feed.Data, sequence bool) (head model.Head, err error) {
	n, head := &from.network, datasets[0].Head
	for _, data := range datasets {
		switch {
		case data.Head.Kind == model.Pretraining:
			err = fmt.Errorf("%s has no labels to learn; `glueviz build` and `squadviz build` make datasets that do", data.Name)
		case !data.Head.Fits(head):
			err = fmt.Errorf("%s is for %s, but %s is for %s", datasets[0].Name, head, data.Name, data.Head)
		case n.Config.Family == model.LLaMA:
			err = errors.New("an autoregressive model has no encoder to fine-tune; `trainer pretrain` trains it further")
		case !from.resumes:
			err = cmp.Or(n.CheckImages(data), n.CheckPrefix(data))
		}
		if err != nil {
			return head, err
		}
	}
	if sequence && (n.Config.Family != model.PTP || !n.Config.TextLoss) {
		return head, option.Errorf("{Sequence|--s2s} needs a decoder of text, which only a ptp model has")
	}
	if sequence {
		head.Words, err = objective.Words(head)
	}
	return head, err
}
