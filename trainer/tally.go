package trainer

import (
	"slices"

	"foxing/trainer/feed"
	"foxing/trainer/metric"
	"foxing/trainer/model"
	"foxing/trainer/objective"
)

// prediction is what a fine-tuned model says of one image.
type prediction struct {
	value         float64 // a class's number, or a score
	probabilities []float32
	answer        metric.Answer
}

// tally adds up a fine-tuned model's predictions and their labels.
type tally struct {
	head                model.Head
	reading             *objective.Reading
	labels, predictions []float64
	answers             metric.Answers
	loss, labelled      float64
}

// add counts a sample, unless it has no label, and returns its prediction.
func (t *tally) add(sample feed.Sample, results [][]float32) prediction {
	var p prediction
	output := results[objective.ReadingOutput]
	switch t.head.Kind {
	case model.Answers:
		p.answer = metric.NewAnswer(sample.AnswerPatches, output[:t.reading.Length(sample)])
		t.answers.Add(p.answer)
	case model.Classes:
		p.value, p.probabilities = float64(max(slices.Index(output, slices.Max(output)), 0)), output
	default:
		p.value = float64(output[0])
	}
	if t.head.Kind != model.Answers {
		if sample.Label == nil {
			return p
		}
		t.labels, t.predictions = append(t.labels, *sample.Label), append(t.predictions, p.value)
	}
	t.loss, t.labelled = t.loss+float64(results[objective.ReadingLoss][0]), t.labelled+1
	return p
}

func (t *tally) scores() metric.Scores {
	var scores metric.Scores
	switch {
	case t.labelled == 0:
		return metric.Scores{"rows": 0}
	case t.head.Kind == model.Answers:
		scores = t.answers.Scores()
	case t.head.Kind == model.Classes:
		scores = metric.Classification(t.head.Task, len(t.head.Classes), t.labels, t.predictions)
	default:
		scores = metric.Regression(t.labels, t.predictions)
	}
	scores["loss"], scores["rows"] = t.loss/t.labelled, t.labelled
	return scores
}
