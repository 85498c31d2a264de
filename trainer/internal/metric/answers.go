package metric

import (
	"cmp"
	"maps"
	"slices"
)

// Threshold is the probability above which a patch is taken to hold the answer.
const Threshold = 0.5

// Answer is the patches of one image that hold the answer, and those that a model picked.
type Answer struct {
	Gold, Predicted []int32
	Confidence      float32 // the highest probability of any patch, or that of a text model's words
	Text            *string // those words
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
	sums      answerSums
	questions []question
}

// question is what a constant guess is scored against. Being equally sure of every window, it takes the first.
type question struct {
	answerable bool
	gold       []int32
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
	shared := 0
	for _, patch := range chosen.Predicted {
		if slices.Contains(chosen.Gold, patch) {
			shared++
		}
	}
	a.sums.add(answerable, len(chosen.Gold), len(chosen.Predicted), shared)
	a.questions = append(a.questions, question{answerable, windows[0].Gold})
}

// Scores returns the measures, and those of the best constant guess: no patch, or some number of
// those that most often hold an answer.
func (a *Answers) Scores() Scores {
	holders := map[int32][]int{} // the questions whose answer is on each patch
	for i, q := range a.questions {
		for _, patch := range q.gold {
			holders[patch] = append(holders[patch], i)
		}
	}
	commonest := slices.SortedFunc(maps.Keys(holders), func(p, q int32) int {
		return cmp.Or(cmp.Compare(len(holders[q]), len(holders[p])), cmp.Compare(p, q))
	})
	scores, shared := a.sums.scores(), make([]int, len(a.questions))
	for guessed := range len(commonest) + 1 {
		if guessed > 0 {
			for _, i := range holders[commonest[guessed-1]] {
				shared[i]++
			}
		}
		var sums answerSums
		for i, q := range a.questions {
			sums.add(q.answerable, len(q.gold), guessed, shared[i])
		}
		scores.keepBest(sums.scores())
	}
	scores["rows"], scores["answerable"] = float64(len(a.questions)), a.sums.with.rows
	return scores
}

// answerSums are over the questions with an answer, and over those without.
type answerSums struct {
	with, without          kindSums
	overlapping, overUnion float64
}

type kindSums struct{ rows, agreed, authors float64 }

// add takes the numbers of patches that hold the answer, that were picked, and that are both.
func (s *answerSums) add(answerable bool, gold, predicted, shared int) {
	kind, both, differing := &s.without, float64(shared), float64(gold+predicted-2*shared)
	if answerable {
		kind = &s.with
		s.overlapping += min(both, 1)
		s.overUnion += ratioOrZero(both, both+differing)
		kind.authors += ratioOrZero(both, both+2*differing)
	} else if differing == 0 {
		kind.authors++
	}
	kind.rows++
	if answerable == (predicted > 0) {
		kind.agreed++
	}
}

// scores gives patch accuracy and one-overlap over the answerable rows; the authors' code averages its
// own formula over all. The paper thins out the commoner kind of row until both are equally many.
// A balanced figure is the mean of what that gives, over all the ways to thin them out.
func (s *answerSums) scores() Scores {
	with, without := s.with, s.without
	rows := with.rows + without.rows
	return Scores{
		"binary_accuracy":                 (with.agreed + without.agreed) / rows,
		"balanced_binary_accuracy":        (with.agreed/with.rows + without.agreed/without.rows) / 2,
		"authors_patch_accuracy":          (with.authors + without.authors) / rows,
		"balanced_authors_patch_accuracy": (with.authors/with.rows + without.authors/without.rows) / 2,
		"patch_accuracy":                  s.overUnion / with.rows,
		"one_overlap":                     s.overlapping / with.rows,
		"score":                           s.overUnion / with.rows,
	}
}
