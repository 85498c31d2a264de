package trainer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foxing/datasets"
	"foxing/datasets/synthetic"
	"foxing/internal/testenv"
	"foxing/recipe"
	"foxing/synth/corpus"
	"foxing/trainer/internal/report"
)

// smallSide keeps these tests quick; nothing in them depends on it.
const smallSide = 96

var smallModel = fmt.Sprintf(`
network:
  image_size: %d
  hidden_size: 16
  num_hidden_layers: 1
  num_attention_heads: 2
  intermediate_size: 16
  decoder_hidden_size: 16
  decoder_num_hidden_layers: 1
  decoder_num_attention_heads: 2
  decoder_intermediate_size: 16
  norm_pix_loss: true
pretrain: {steps: 12, batch: 4, learning_rate: 0.01, dropout: 0.1, save_every: 4, validation_rows: 4}
`, smallSide)

// source says which synthetic pages to make.
type source struct {
	start, count int64
	side         int
	validation   float64
	seed         uint64
}

func (s source) write(t *testing.T, output datasets.Output) {
	r, err := recipe.Load("clean")
	testenv.Check(t, err)
	r.Typesetting.Width, r.Typesetting.Height = max(s.side, smallSide), max(s.side, smallSide)
	output.Seed = s.seed
	options := synthetic.Options{Recipe: r, Start: s.start, Count: s.count, Corpus: corpus.Options{Validation: s.validation}}
	_, err = synthetic.Generate(t.Context(), options, output)
	testenv.Check(t, err)
}

// parted holds out some of the text.
func (s source) parted() source {
	s.validation = 0.5
	return s
}

func (s source) folder(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "pages")
	s.write(t, datasets.Output{Folder: path, ShardSize: 7})
	return path
}

func (s source) stream(t *testing.T) *bytes.Buffer {
	var stream bytes.Buffer
	s.write(t, datasets.Output{Stream: &stream})
	return &stream
}

func smallRun(t *testing.T, data ...string) RunOptions {
	model := filepath.Join(t.TempDir(), "model.yaml")
	testenv.Check(t, os.WriteFile(model, []byte(smallModel), 0o666))
	return RunOptions{Model: model, Data: data, Out: filepath.Join(t.TempDir(), "run"), RecordBatches: true, Device: "cpu"}
}

func read(t *testing.T, parts ...string) []byte {
	data, err := os.ReadFile(filepath.Join(parts...))
	testenv.Check(t, err)
	return data
}

// trained returns the rows that a run has trained on, in order.
func trained(t *testing.T, run string) (rows []report.Row) {
	for line := range bytes.Lines(read(t, run, "batches.jsonl")) {
		var batch struct{ Rows []report.Row }
		testenv.Check(t, json.Unmarshal(line, &batch))
		rows = append(rows, batch.Rows...)
	}
	return rows
}

func indices(rows []report.Row) (numbers []int64) {
	for _, row := range rows {
		numbers = append(numbers, row.Index)
	}
	return numbers
}

// stopAt is a log that ends a context when it is told of a step's validation.
type stopAt struct {
	step int
	stop func()
}

func (s stopAt) Write(p []byte) (int, error) {
	if bytes.HasPrefix(p, fmt.Appendf(nil, "step %d:", s.step)) {
		s.stop()
	}
	return len(p), nil
}

func interrupt(t *testing.T, options RunOptions, step int) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	options.Log = stopAt{step, stop}
	if err := Pretrain(ctx, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted run returned %v", err)
	}
}

func TestAResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	data := []string{source{count: 20}.parted().folder(t), source{count: 30, seed: 1}.parted().folder(t)}
	whole, broken := smallRun(t, data...), smallRun(t, data...)
	testenv.Check(t, Pretrain(t.Context(), whole))
	interrupt(t, broken, 4)
	stale := read(t, broken.Out, "model.safetensors")
	interrupt(t, broken, 8)
	testenv.Check(t, Pretrain(t.Context(), broken))
	// As if the last run had been killed between its two files.
	testenv.Check(t, os.WriteFile(filepath.Join(broken.Out, "model.safetensors"), stale, 0o666))
	testenv.Check(t, Pretrain(t.Context(), broken))
	for _, name := range []string{"model.safetensors", "optimizer.safetensors", "batches.jsonl"} {
		if !bytes.Equal(read(t, whole.Out, name), read(t, broken.Out, name)) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestEachEpochHasEveryRowOnceInANewOrderWithNewMasks(t *testing.T) {
	options := smallRun(t, source{count: 24}.folder(t))
	testenv.Check(t, Pretrain(t.Context(), options))
	rows := trained(t, options.Out)
	first, second := indices(rows[:24]), indices(rows[24:])
	want := make([]int64, 24)
	for i := range want {
		want[i] = int64(i)
	}
	for _, epoch := range [][]int64{first, second} {
		if slices.IsSorted(epoch) || !slices.Equal(slices.Sorted(slices.Values(epoch)), want) {
			t.Errorf("an epoch is %v", epoch)
		}
	}
	if again := rows[24+slices.Index(second, first[0])]; slices.Equal(first, second) || slices.Equal(rows[0].Masked, again.Masked) {
		t.Errorf("the second epoch repeats the first")
	}
}

func TestDatasetsAreMixedByWeight(t *testing.T) {
	small, large := source{count: 10}.folder(t), source{count: 40, seed: 1}.folder(t)
	options := smallRun(t, small, large)
	options.Weights = []float64{3, 1}
	testenv.Check(t, Pretrain(t.Context(), options))
	rows := slices.DeleteFunc(trained(t, options.Out), func(row report.Row) bool { return !strings.HasPrefix(row.Origin, small) })
	if len(rows) < 35 || len(rows) > 37 {
		t.Errorf("%d of 48 rows came from the dataset of weight 3", len(rows))
	}
}

func TestAPipeGoesOnFromItsPosition(t *testing.T) {
	whole, broken := smallRun(t, "-"), smallRun(t, "-")
	whole.Stdin = source{count: 100}.stream(t)
	testenv.Check(t, Pretrain(t.Context(), whole))

	var log bytes.Buffer
	broken.Stdin, broken.Log = source{count: 38}.stream(t), &log
	testenv.Check(t, Pretrain(t.Context(), broken))
	if !strings.Contains(log.String(), "the stream ended at step 9 of 12") || !strings.Contains(log.String(), "--data DIR") {
		t.Errorf("the log says: %s", &log)
	}
	position, err := Position(broken.Out)
	testenv.Check(t, err)
	broken.Stdin = source{start: position - 1, count: 60}.stream(t)
	testenv.WantError(t, Pretrain(t.Context(), broken), fmt.Sprint("--start ", position))
	broken.Stdin = source{start: position, count: 60}.stream(t)
	testenv.Check(t, Pretrain(t.Context(), broken))
	if !bytes.Equal(read(t, whole.Out, "model.safetensors"), read(t, broken.Out, "model.safetensors")) {
		t.Errorf("the pages were %v, not %v", indices(trained(t, broken.Out)), indices(trained(t, whole.Out)))
	}
}

func TestAStalledStreamDoesNotHoldUpTheEnd(t *testing.T) {
	stream := source{count: 120}.parted().stream(t)
	stalled, writer := io.Pipe()
	defer writer.Close()
	options := smallRun(t, "-")
	options.Stdin = io.MultiReader(bytes.NewReader(stream.Bytes()[:stream.Len()/2]), stalled)
	interrupt(t, options, 4)
}

func TestBadInputIsNamedAndNothingIsLost(t *testing.T) {
	stream, options := source{count: 60}.stream(t), smallRun(t, "-")
	options.Stdin = bytes.NewReader(stream.Bytes()[:stream.Len()*2/3])
	testenv.WantError(t, Pretrain(t.Context(), options), "stdin", "without its end marker")
	if position, err := Position(options.Out); err != nil || position < 20 {
		t.Errorf("the truncated run was saved at %d: %v", position, err)
	}

	large := source{count: 10, side: 128}.folder(t)
	testenv.WantError(t, Pretrain(t.Context(), smallRun(t, large)), large, "128×128", "96×96")
	foreign := filepath.Join(large, "train-00000.parquet")
	testenv.WantError(t, Pretrain(t.Context(), smallRun(t, foreign)), foreign, "row", "128×128")

	options.Data = []string{source{count: 10}.folder(t)}
	for _, name := range []string{"model.safetensors", "optimizer.safetensors", "config.json"} {
		path, whole := filepath.Join(options.Out, name), read(t, options.Out, name)
		flipped := slices.Clone(whole)
		flipped[len(flipped)-2] ^= 1
		for _, damaged := range [][]byte{whole[:len(whole)/2], whole[:5], flipped} {
			testenv.Check(t, os.WriteFile(path, damaged, 0o666))
			testenv.WantError(t, Pretrain(t.Context(), options), path)
		}
		testenv.Check(t, os.WriteFile(path, whole, 0o666))
	}

	other := options
	other.Seed = 1
	testenv.WantError(t, Pretrain(t.Context(), other), "Seed 0")
	other.Seed, other.Model = 0, "phd-tiny"
	testenv.WantError(t, Pretrain(t.Context(), other), "1×16", "3×128")
	testenv.Check(t, os.Remove(filepath.Join(options.Out, "optimizer.safetensors")))
	testenv.WantError(t, Pretrain(t.Context(), options), "holds a model but no run")
}

func TestANonFiniteLossKeepsTheLastGoodCheckpoint(t *testing.T) {
	options := smallRun(t, source{count: 20}.parted().folder(t))
	interrupt(t, options, 4)
	good := read(t, options.Out, "optimizer.safetensors")
	options.Rate = 1e30
	testenv.WantError(t, Pretrain(t.Context(), options), "not finite", "checkpoint of step 4")
	if !bytes.Equal(good, read(t, options.Out, "optimizer.safetensors")) {
		t.Error("the checkpoint was replaced")
	}
	options.Rate = 0
	testenv.Check(t, Pretrain(t.Context(), options))
}

func TestTheSecondStageHasNoWarmUp(t *testing.T) {
	first := smallRun(t, source{count: 20}.folder(t))
	testenv.Check(t, os.WriteFile(first.Model, []byte(strings.Replace(smallModel, "{", "{warmup_steps: 4, ", 1)), 0o666))
	second := first
	second.Init, second.Out = first.Out, filepath.Join(t.TempDir(), "second")
	for i, options := range []RunOptions{first, second} {
		testenv.Check(t, Pretrain(t.Context(), options))
		var line map[string]float64
		testenv.Check(t, json.NewDecoder(bytes.NewReader(read(t, options.Out, "metrics.jsonl"))).Decode(&line))
		if want := []float64{0.0025, 0.01}[i]; line["learning_rate"] != want {
			t.Errorf("stage %d starts at a rate of %g, not %g", i+1, line["learning_rate"], want)
		}
	}
}
