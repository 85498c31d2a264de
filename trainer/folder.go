package trainer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"foxing/internal/files"
	"foxing/internal/option"
	"foxing/internal/tokenizer"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/preset"
	"foxing/trainer/internal/report"
)

const recordName, picturesName = "training.json", "reconstructions.png"

// record is training.json, the first file that a run writes.
type record struct {
	preset.Plan
	// Files are those of the folder that the run writes. It touches no other.
	Files  []string        `json:"foxing_files"`
	Init   *initialWeights `json:"init,omitempty"`
	Reader string          `json:"reader,omitempty"` // identifies what gives a text model its words
	// Unvalidated is a step whose validation was cut short, and is still to be done.
	Unvalidated int64 `json:"unvalidated_step,omitempty"`

	unlisted bool // a run was saved here, but no list of its files is left, as by release 0.1.0
}

// initialWeights identify the checkpoint that a run started from.
type initialWeights struct {
	Name        string `json:"name"`
	Fingerprint string `json:"fingerprint"`
}

func identifyInit(name string, weights []float32) *initialWeights {
	return &initialWeights{filepath.Base(name), checkpoint.Fingerprint(weights)}
}

// readRecord returns an empty record where the file is absent or another program's.
func readRecord(folder string) (r record, _ error) {
	if err := files.ReadJSON(filepath.Join(folder, recordName), &r); err == nil && r.Files != nil {
		return r, nil
	}
	if !checkpoint.HasState(folder) {
		return record{}, nil
	}
	if _, err := checkpoint.ReadProgress(folder); err != nil {
		return record{}, fmt.Errorf("%s holds no run that can be resumed: %w", folder, err)
	}
	return record{unlisted: true}, nil
}

func (r *record) write(folder string) error {
	return files.ReplaceJSON(filepath.Join(folder, recordName), r)
}

// own adds names to the run's files, unless a file of someone else's has one of them.
func (r *record) own(folder string, names []string) error {
	for _, name := range names {
		if slices.Contains(r.Files, name) {
			continue
		}
		path := filepath.Join(folder, name)
		if _, err := os.Lstat(path); err == nil && !r.unlisted {
			return option.Errorf("the run would replace %s, which it did not write; move that, or use another {Out|--out}", path)
		}
		r.Files = append(r.Files, name)
	}
	return nil
}

// fileNames lists all that the run may write.
func (r *run) fileNames() []string {
	names := []string{
		recordName, "config.json", "preprocessor_config.json", "model.safetensors", "optimizer.safetensors", "metrics.jsonl", "loss.png",
		report.EventsName,
	}
	if r.network.Config.Family.IsText() {
		names = append(names, checkpoint.TokenizerSettingsName)
	}
	if r.network.Tokenizer != nil {
		names = append(names, tokenizer.FileName)
	}
	if r.network.Config.Family == model.Lettering {
		names = append(names, checkpoint.VocabularyName, readingName)
	}
	if r.options.RecordBatches {
		names = append(names, "batches.jsonl")
	}
	if masked, ok := r.objective.(*objective.Masked); ok && masked.PredictsPatches() {
		names = append(names, picturesName)
	}
	return names
}

// claim makes the run folder and keeps other trainers out of it.
func claim(folder string) (release func(), err error) {
	_, absent := os.Stat(folder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	handle, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	// A file system without locks gives another error, and is no reason to stop.
	if errors.Is(files.TryLock(handle), files.ErrLocked) {
		err = fmt.Errorf("another trainer is running in %s", folder)
	} else if checkpoint.HasModel(folder) && !checkpoint.HasState(folder) {
		err = option.Errorf("%s holds a model but no run to resume; start from it with {Init|--init} %[1]s and another {Out|--out}", folder)
	}
	if err != nil {
		return nil, errors.Join(err, handle.Close())
	}
	return func() {
		if errors.Is(absent, fs.ErrNotExist) {
			_ = os.Remove(folder) // only if nothing came of the run
		}
		_ = handle.Close()
	}, nil
}
