// Package metric scores predictions against labels as GLUE and PHD do. A figure that is undefined,
// such as the correlation with a constant, is NaN.
package metric

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Scores are figures by name. "score" repeats the one that the papers' tables give for the task.
type Scores map[string]float64

// Values returns the scores with nil for each that JSON cannot hold.
func (s Scores) Values() map[string]any {
	values := map[string]any{}
	for name, score := range s {
		values[name] = nil
		if !math.IsNaN(score) && !math.IsInf(score, 0) {
			values[name] = score
		}
	}
	return values
}

// MarshalJSON writes undefined scores as null.
func (s Scores) MarshalJSON() ([]byte, error) { return json.Marshal(s.Values()) }

// Constant comes before a figure's name for the best that it can be with one guess for every row.
const Constant = "constant_"

// keepBest notes the figures of a constant guess where they are the highest so far.
func (s Scores) keepBest(guess Scores) {
	for name, score := range guess {
		if best, ok := s[Constant+name]; !ok || score > best {
			s[Constant+name] = score
		}
	}
}

// Entropy is the lowest cross-entropy that one guess can have on outcomes with these counts.
func Entropy(counts []float64) float64 {
	shares := slices.Sorted(slices.Values(counts)) // for a sum that does not depend on their order
	floats.Scale(1/floats.Sum(shares), shares)
	return math.Abs(stat.Entropy(shares)) // never -0
}

// Classification scores predicted classes, numbered from 0 up to classes.
func Classification(task string, classes int, labels, predictions []float64) Scores {
	right, labelled, predicted := make([]float64, classes), make([]float64, classes), make([]float64, classes)
	for i, label := range labels {
		labelled[int(label)]++
		predicted[int(predictions[i])]++
		if label == predictions[i] {
			right[int(label)]++
		}
	}
	scores := scoreClasses(task, right, labelled, predicted)
	// A figure is best on the commonest class, but for F1, which asks about class 1 alone.
	for _, class := range []int{floats.MaxIdx(labelled), min(1, classes-1)} {
		clear(right)
		clear(predicted)
		right[class], predicted[class] = labelled[class], float64(len(labels))
		scores.keepBest(scoreClasses(task, right, labelled, predicted))
	}
	scores[Constant+"loss"] = Entropy(labelled)
	return scores
}

// scoreClasses takes, for each class, how many rows were rightly given it, have it, and were given it.
func scoreClasses(task string, right, labelled, predicted []float64) Scores {
	n, classes := floats.Sum(labelled), len(labelled)
	var correct, chance, labelSquares, predictionSquares, f1Sum, present float64
	for class := range classes {
		correct += right[class]
		chance += labelled[class] * predicted[class]
		labelSquares += labelled[class] * labelled[class]
		predictionSquares += predicted[class] * predicted[class]
		if total := labelled[class] + predicted[class]; total > 0 {
			f1Sum, present = f1Sum+2*right[class]/total, present+1
		}
	}
	scores := Scores{
		"accuracy":             correct / n,
		"matthews_correlation": ratioOrZero(correct*n-chance, math.Sqrt((n*n-labelSquares)*(n*n-predictionSquares))),
	}
	if classes == 2 {
		scores["f1"] = ratioOrZero(2*right[1], labelled[1]+predicted[1])
	} else {
		scores["macro_f1"] = f1Sum / present
	}
	official := map[string]string{"cola": "matthews_correlation", "mrpc": "f1", "qqp": "f1"}
	scores["score"] = scores[cmp.Or(official[task], "accuracy")]
	return scores
}

// ratioOrZero follows scikit-learn, on which GLUE's own scores rest.
func ratioOrZero(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// Regression scores predicted numbers. A constant is counted as having no correlation.
func Regression(labels, predictions []float64) Scores {
	spearman := correlation(ranks(labels), ranks(predictions))
	scores := Scores{"pearson": correlation(labels, predictions), "spearman": spearman, "score": spearman}
	scores.keepBest(Scores{"pearson": 0, "spearman": 0, "score": 0, "loss": stat.PopVariance(labels, nil)})
	return scores
}

func correlation(a, b []float64) float64 {
	if len(a) < 2 || slices.Min(a) == slices.Max(a) || slices.Min(b) == slices.Max(b) {
		return math.NaN()
	}
	return stat.Correlation(a, b, nil)
}

// ranks gives equal values the mean of the ranks that they share.
func ranks(values []float64) []float64 {
	sorted, ranked := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for i, value := range values {
		first, _ := slices.BinarySearch(sorted, value)
		end, _ := slices.BinarySearch(sorted, math.Nextafter(value, math.Inf(1)))
		ranked[i] = float64(first+end+1) / 2
	}
	return ranked
}
