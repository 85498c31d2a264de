package trainer

import (
	"context"
	"fmt"
	"slices"

	"foxing/trainer/checkpoint"
	"foxing/trainer/model"
)

// resume reads the saved state and moves the feed to where it was.
func (r *run) resume(ctx context.Context, head model.Head) (checkpoint.State, error) {
	out, layout := r.options.Out, r.objective.Layout()
	if !head.Fits(r.head) || !slices.Equal(head.Words, r.head.Words) {
		return checkpoint.State{}, fmt.Errorf("%s is a run for %s; for %s, pass it as --init and use another --out", out, head, r.head)
	}
	state, err := checkpoint.LoadState(out, layout)
	if err != nil {
		return state, err
	}
	if state.Seed != r.options.Seed {
		return state, fmt.Errorf("%s was started with --seed %d; with another it would replay data that it has seen", out, state.Seed)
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
	return state, r.feed.Resume(state.Position, len(state.Held))
}

// Position returns the index from which `synth generate --start` goes on for a run: 0 if it has
// not been saved yet.
func Position(folder string) (int64, error) {
	if !checkpoint.HasState(folder) {
		return 0, nil
	}
	progress, err := checkpoint.ReadProgress(folder)
	return progress.Position.NextIndex(), err
}
