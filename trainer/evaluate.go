package trainer

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/pipeline"
	"foxing/trainer/checkpoint"
	"foxing/trainer/feed"
	"foxing/trainer/metric"
	"foxing/trainer/model"
	"foxing/trainer/objective"
)

// EvaluateOptions describe an evaluation.
type EvaluateOptions struct {
	UseOptions
	Data string
	// Splits default to the validation splits, or else the test splits, or else the training
	// rows that the model is known not to have seen.
	Splits      []string
	Predictions string // a file for one JSON line a row
	Submission  string // a folder for GLUE's submission files, made from the test splits
}

// Evaluation is a model's scores on one split.
type Evaluation struct {
	Split       string
	Scores      metric.Scores
	PerQuestion metric.Scores // of question answering, across each question's windows
}

// Evaluations are written to JSON as the first one's scores, with the others under their names.
type Evaluations []Evaluation

// MarshalJSON implements [json.Marshaler].
func (all Evaluations) MarshalJSON() ([]byte, error) {
	top := map[string]any{}
	for i, e := range all {
		values := e.Scores.Values()
		if e.PerQuestion != nil {
			values["per_question"] = e.PerQuestion
		}
		if i > 0 {
			top[e.Split] = values
			continue
		}
		maps.Copy(top, values)
		top["split"] = e.Split
	}
	return json.Marshal(top)
}

// Evaluate scores a model on a dataset that its head fits.
func Evaluate(ctx context.Context, options EvaluateOptions) (all Evaluations, _ error) {
	dataset, err := openWhole(options.Data)
	if err != nil {
		return nil, err
	}
	head := headOf(dataset.Manifest)
	splits, err := options.splits(dataset, head)
	if err != nil {
		return nil, err
	}
	m, err := options.load(ctx, head, options.Data, dataset.Manifest)
	if err != nil {
		return nil, err
	}
	defer m.device.Close()
	e := evaluation{model: m, head: head, dataset: dataset, log: options.Log}
	run, _ := checkpoint.ReadProgress(options.Checkpoint) // any other checkpoint does not say what it has seen
	if head.Kind != model.Pretraining {
		if err := checkStrips(m.Config, run.Position, options.Data, dataset.Manifest); err != nil && (len(run.Position) == 0 || run.Position.Recorded()) {
			return nil, err
		}
	}
	if len(options.Splits) == 0 {
		if e.only, err = options.unseenRows(e, run, splits); err != nil {
			return nil, err
		}
	}
	if options.Predictions == "" {
		return options.score(ctx, e, splits, io.Discard)
	}
	var guard files.Guard
	if err := guard.Check(options.Predictions); err != nil {
		return nil, err
	}
	writeErr := guard.Replace(options.Predictions, func(predictions io.Writer) error {
		all, err = options.score(ctx, e, splits, predictions)
		return err
	})
	return all, cmp.Or(err, writeErr)
}

// heldOut is what the rows of training that a run did not train on are reported as.
const heldOut = "held_out"

// unseenRows refuses splits that the model may have been trained on. Of training rows it returns
// those that its run held out, or nil for all.
func (o EvaluateOptions) unseenRows(e evaluation, run checkpoint.Progress, splits []string) (feed.Spans, error) {
	data := feed.PlaceOf(e.dataset)
	if !slices.Contains(splits, store.Train) {
		if slices.ContainsFunc(run.Position, func(p feed.Place) bool { return p.ShowsTextHeldOutOf(data.Facts) }) {
			return nil, fmt.Errorf("%s was trained on text that %s holds out; use other text, or give --split to score it all the same", o.Checkpoint, o.Data)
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
	return nil, fmt.Errorf("%s has only training rows, which %s may have seen; %s. If it has not seen them, give --split train",
		o.Data, o.Checkpoint, feed.Advice(data.Facts, e.dataset.Has))
}

func (o EvaluateOptions) score(ctx context.Context, blank evaluation, splits []string, predictions io.Writer) (Evaluations, error) {
	var all Evaluations
	for _, split := range splits {
		e, m, head := blank, blank.model, blank.head
		e.Split = split
		var err error
		if language, ok := m.objective.(*objective.Language); ok {
			err = e.perplexities(ctx, language)
		} else if head.Kind == model.Pretraining {
			e.Scores, _, err = scorePretraining(ctx, m.runner, rowsOf[struct{}](&e, ""), 0)
		} else {
			err = e.predict(ctx, json.NewEncoder(predictions))
		}
		if err == nil && o.Submission != "" {
			err = submit(o.Submission, e.dataset, head, split, e.submitted, o.Log)
		}
		if err != nil {
			return nil, err
		}
		if e.only != nil {
			e.Split = heldOut
		}
		all = append(all, e.Evaluation)
	}
	return all, nil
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

// evaluation is the work on one split.
type evaluation struct {
	Evaluation
	model     *loaded
	head      model.Head
	dataset   *store.Dataset
	log       io.Writer
	only      feed.Spans // the rows to score; nil for all
	submitted []submissionRow
}

// rowsOf yields the split's rows, and shows progress as they are taken.
func rowsOf[Note any](e *evaluation, detail string) iter.Seq2[feed.Sample, error] {
	return func(yield func(feed.Sample, error) bool) {
		progress := pipeline.NewProgress(e.log, "rows of "+e.Split+detail, e.dataset.Rows(e.Split))
		defer progress.Close()
		for sample, err := range feed.InOrder[Note](e.dataset, 0, e.Split) {
			progress.Add(1)
			if (err != nil || e.only == nil || e.only.Has(sample.Draw)) && !yield(sample, err) {
				return
			}
		}
	}
}

// perplexities scores the same tokens after each kind of context that the model can read.
func (e *evaluation) perplexities(ctx context.Context, language *objective.Language) error {
	e.Scores = metric.Scores{}
	for _, form := range []objective.Context{objective.AsScreenshot, objective.AsText, objective.NoContext} {
		if form == objective.AsScreenshot && e.model.Config.TextOnly {
			continue
		}
		r := newRunner(e.model.device, language.Given(form), e.model.batch)
		r.weights = e.model.weights
		scores, _, err := scorePretraining(ctx, r, rowsOf[struct{}](e, ", context: "+string(form)), 0)
		if err != nil {
			return err
		}
		for name, score := range scores {
			if name == "perplexity" {
				e.Scores[name+"_"+string(form)] = score
			} else if name == "rows" || name == metric.Constant+"perplexity" || strings.HasPrefix(name, "patch") {
				e.Scores[name] = score
			}
		}
	}
	return nil
}

// identity is the columns that say which row of its source an image shows.
type identity struct {
	Row          int64
	ID           string `column:"id"`
	Window, Copy int32
}

func (e *evaluation) predict(ctx context.Context, lines *json.Encoder) error {
	tally := tally{head: e.head, reading: e.model.objective.(*objective.Reading)}
	var questions metric.Answers
	var windows []metric.Answer // of one question, whose rows are adjacent
	var last identity
	err := e.model.each(ctx, rowsOf[identity](e, ""), func(sample feed.Sample, results [][]float32) error {
		p := tally.add(sample, results)
		row, line := sample.Note.(identity), map[string]any{"split": e.Split, "index": sample.Index}
		if e.head.Kind == model.Answers {
			if len(windows) > 0 && (row.ID != last.ID || row.Copy != last.Copy) {
				questions.Add(windows...)
				windows = windows[:0]
			}
			windows, last = append(windows, p.answer), row
			line["id"], line["window"], line["confidence"] = row.ID, row.Window, p.answer.Confidence
			line["answer_patches"], line["predicted_patches"] = append([]int32{}, p.answer.Gold...), p.answer.Predicted
			return lines.Encode(line)
		}
		line["row"], line["label"], line["prediction"] = row.Row, sample.Label, p.value
		if e.head.Kind == model.Classes {
			line["class"], line["probabilities"] = e.head.Classes[int(p.value)], p.probabilities
		}
		e.submitted = append(e.submitted, submissionRow{row.Row, p.value})
		return lines.Encode(line)
	})
	if e.Scores = tally.scores(); len(windows) > 0 {
		questions.Add(windows...)
		e.PerQuestion = questions.Scores()
	}
	return err
}
