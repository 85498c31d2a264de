package trainer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foxing/datasets"
	"foxing/datasets/glue"
	"foxing/datasets/look"
	"foxing/internal/testenv"
	"foxing/recipe"
	"foxing/trainer/apply"
	"foxing/trainer/search"
)

const smallPlan = "classify: {steps: 30, batch: 8, learning_rate: 0.01, save_every: 10, validation_rows: 100}\n"

// letterCases makes a dataset, without a validation split, of a table that is sorted by class.
func letterCases(t *testing.T, drawn *recipe.Recipe) string {
	random, table := rand.New(rand.NewPCG(1, 2)), "text,label\n"
	for row := range 80 {
		letters, text := []string{"aceos", "HMNEB"}[row/40], make([]byte, 12)
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		table += fmt.Sprintf("%s %[1]s %[1]s,%s\n", text, []string{"lower", "upper"}[row/40])
	}
	folder := t.TempDir()
	path, out := filepath.Join(folder, "cases.csv"), filepath.Join(folder, "data")
	testenv.Check(t, os.WriteFile(path, []byte(table), 0o666))
	_, err := glue.Build(t.Context(), glue.Options{Data: []string{path}, Look: look.Options{Recipe: drawn}}, datasets.Output{Folder: out, ShardSize: 40})
	testenv.Check(t, err)
	return out
}

func smallFinetuning(t *testing.T, data, network string) RunOptions {
	options := smallRun(t, data)
	model := strings.Replace(smallModel, fmt.Sprint("image_size: ", smallSide), network, 1) + smallPlan
	testenv.Check(t, os.WriteFile(options.Model, []byte(model), 0o666))
	return options
}

const pageNetwork = "image_mean: [0.875, 0.875, 0.875]\n  image_std: [0.25, 0.25, 0.25]"

func TestAClassifierLearnsASortedTableAndIsScoredOnRowsItHasNotSeen(t *testing.T) {
	data := letterCases(t, nil)
	options := smallFinetuning(t, data, pageNetwork)
	testenv.Check(t, Finetune(t.Context(), options))
	scoring := apply.EvaluateOptions{Options: apply.Options{Checkpoint: options.Out, Device: options.Device}, Data: data}
	scoring.Predictions = filepath.Join(t.TempDir(), "rows.jsonl")
	all, err := apply.Evaluate(t.Context(), scoring)
	testenv.Check(t, err)
	if got := all[0]; got.Split != "held_out" || got.Scores["rows"] != 8 || got.Scores["accuracy"] != 1 || got.Scores["constant_accuracy"] != 0.5 {
		t.Errorf("the evaluation is %v", got)
	}
	seen := indices(trained(t, options.Out))
	for line := range bytes.Lines(read(t, scoring.Predictions)) {
		var row struct{ Index int64 }
		testenv.Check(t, json.Unmarshal(line, &row))
		if slices.Contains(seen, row.Index) {
			t.Errorf("row %d was trained on", row.Index)
		}
	}

	scoring.Predictions = options.Model
	_, err = apply.Evaluate(t.Context(), scoring)
	testenv.WantError(t, err, options.Model)

	scoring.Predictions = ""
	testenv.Check(t, os.Remove(filepath.Join(data, ".foxing", "receipts", "00001.json")))
	_, err = apply.Evaluate(t.Context(), scoring)
	testenv.WantError(t, err, data, "unfinished")
	err = search.Embed(t.Context(), search.EmbedOptions{Options: scoring.Options, Data: data, Out: filepath.Join(t.TempDir(), "index")})
	testenv.WantError(t, err, data, "unfinished")
}

// endsAtBatch is a context that ends once a run has listed a step's batch, the last thing that it
// does before it validates. A validation asks for Done as it starts.
type endsAtBatch struct {
	context.Context
	stop func()
	run  string
	step int
}

func (c endsAtBatch) Done() <-chan struct{} {
	if listed, _ := os.ReadFile(filepath.Join(c.run, "batches.jsonl")); bytes.Count(listed, []byte("\n")) >= c.step {
		c.stop()
	}
	return c.Context.Done()
}

func TestAValidationThatIsCutShortIsNotRankedButDoneAgain(t *testing.T) {
	data := letterCases(t, nil)
	whole, broken := smallFinetuning(t, data, pageNetwork), smallFinetuning(t, data, pageNetwork)
	whole.Steps, broken.Steps = 20, 20
	testenv.Check(t, Finetune(t.Context(), whole))

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	testenv.WantError(t, Finetune(endsAtBatch{ctx, stop, broken.Out, 20}, broken), "canceled")
	if validations := bytes.Count(read(t, broken.Out, "metrics.jsonl"), []byte("validation_rows")); validations != 1 {
		t.Errorf("%d validations were logged, and one was whole", validations)
	}
	testenv.Check(t, Finetune(t.Context(), broken))
	for _, name := range []string{"model.safetensors", "optimizer.safetensors"} {
		if !bytes.Equal(read(t, whole.Out, name), read(t, broken.Out, name)) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestAPIXELModelRefusesTheStripsOfPTP(t *testing.T) {
	strips := func(name string) string {
		r := testenv.Must(recipe.Load(name))
		r.Strip.Font = "Liberation Sans Regular" // which every machine has
		return letterCases(t, r)
	}
	first := smallFinetuning(t, strips("pixel"), "model_type: pixel")
	first.Steps = 1
	testenv.Check(t, Finetune(t.Context(), first))
	second := smallFinetuning(t, strips("ptp"), "model_type: pixel")
	for _, second.Init = range []string{"", first.Out} {
		testenv.WantError(t, Finetune(t.Context(), second), second.Data[0], "--recipe pixel")
	}
	_, err := apply.Evaluate(t.Context(), apply.EvaluateOptions{Options: apply.Options{Checkpoint: first.Out, Device: first.Device}, Data: second.Data[0]})
	testenv.WantError(t, err, "--recipe pixel")
}

func TestEachPageIsNearestToItselfWhateverTheBatch(t *testing.T) {
	pages := source{count: 9}.folder(t)
	run := smallRun(t, pages)
	run.Steps = 1
	testenv.Check(t, Pretrain(t.Context(), run))
	var found [][]search.Hit
	for _, batch := range []int{1, 4} {
		index := filepath.Join(t.TempDir(), "index")
		model := apply.Options{Checkpoint: run.Out, Device: run.Device, Batch: batch}
		testenv.Check(t, search.Embed(t.Context(), search.EmbedOptions{Options: model, Data: pages, Out: index}))
		found = append(found, testenv.Must(search.Query(t.Context(), search.QueryOptions{Index: index, LikeIndex: 8, Top: 20})))
	}
	if len(found[0]) != 9 || found[0][0].Index != 8 || found[0][0].Score < 0.9999 || found[0][8].Score >= found[0][0].Score {
		t.Fatalf("the hits are %v", found[0])
	}
	for i, hit := range found[0] {
		if math.Abs(float64(hit.Score-found[1][i].Score)) > 1e-5 {
			t.Errorf("hit %d is %v in batches of 1, and %v in batches of 4", i, hit, found[1][i])
		}
	}
}
