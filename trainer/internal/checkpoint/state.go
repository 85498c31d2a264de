package checkpoint

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/nlpodyssey/safetensors"

	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/learn"
	"foxing/trainer/internal/model"
)

const progressKey = "progress"

// Progress is how far a run has come.
type Progress struct {
	Step     int64         `json:"step"`
	Seed     uint64        `json:"seed"`
	Position feed.Position `json:"position"`
	// Began is the kind of checkpoint that the run started from, if any.
	Began model.Kind `json:"began,omitempty"`
	// Published is the step whose weights belong in model.safetensors: the newest, or the best.
	Published int64 `json:"published"`
	// Best is the validation score of the published step, and Stale counts the validations since.
	Best  *float64 `json:"best,omitempty"`
	Stale int      `json:"stale,omitempty"`
	// Held are the validation rows that came from a stream, which will not send them again.
	Held []HeldRow `json:"held,omitempty"`
}

// HeldRow is a validation sample, whose image is stored as a tensor of PNG bytes.
type HeldRow struct {
	Index  int64       `json:"index"`
	Labels feed.Labels `json:"labels"`
	PNG    []byte      `json:"-"`
}

// State is everything that a run resumes from. It holds its own copy of the weights, so that one
// rename commits it all.
type State struct {
	Progress
	Optimiser learn.State
}

func (s *State) vectors() map[string]*[]float32 {
	return map[string]*[]float32{"weights.": &s.Optimiser.Weights, "first.": &s.Optimiser.First, "second.": &s.Optimiser.Second}
}

func heldName(i int) string { return fmt.Sprint("held.", i) }

// HasState reports whether a run has been saved in the folder.
func HasState(folder string) bool { return exists(filepath.Join(folder, stateName)) }

// HasModel reports whether the folder holds a network's weights.
func HasModel(folder string) bool { return findWeights(folder) != "" }

// SaveState writes the state, and first the configuration that it needs to be understood.
func SaveState(folder string, n Network, layout *model.Layout, state State) error {
	v := views{}
	for prefix, flat := range state.vectors() {
		for _, t := range layout.Tensors {
			if t.Within(*flat) {
				v.addFloats(prefix+t.Name, t.Shape, t.In(*flat))
			}
		}
	}
	for i, row := range state.Held {
		v.add(heldName(i), safetensors.U8, []int{len(row.PNG)}, row.PNG)
	}
	progress, err := json.Marshal(state.Progress)
	if err != nil {
		return err
	}
	if err := writeConfig(folder, n); err != nil {
		return err
	}
	return v.write(filepath.Join(folder, stateName), map[string]string{progressKey: string(progress)})
}

// ReadProgress reads how far a run has come, without the weights.
func ReadProgress(folder string) (Progress, error) {
	f, err := openTensors(filepath.Join(folder, stateName))
	if err != nil {
		return Progress{}, err
	}
	defer f.close()
	return progressOf(f)
}

func progressOf(f tensorFile) (progress Progress, err error) {
	if err := json.Unmarshal([]byte(f.metadata[progressKey]), &progress); err != nil {
		return Progress{}, damaged(f.path, err)
	}
	return progress, nil
}

// LoadState reads all of a saved run.
func LoadState(folder string, layout *model.Layout) (State, error) {
	f, err := openChecked(filepath.Join(folder, stateName))
	if err != nil {
		return State{}, err
	}
	defer f.close()
	progress, err := progressOf(f)
	if err != nil {
		return State{}, err
	}
	state := State{Progress: progress, Optimiser: learn.State{Step: progress.Step}}
	for prefix, flat := range state.vectors() {
		size := layout.Moving()
		if flat == &state.Optimiser.Weights {
			size = layout.Size
		}
		*flat = make([]float32, size)
		for _, t := range layout.Tensors {
			if !t.Within(*flat) {
				continue
			}
			if err := f.read(prefix+t.Name, t, *flat); err != nil {
				return State{}, err
			}
		}
	}
	for i := range state.Held {
		state.Held[i].PNG, err = io.ReadAll(f.tensors[heldName(i)].reader())
		if err != nil {
			return State{}, err
		}
	}
	return state, nil
}
