package apply

import (
	"fmt"
	"slices"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/option"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
)

// heldOut is what the rows of training that a run did not train on are reported as.
const heldOut = "held_out"

// unseenRows refuses splits that the model may have been trained on. Of training rows it returns
// those that its run held out, or nil for all.
func (o EvaluateOptions) unseenRows(e evaluation, splits []string) (feed.Spans, error) {
	run, _ := checkpoint.ReadProgress(o.Checkpoint) // any other checkpoint does not say what it has seen
	data := feed.PlaceOf(e.dataset)
	if !slices.Contains(splits, store.Train) {
		if slices.ContainsFunc(run.Position, func(p feed.Place) bool { return p.ShowsTextHeldOutOf(data.Facts) }) {
			return nil, option.Errorf("%s was trained on text that %s holds out; use other text, or give {Splits|--split} to score it all the same", o.Checkpoint, o.Data)
		}
		return nil, nil
	}
	// The run's own data must be all that the model has learnt this task from.
	apart := len(run.Position) > 0 && run.Began != e.head.Kind
	for _, place := range run.Position {
		if place.Source == data.Source && len(place.Spare) > 0 && !place.Unscored {
			return place.Spare, nil
		}
		apart = apart && place.Apart(data.Facts)
	}
	if foreign := e.model.Preset == ""; apart || foreign {
		return nil, nil
	}
	return nil, option.Errorf("%s has only training rows, which %s may have seen; %s. If it has not seen them, give {Splits|--split} train",
		o.Data, o.Checkpoint, feed.Advice(data.Facts, e.dataset.Has))
}

func (o EvaluateOptions) splits(dataset *store.Dataset, head model.Head) ([]string, error) {
	have := dataset.Splits()
	starting := func(prefix string) []string {
		return slices.DeleteFunc(slices.Clone(have), func(split string) bool { return !strings.HasPrefix(split, prefix) })
	}
	for _, split := range o.Splits {
		if !slices.Contains(have, split) {
			return nil, fmt.Errorf("%s has no split %s, only %s", o.Data, split, strings.Join(have, ", "))
		}
	}
	switch {
	case o.Predictions != "" && head.Kind == model.Pretraining:
		return nil, fmt.Errorf("%s has no labels to predict; `trainer complete` shows predicted pixels", o.Data)
	case o.Submission != "" && submissionNames[head.Task] == "":
		return nil, fmt.Errorf("%s is not one of GLUE's tasks, so there is nothing to submit", o.Data)
	case len(o.Splits) > 0:
		return o.Splits, nil
	case o.Submission != "" && len(starting(store.Test)) == 0:
		return nil, fmt.Errorf("%s has no test split to make a submission from", o.Data)
	case o.Submission == "" && len(starting(store.Validation)) > 0:
		return starting(store.Validation), nil
	case len(starting(store.Test)) > 0:
		return starting(store.Test), nil
	}
	return have, nil
}
