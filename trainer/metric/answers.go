package metric

import "slices"

// Threshold is the probability above which a patch is taken to hold the answer.
const Threshold = 0.5

// Answer is the patches of one image that hold the answer, and those that a model picked.
type Answer struct {
	Gold, Predicted []int32
	Confidence      float32 // the highest probability of any patch
}

// NewAnswer reads a prediction from the probability of each patch.
func NewAnswer(gold []int32, probabilities []float32) Answer {
	answer := Answer{Gold: gold, Predicted: []int32{}, Confidence: slices.Max(probabilities)}
	for patch, probability := range probabilities {
		if probability > Threshold {
			answer.Predicted = append(answer.Predicted, int32(patch))
		}
	}
	return answer
}

// Answers adds up PHD's three measures of question answering. The zero value is empty.
type Answers struct {
	rows, answerable, agreed, overlapping float64
	overUnion, authors                    float64
}

// Add counts one question, shown in one image or in several windows. The model's answer is that of
// the window in which it is most confident.
func (a *Answers) Add(windows ...Answer) {
	chosen, answerable := windows[0], false
	for _, window := range windows {
		answerable = answerable || len(window.Gold) > 0
		if window.Confidence > chosen.Confidence {
			chosen = window
		}
	}
	shared := 0.0
	for _, patch := range chosen.Predicted {
		if slices.Contains(chosen.Gold, patch) {
			shared++
		}
	}
	differing := float64(len(chosen.Gold)+len(chosen.Predicted)) - 2*shared
	a.rows++
	if answerable == (len(chosen.Predicted) > 0) {
		a.agreed++
	}
	if answerable {
		a.answerable++
		a.overlapping += min(shared, 1)
		a.overUnion += ratioOrZero(shared, shared+differing)
		a.authors += ratioOrZero(shared, shared+2*differing)
	} else if differing == 0 {
		a.authors++
	}
}

// Scores returns the measures. Patch accuracy and one-overlap are over the answerable rows; the
// authors' code averages its own formula over all.
func (a *Answers) Scores() Scores {
	return Scores{
		"rows": a.rows, "answerable": a.answerable, "binary_accuracy": a.agreed / a.rows,
		"patch_accuracy": a.overUnion / a.answerable, "authors_patch_accuracy": a.authors / a.rows,
		"one_overlap": a.overlapping / a.answerable, "score": a.overUnion / a.answerable,
	}
}
