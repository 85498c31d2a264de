package trainer

import (
	"cmp"
	"context"
	"fmt"

	"foxing/datasets/store"
	"foxing/pipeline"
	"foxing/trainer/device"
	"foxing/trainer/feed"
	"foxing/trainer/metric"
	"foxing/trainer/model"
	"foxing/trainer/objective"
	"foxing/trainer/preset"
)

// Finetune teaches a network the labels of a dataset, whose manifest selects the head. The run
// folder keeps the model that scored best on the validation rows.
func Finetune(ctx context.Context, options RunOptions) error {
	return train(ctx, options, true, func(from origin, data *feed.Feed, d *device.Device) (course, error) {
		head, err := commonHead(options.Data, data.Manifests)
		if err != nil {
			return course{}, err
		}
		plan, err := options.adjust(finetuningPlan(from, head))
		if err != nil {
			return course{}, err
		}
		config := from.network.Config
		config.Dropout = plan.Dropout
		reading := objective.NewReading(config, head, d)
		validate := func(ctx context.Context, r *runner, samples []feed.Sample) (metric.Scores, error) {
			tally := tally{head: head, reading: reading}
			err := r.each(ctx, pipeline.Each(samples), func(sample feed.Sample, results [][]float32) error {
				_, err := tally.add(sample, results)
				return err
			})
			return tally.scores(), err
		}
		return course{head: head, plan: plan, objective: reading, check: reading.Check, validate: validate}, nil
	})
}

func finetuningPlan(from origin, head model.Head) preset.Plan {
	switch {
	case head.Kind == model.Answers && from.initHead.Kind == model.Answers:
		return from.preset.AnswerAgain
	case head.Kind == model.Answers:
		return from.preset.Answer
	}
	plan, task := from.preset.Classify, from.preset.Tasks[head.Task]
	plan.Batch, plan.SaveEvery = cmp.Or(task.Batch, plan.Batch), cmp.Or(task.SaveEvery, plan.SaveEvery)
	return plan
}

// headOf returns the head that a dataset's labels call for. One without labels is for pixels.
func headOf(manifest *store.Manifest) model.Head {
	if manifest == nil {
		return model.Head{Kind: model.Pixels}
	}
	task, _ := manifest.Settings["task"].(string)
	classes := manifest.ClassNames["label"]
	switch {
	case manifest.Kind == "Visual SQuAD":
		return model.Head{Kind: model.Answers, Task: task}
	case len(classes) > 0:
		return model.Head{Kind: model.Classes, Task: task, Classes: classes}
	case manifest.Settings["regression"] == true:
		return model.Head{Kind: model.Score, Task: task}
	}
	return model.Head{Kind: model.Pixels}
}

func commonHead(names []string, manifests []*store.Manifest) (model.Head, error) {
	first := headOf(manifests[0])
	for i, manifest := range manifests {
		switch head := headOf(manifest); {
		case head.Kind == model.Pixels:
			return head, fmt.Errorf("--data %s has no labels to learn; `glueviz build` and `squadviz build` make datasets that do", names[i])
		case !head.Fits(first):
			return head, fmt.Errorf("%s is for %s, but %s is for %s", names[0], first, names[i], head)
		}
	}
	return first, nil
}
