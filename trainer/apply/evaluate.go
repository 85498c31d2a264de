package apply

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"iter"
	"maps"
	"strings"

	"foxing/datasets/store"
	"foxing/internal/files"
	"foxing/pipeline"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/inference"
	"foxing/trainer/internal/metric"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
)

// EvaluateOptions describe an evaluation.
type EvaluateOptions struct {
	Options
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
	Scores      map[string]float64 // by name; NaN where one is undefined
	PerQuestion map[string]float64 // of question answering, across each question's windows
}

// Evaluations are written to JSON as the first one's scores, with the others under their names.
type Evaluations []Evaluation

// MarshalJSON implements [json.Marshaler].
func (all Evaluations) MarshalJSON() ([]byte, error) {
	top := map[string]any{}
	for i, e := range all {
		values := metric.Scores(e.Scores).Values()
		if e.PerQuestion != nil {
			values["per_question"] = metric.Scores(e.PerQuestion)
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
	dataset, data, err := feed.OpenWhole(options.Data)
	if err != nil {
		return nil, err
	}
	head := data.Head
	splits, err := options.splits(dataset, head)
	if err != nil {
		return nil, err
	}
	m, err := inference.Load(ctx, inference.Options(options.Options), head, data)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	e := evaluation{model: m, head: head, dataset: dataset, log: options.Log}
	switch {
	case head.Kind == model.Pretraining && m.Config.Tokenised():
		err = m.CheckTokens(data)
	case head.Kind != model.Pretraining && m.Prefix != nil:
		err = m.CheckPrefix(data)
	}
	if err == nil && len(options.Splits) == 0 {
		e.only, err = options.unseenRows(e, splits)
	}
	if err != nil {
		return nil, err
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

func (o EvaluateOptions) score(ctx context.Context, blank evaluation, splits []string, predictions io.Writer) (Evaluations, error) {
	var all Evaluations
	for _, split := range splits {
		e, m, head := blank, blank.model, blank.head
		e.Split = split
		var err error
		if language, ok := m.Objective.(*objective.Language); ok {
			err = e.perplexities(ctx, language)
		} else if head.Kind == model.Pretraining {
			e.Scores, _, err = m.ScorePretraining(ctx, rowsOf[struct{}](&e, ""), 0)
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

// evaluation is the work on one split.
type evaluation struct {
	Evaluation
	model     *inference.Model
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
		r := inference.NewRunner(e.model.Device, language.Given(form), e.model.Batch)
		r.Weights = e.model.Weights
		scores, _, err := r.ScorePretraining(ctx, rowsOf[struct{}](e, ", context: "+string(form)), 0)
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
	tally := inference.Tally{Head: e.head, Task: e.model.Objective.(objective.Labelled)}
	var questions metric.Answers
	var windows []metric.Answer // of one question, whose rows are adjacent
	var last identity
	err := e.model.Each(ctx, rowsOf[identity](e, ""), func(sample feed.Sample, results [][]float32) error {
		p := tally.Add(sample, results)
		row, line := sample.Note.(identity), map[string]any{"split": e.Split, "index": sample.Index}
		if w := sample.Wording; w != nil {
			line["read"] = []string{w.First, w.Second.Text}
			if !w.Paired {
				line["read"] = []string{w.First}
			}
		}
		if p.Answer.Text != nil {
			line["answer"] = p.Answer.Text
		}
		if e.head.Kind == model.Answers {
			if len(windows) > 0 && (row.ID != last.ID || row.Copy != last.Copy) {
				questions.Add(windows...)
				windows = windows[:0]
			}
			windows, last = append(windows, p.Answer), row
			line["id"], line["window"], line["confidence"] = row.ID, row.Window, p.Answer.Confidence
			line["answer_patches"], line["predicted_patches"] = append([]int32{}, p.Answer.Gold...), p.Answer.Predicted
			return lines.Encode(line)
		}
		line["row"], line["label"], line["prediction"] = row.Row, sample.Label, p.Value
		if e.head.Kind == model.Classes {
			line["class"], line["probabilities"] = e.head.Classes[int(p.Value)], p.Probabilities
		}
		e.submitted = append(e.submitted, submissionRow{row.Row, p.Value})
		return lines.Encode(line)
	})
	e.Scores = tally.Scores()
	if len(windows) > 0 {
		questions.Add(windows...)
		e.PerQuestion = questions.Scores()
	}
	return err
}
