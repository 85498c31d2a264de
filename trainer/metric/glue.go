// Package metric scores predictions against labels as GLUE and PHD do. A figure that is undefined,
// such as the correlation with a constant, is NaN.
package metric

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Scores are figures by name. "score" repeats the one that the papers' tables give for the task.
type Scores map[string]float64

// Values returns the scores with nil for each that JSON cannot hold.
func (s Scores) Values() map[string]any {
	values := map[string]any{}
	for name, score := range s {
		if values[name] = nil; !math.IsNaN(score) && !math.IsInf(score, 0) {
			values[name] = score
		}
	}
	return values
}

// MarshalJSON writes undefined scores as null.
func (s Scores) MarshalJSON() ([]byte, error) { return json.Marshal(s.Values()) }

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
	n := float64(len(labels))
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

// Regression scores predicted numbers.
func Regression(labels, predictions []float64) Scores {
	spearman := correlation(ranks(labels), ranks(predictions))
	return Scores{"pearson": correlation(labels, predictions), "spearman": spearman, "score": spearman}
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
