package trainer

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"foxing/datasets/store"
	"foxing/trainer/checkpoint"
	"foxing/trainer/device"
	"foxing/trainer/model"
	"foxing/trainer/objective"
)

// UseOptions say which trained model to apply, and where.
type UseOptions struct {
	Checkpoint string // a run folder, a folder in Hugging Face's layout, or a name on the hub
	Tokenizer  string // for a checkpoint that needs one and has none
	Batch      int    // 0 picks one that suits the device
	Device     device.Options
	Log        io.Writer // progress and messages; may be nil
}

// Batches past these sizes are no faster.
const gpuBatch, cpuBatch = 64, 8

// loaded is a trained model on its device.
type loaded struct {
	*runner
	checkpoint.Network
	fingerprint string // of an encoder for embeddings: the same for two exactly when those are
}

// pages stands for the manifest of a user's scans, which are cut to pages of the model's size.
var pages = &store.Manifest{}

// load puts a checkpoint on the device for one purpose, and refuses one that was not trained for it
// or cannot read the data, whose manifest may be nil. The caller closes the device.
func (o UseOptions) load(ctx context.Context, purpose model.Head, name string, data *store.Manifest) (*loaded, error) {
	m, err := checkpoint.Open(ctx, o.Checkpoint)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	if purpose, err = o.admit(ctx, m, purpose, name, data); err != nil {
		return nil, err
	}
	d, err := device.Open(o.Device)
	if err != nil {
		return nil, err
	}
	var goal objective.Objective
	if purpose.Kind == model.Pretraining {
		goal = pretrainingObjective(m.Config, 0, objective.ShapesFor(d))
	} else {
		goal = objective.NewReading(m.Config, purpose, m.Tokenizer, objective.ShapesFor(d))
	}
	batch := min(max(cpuWeightSamples/goal.Layout().Size, 1), cpuBatch)
	if d.GPU {
		batch = gpuBatch
	}
	batch = (cmp.Or(o.Batch, batch) + d.Replicas - 1) / d.Replicas * d.Replicas
	l := &loaded{runner: newRunner(d, goal, batch), Network: m.Network}
	l.weights, err = d.Fill(goal.Layout().Size, func(weights []float32) error {
		fresh, err := m.Weights(weights, goal.Layout(), purpose, 0)
		if err == nil && len(fresh) > 0 {
			err = fmt.Errorf("%s lacks the weights of its %s", o.Checkpoint, fresh[0])
		}
		if c := m.Config; purpose.Kind == model.Embeddings {
			l.fingerprint = checkpoint.Fingerprint(weights, c.Heads, c.NormEpsilon, c.Mean, c.Deviation)
		}
		return err
	})
	if err != nil {
		d.Close()
		return nil, err
	}
	return l, nil
}

// admit readies a checkpoint for a purpose and a dataset, and returns the head to build. Any encoder
// of images gives embeddings.
func (o UseOptions) admit(ctx context.Context, m *checkpoint.Model, purpose model.Head, name string, data *store.Manifest) (model.Head, error) {
	if family := familyFor(m.Config.Family, data); m.Preset == "" && family != m.Config.Family {
		m.Config.Family, m.Config.Training = family, model.DefaultConfig(family).Training
	}
	c := m.Config
	switch embeds := purpose.Kind == model.Embeddings; {
	case data == pages && c.Strips():
		return purpose, fmt.Errorf("%s is a %s model, which reads strips of text; this takes a model of pages, such as phd", o.Checkpoint, c.Family)
	case embeds && (c.TextOnly || c.Family == model.LLaMA):
		return purpose, fmt.Errorf("%s has no encoder of images to embed them with", o.Checkpoint)
	case embeds:
	case m.Head.Fits(purpose):
		purpose.Words = m.Head.Words
	case purpose.Kind == model.Pretraining:
		return purpose, fmt.Errorf("%s is a model for %s; this takes the checkpoint of `trainer pretrain`", o.Checkpoint, m.Head)
	default:
		return purpose, fmt.Errorf("%s is a model for %s, not for %s; `trainer finetune --init %[1]s` teaches it that", o.Checkpoint, m.Head, purpose)
	}
	tokens := purpose.Kind == model.Pretraining && c.Tokenised()
	if tokens || purpose.Words != nil || c.TextOnly {
		if err := equip(ctx, &m.Network, cmp.Or(o.Tokenizer, setting(data, "tokenizer", o.Checkpoint))); err != nil {
			return purpose, err
		}
	}
	return purpose, checkData(m.Network, name, data, tokens && name != "")
}
