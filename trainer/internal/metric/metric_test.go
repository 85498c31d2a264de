package metric

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"

	"foxing/internal/testenv"
)

const reference = `
import json, sys, warnings
from scipy import stats
from sklearn import metrics as m
warnings.simplefilter("ignore")
def scores(Classes, Labels, Predictions):
    y, p = Labels, Predictions
    if Classes == 0:
        return {"pearson": stats.pearsonr(y, p)[0], "spearman": stats.spearmanr(y, p)[0]}
    f1 = {"f1": m.f1_score(y, p)} if Classes == 2 else {"macro_f1": m.f1_score(y, p, average="macro")}
    return {"accuracy": m.accuracy_score(y, p), "matthews_correlation": m.matthews_corrcoef(y, p), **f1}
print(json.dumps([{k: v if v == v else None for k, v in scores(**case).items()} for case in json.load(sys.stdin)]))
`

func TestScoresEqualScikitLearnsAndSciPys(t *testing.T) {
	testenv.Need(t, exec.Command("python3", "-c", "import sklearn, scipy").Run() == nil, "scikit-learn")
	type trial struct {
		Classes             int // 0 for regression
		Labels, Predictions []float64
	}
	r := rand.New(rand.NewPCG(5, 6))
	draw := func(count, classes int) []float64 {
		levels := classes
		if classes == 0 {
			levels = []int{1, 3, 1000}[r.IntN(3)] // constant, tied and nearly all distinct
		}
		used, first, values := 1+r.IntN(levels), r.IntN(levels), make([]float64, count) // often one class only
		for i := range values {
			values[i] = float64((first + r.IntN(used)) % levels)
		}
		return values
	}
	trials := make([]trial, 300)
	for i := range trials {
		count, classes := 2+r.IntN(40), []int{0, 2, 3}[i%3]
		trials[i] = trial{classes, draw(count, classes), draw(count, classes)}
	}
	input, _ := json.Marshal(trials)
	python := exec.Command("python3", "-c", reference)
	python.Stdin = bytes.NewReader(input)
	output, err := python.Output()
	var expected []map[string]*float64
	if err != nil || json.Unmarshal(output, &expected) != nil || len(expected) != len(trials) {
		t.Fatalf("Python gave %s: %v", output, err)
	}
	for i, trial := range trials {
		var scores Scores
		if trial.Classes == 0 {
			scores = Regression(trial.Labels, trial.Predictions)
		} else {
			scores = Classification("", trial.Classes, trial.Labels, trial.Predictions)
		}
		for name, want := range expected[i] {
			if got, ok := scores[name]; !ok || math.IsNaN(got) != (want == nil) || want != nil && math.Abs(got-*want) > 1e-12 {
				t.Errorf("%s of %v is %g; Python's is %s", name, trial, got, output)
			}
		}
	}
}

func TestNoConstantGuessBeatsTheOneReported(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 100 {
		classes, labels := 2+r.IntN(3), make([]float64, 1+r.IntN(20))
		for i := range labels {
			labels[i] = float64(r.IntN(classes))
		}
		reported, best := Classification("mrpc", classes, labels, labels), Scores{}
		for class := range classes {
			for name, score := range Classification("mrpc", classes, labels, slices.Repeat([]float64{float64(class)}, len(labels))) {
				best[name] = max(best[name], score)
			}
		}
		for _, name := range []string{"accuracy", "f1", "macro_f1", "matthews_correlation", "score"} {
			if reported[Constant+name] != best[name] {
				t.Fatalf("on %v a constant's %s can be %g, not %g", labels, name, best[name], reported[Constant+name])
			}
		}
	}
}

func TestAnsweringNothingIsAtChanceOnceBalanced(t *testing.T) {
	var answers Answers
	for _, gold := range [][]int32{{0, 1}, {1}, nil, nil, nil, nil, nil, nil} {
		answers.Add(NewAnswer(gold, []float32{0, 0, 0}))
	}
	scores := answers.Scores()
	for name, want := range map[string]float64{
		"binary_accuracy": 0.75, "constant_binary_accuracy": 0.75, "balanced_binary_accuracy": 0.5, "constant_balanced_binary_accuracy": 0.5,
		"balanced_authors_patch_accuracy": 0.5, "patch_accuracy": 0, "constant_patch_accuracy": 0.75, "constant_one_overlap": 1,
	} {
		if scores[name] != want {
			t.Errorf("%s is %g, not %g", name, scores[name], want)
		}
	}
}

func ExampleAnswers() {
	var answers Answers
	answers.Add(NewAnswer([]int32{0, 1}, []float32{0.1, 0.9, 0.8}))                                // shares one patch, and differs in two
	answers.Add(NewAnswer(nil, []float32{0.1, 0.2, 0.3}))                                          // rightly finds none
	answers.Add(NewAnswer(nil, []float32{0.6, 0.2, 0.3}))                                          // wrongly finds one
	answers.Add(NewAnswer([]int32{2}, []float32{0, 0, 0.7}), NewAnswer(nil, []float32{0.9, 0, 0})) // is surer of the wrong window
	scores := answers.Scores()
	for _, name := range []string{"binary_accuracy", "patch_accuracy", "authors_patch_accuracy", "one_overlap"} {
		fmt.Printf("%s %.3f\n", name, scores[name])
	}
	// Output:
	// binary_accuracy 0.750
	// patch_accuracy 0.167
	// authors_patch_accuracy 0.300
	// one_overlap 0.500
}
