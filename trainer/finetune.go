package trainer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"foxing/internal/option"
	"foxing/pipeline"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/preset"
	"foxing/trainer/internal/wording"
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
	plan, err := o.adjust(o.withinEpochs(finetuningPlan(from, head), datasets))
	if err != nil {
		return task{}, fmt.Errorf("the settings for %s: %w", head, err)
	}
	n.Config.Dropout = plan.Dropout
	goal, source, err := labelledGoal(ctx, o, n, datasets, head, shapes)
	if err != nil {
		return task{}, err
	}
	validate := func(ctx context.Context, r *inference.Runner, samples []feed.Sample) (metric.Scores, error) {
		tally := inference.Tally{Head: head, Task: goal}
		err := r.Each(ctx, pipeline.Each(samples), func(sample feed.Sample, results [][]float32) error {
			tally.Add(sample, results)
			return nil
		})
		return tally.Scores(), err
	}
	return task{head: head, plan: plan, objective: goal, source: source, validate: validate}, nil
}

// labelledGoal also returns the source of a text model's words, which the caller closes.
func labelledGoal(ctx context.Context, o RunOptions, n *checkpoint.Network, datasets []feed.Data, head model.Head, shapes objective.Shapes) (objective.Labelled, *wording.Source, error) {
	reading := wording.Options{Reader: o.Reader, OCRText: o.OCRText}
	if !n.Config.Family.IsText() {
		return objective.NewTask(n.Config, head, n.Tokenizer, shapes), nil, reading.Refuse(n.Config.Family)
	}
	source, err := wording.Open(ctx, reading, datasets...)
	if err != nil {
		return nil, nil, err
	}
	return objective.NewText(n.Config, head, n.Tokenizer, shapes, source.Read), source, nil
}

// withinEpochs shortens a plan to its epochs, unless the user has set the steps or a stream has no end in sight.
func (o RunOptions) withinEpochs(plan preset.Plan, datasets []feed.Data) preset.Plan {
	rows := 0.0
	for _, data := range datasets {
		rows += float64(data.Rows)
	}
	steps := math.Ceil(plan.Epochs * rows / float64(cmp.Or(o.Batch, plan.Batch)))
	if o.Steps == 0 && !slices.Contains(o.Data, feed.Stdin) && steps >= 1 && steps < float64(plan.Steps) {
		plan.Steps, plan.Warmup = int64(steps), plan.Warmup*int64(steps)/plan.Steps
	}
	return plan
}

// plannedWidth is that of the text models which the built-in rates are for. Wider ones need less:
// at 768, the 2.5e-5 that BERT is usually given.
const plannedWidth = 384

// tunedShare is the most of a rate with which a text model goes on from one task of classes or scores
// to another. At the whole rate, MiniLM often comes to give every row the same answer.
const tunedShare = 0.5

func finetuningPlan(from *origin, head model.Head) preset.Plan {
	plan := sectionFor(from, head)
	if c := from.network.Config; c.Family.IsText() {
		most := 1.0
		if head.Kind != model.Answers && (from.began == model.Classes || from.began == model.Score) {
			most = tunedShare
		}
		plan.Rate *= min(math.Pow(plannedWidth/float64(c.Width), 2), most)
	}
	return plan
}

func sectionFor(from *origin, head model.Head) preset.Plan {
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
