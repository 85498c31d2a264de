package trainer

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"foxing/datasets"
	"foxing/datasets/synthetic"
	"foxing/internal/testenv"
	"foxing/recipe"
	"foxing/trainer/apply"
)

func TestARunReplacesNoFileThatItDidNotWrite(t *testing.T) {
	pages := source{count: 20}.parted().folder(t)
	done := smallRun(t, pages)
	done.Steps = 1
	testenv.Check(t, Pretrain(t.Context(), done))
	entries := testenv.Must(os.ReadDir(done.Out))
	if len(entries) < 9 {
		t.Fatalf("the run wrote only %v", entries)
	}
	for _, entry := range entries {
		options := smallRun(t, pages)
		theirs := filepath.Join(options.Out, entry.Name())
		testenv.Check(t, errors.Join(os.Mkdir(options.Out, 0o777), os.WriteFile(theirs, []byte(`{"mine": 1}`), 0o666)))
		testenv.WantError(t, Pretrain(t.Context(), options), options.Out)
		if left := testenv.Must(os.ReadDir(options.Out)); len(left) != 1 || string(read(t, theirs)) != `{"mine": 1}` {
			t.Errorf("beside a foreign %s the run left %v", entry.Name(), left)
		}
	}

	// Nor does a run that resumes take over a name that is new to it.
	options := smallRun(t, pages)
	options.Steps, options.RecordBatches = 1, false
	testenv.Check(t, Pretrain(t.Context(), options))
	testenv.Check(t, os.WriteFile(filepath.Join(options.Out, "batches.jsonl"), []byte("mine"), 0o666))
	options.Steps, options.RecordBatches = 2, true
	testenv.WantError(t, Pretrain(t.Context(), options), "batches.jsonl", "did not write")
}

func TestARunResumesOnlyOnItsOwnData(t *testing.T) {
	other := func(name string, text ...string) *bytes.Buffer {
		r := testenv.Must(recipe.Load(name))
		r.Typesetting.Width, r.Typesetting.Height = smallSide, smallSide
		var stream bytes.Buffer
		_, err := synthetic.Generate(t.Context(), synthetic.Options{Recipe: r, Text: text, Start: 100, Count: 8}, datasets.Output{Stream: &stream})
		testenv.Check(t, err)
		return &stream
	}
	book := filepath.Join(t.TempDir(), "book.txt")
	testenv.Check(t, os.WriteFile(book, []byte(strings.Repeat("Another text altogether. ", 50)), 0o666))
	options := smallRun(t, "-")
	options.Stdin = source{count: 8}.stream(t)
	testenv.Check(t, Pretrain(t.Context(), options))
	saved := read(t, options.Out, "optimizer.safetensors")
	for reason, stream := range map[string]*bytes.Buffer{
		"another recipe": other("newsprint"), "other input files": other("clean", book),
		"validation share of 0.5": source{start: 100, count: 8}.parted().stream(t),
	} {
		options.Stdin = stream
		testenv.WantError(t, Pretrain(t.Context(), options), reason, "Init")
	}
	options.Data = []string{source{count: 8}.parted().folder(t)}
	testenv.WantError(t, Pretrain(t.Context(), options), options.Data[0], "other data")
	if !bytes.Equal(saved, read(t, options.Out, "optimizer.safetensors")) {
		t.Error("a refused run changed the checkpoint")
	}
	options.Data = []string{source{count: 8, seed: 1}.folder(t)} // more pages of the same
	testenv.Check(t, Pretrain(t.Context(), options))
}

func TestARunResumesOnlyFromItsOwnFirstWeights(t *testing.T) {
	pages := source{count: 8}.folder(t)
	first, other, second := smallRun(t, pages), smallRun(t, pages), smallRun(t, pages)
	first.Steps, other.Steps, second.Steps, second.Init = 1, 2, 1, first.Out
	for _, options := range []RunOptions{first, other, second} {
		testenv.Check(t, Pretrain(t.Context(), options))
	}
	first.Init, second.Init, second.Steps = other.Out, other.Out, 2
	testenv.WantError(t, Pretrain(t.Context(), first), "did not start from", other.Out)
	testenv.WantError(t, Pretrain(t.Context(), second), "did not start from", other.Out)
	moved := filepath.Join(t.TempDir(), "moved")
	testenv.Check(t, os.Rename(first.Out, moved))
	for _, second.Init = range []string{moved, first.Out, ""} {
		second.Steps++
		testenv.Check(t, Pretrain(t.Context(), second))
	}
}

func TestTheRunsOfTheFirstReleaseResume(t *testing.T) {
	released := testenv.Data(t, "../released/023f862")
	folder := t.TempDir()
	testenv.Check(t, os.CopyFS(folder, os.DirFS(released)))
	t.Chdir(folder)
	var log bytes.Buffer
	options := smallRun(t, "crops")
	options.Model, options.Out, options.Batch, options.Log = "micro.yaml", "run", 2, &log
	options.Steps = 5
	testenv.WantError(t, Pretrain(t.Context(), options), "other data")
	options.Data = []string{"pages"}
	for ; options.Steps <= 6; options.Steps++ {
		testenv.Check(t, Pretrain(t.Context(), options))
	}
	if !strings.Contains(log.String(), "saved step 6") || strings.Contains(log.String(), "validation: ") {
		t.Errorf("on pages that overlap, the log says: %s", &log)
	}
	options.Data, options.Init, options.Out = []string{"glue"}, "run", "classifier"
	testenv.Check(t, Finetune(t.Context(), options))
}

func TestARunWithoutAScoreSaysHowToGetOne(t *testing.T) {
	var log bytes.Buffer
	pages := source{count: 20}.folder(t)
	options := smallRun(t, pages)
	options.Steps, options.Log = 1, &log
	testenv.Check(t, Pretrain(t.Context(), options))
	if bytes.Contains(read(t, options.Out, "metrics.jsonl"), []byte("validation")) || !strings.Contains(log.String(), "--validation 0.05") {
		t.Errorf("the log says: %s", &log)
	}
	use := apply.Options{Checkpoint: options.Out, Device: options.Device}
	for _, data := range []string{pages, source{count: 20}.parted().folder(t)} {
		_, err := apply.Evaluate(t.Context(), apply.EvaluateOptions{Options: use, Data: data})
		testenv.WantError(t, err, data, "Splits")
	}
	_, err := apply.Evaluate(t.Context(), apply.EvaluateOptions{Options: use, Data: pages, Splits: []string{"train"}})
	testenv.Check(t, err)
}
