package trainer

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"foxing/internal/option"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/model"
)

// resume reads the saved state and moves the feed to where it was.
func (r *run) resume(ctx context.Context, head model.Head) (checkpoint.State, error) {
	out, layout := r.options.Out, r.objective.Layout()
	if !head.Fits(r.head) || !slices.Equal(head.Words, r.head.Words) {
		return checkpoint.State{}, option.Errorf("%s is a run for %s; for %s, pass it as {Init|--init} and use another {Out|--out}", out, head, r.head)
	}
	state, err := checkpoint.LoadState(out, layout)
	if err != nil {
		return state, err
	}
	if state.Seed != r.options.Seed {
		return state, option.Errorf("%s was started with {Seed|--seed} %d; with another it would replay data that it has seen", out, state.Seed)
	}
	if was := r.record.Reader; was != "" && r.source != nil && was != r.source.ID {
		return state, option.Errorf("%s learnt from another reading of the images; give the same {Reader|--reader} or {OCRText|--ocr-text}, "+
			"or pass it as {Init|--init} and use another {Out|--out}", out)
	}
	if err := r.checkInit(ctx, state.Began); err != nil {
		return state, err
	}
	if len(state.Position) > 0 && !state.Position[:1].Recorded() {
		state.Held = nil // they overlap with rows that were trained on
	}
	// A kill between the two writes of a checkpoint leaves the model behind the state.
	published := int64(-1)
	if checkpoint.HasModel(out) {
		saved, err := checkpoint.Open(ctx, out)
		if err != nil {
			return state, fmt.Errorf("%w; delete that file, and the run goes on from the weights in the optimiser's state", err)
		}
		published = saved.Step
		saved.Close()
	}
	if published != state.Published {
		if state.Published != state.Step { // the best weights are gone
			state.Published, state.Best = state.Step, nil
		}
		if err := checkpoint.Save(out, r.network, layout, state.Optimiser.Weights, state.Step); err != nil {
			return state, err
		}
	}
	return state, nil
}

// checkInit refuses to resume for other first weights than the run had. Those may have moved, and
// need not be there any more.
func (r *run) checkInit(ctx context.Context, began model.Kind) error {
	given, was := r.options.Init, r.record.Init
	if given == "" {
		return nil
	}
	same := began != ""
	start, err := checkpoint.Open(ctx, given)
	switch {
	case err != nil:
		same = same && (was == nil || was.Name == filepath.Base(given))
	case was == nil: // release 0.1.0 kept only the kind
		start.Close()
		same = start.Head.Kind == began
	default:
		defer start.Close()
		weights := make([]float32, r.objective.Layout().Size)
		_, err := start.Weights(weights, r.objective.Layout(), r.head, r.options.Seed)
		same = err == nil && identifyInit(given, weights).Fingerprint == was.Fingerprint
	}
	if !same {
		return option.Errorf("%s did not start from the weights in %s; leave out {Init|--init} to resume it, or use another {Out|--out}", r.options.Out, given)
	}
	return nil
}

// HasRun reports whether a folder holds a run to resume.
func HasRun(folder string) bool { return checkpoint.HasState(folder) }

// Position returns the index from which `synth generate --start` goes on for a run: 0 if it has
// not been saved yet.
func Position(folder string) (int64, error) {
	if !checkpoint.HasState(folder) {
		return 0, nil
	}
	progress, err := checkpoint.ReadProgress(folder)
	return progress.Position.NextIndex(), err
}
