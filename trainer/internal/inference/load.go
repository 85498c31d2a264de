package inference

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"foxing/internal/hub"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/wording"
)

// Options say which trained model to load, and where. They are the public options of package apply.
type Options struct {
	Checkpoint, Tokenizer string
	Batch                 int
	Device                string
	Devices               int
	Precision             string
	Log                   io.Writer
	Reader                string
	OCRText               bool
}

// Batches past these sizes are no faster.
const gpuBatch, cpuBatch = 64, 8

// CPUWeightSamples bounds weights × samples in one pass on a CPU, whose activations come to about
// 8 bytes for each: under 2 GB. A GPU says when it is full, but a host just kills the process.
const CPUWeightSamples = 200_000_000

// CPUSamples returns how many samples fit in one pass on a CPU. A text is under half as long as a page.
func CPUSamples(o objective.Objective) int {
	if _, reads := o.(*objective.Text); reads {
		return max(2*CPUWeightSamples/o.Layout().Moving(), 1)
	}
	return max(CPUWeightSamples/o.Layout().Size, 1)
}

// Model is a trained model on its device.
type Model struct {
	*Runner
	checkpoint.Network
	Fingerprint string // of an encoder for embeddings: the same for two exactly when those are
	words       *wording.Source
}

// Close frees the device.
func (m *Model) Close() {
	m.Device.Close()
	m.words.Close()
}

// LoadForScans loads a model of pages, to which a user's scans can be cut.
func LoadForScans(ctx context.Context, o Options, purpose model.Kind) (*Model, error) {
	return load(ctx, o, model.Head{Kind: purpose}, feed.Data{}, func(n *checkpoint.Network) error {
		if n.Config.Family == model.Lettering {
			return errReader(o.Checkpoint)
		}
		if n.Config.Family.IsText() {
			return errText(o.Checkpoint)
		}
		if n.Config.Strips() {
			return fmt.Errorf("%s is a %s model, which reads strips of text; this takes a model of pages, such as phd", o.Checkpoint, n.Config.Family)
		}
		return nil
	})
}

// Load puts a checkpoint on the device for one purpose, and refuses one that was not trained for it
// or cannot read the data, which may be the zero value.
func Load(ctx context.Context, o Options, purpose model.Head, data feed.Data) (*Model, error) {
	return load(ctx, o, purpose, data, func(n *checkpoint.Network) error { return n.CheckImages(data) })
}

func load(ctx context.Context, o Options, purpose model.Head, data feed.Data, check func(*checkpoint.Network) error) (*Model, error) {
	saved, err := checkpoint.Open(hub.Showing(ctx, o.Log), o.Checkpoint)
	if err != nil {
		return nil, err
	}
	defer saved.Close()
	n := &saved.Network
	if family := checkpoint.FamilyFor(n.Config.Family, data); n.Preset == "" && family != n.Config.Family {
		n.Config.Family, n.Config.Training = family, model.DefaultConfig(family).Training
	}
	if err := cmp.Or(checkPurpose(o.Checkpoint, n, purpose), check(n)); err != nil {
		return nil, err
	}
	reading := wording.Options{Reader: o.Reader, OCRText: o.OCRText}
	if n.Config.Family.IsText() {
		words, err := wording.Open(ctx, reading, data)
		if err != nil {
			return nil, err
		}
		return onDevice(o, saved, purpose, words)
	} else if err := reading.Refuse(n.Config.Family); err != nil {
		return nil, err
	}
	if purpose.Kind != model.Embeddings {
		purpose.Words = n.Head.Words
	}
	if purpose.Kind == model.Pretraining && n.Config.Tokenised() || purpose.Words != nil || n.Config.TextOnly {
		if err := n.EnsureTokenizer(ctx, cmp.Or(o.Tokenizer, data.Tokenizer, o.Checkpoint)); err != nil {
			return nil, err
		}
	}
	return onDevice(o, saved, purpose, nil)
}

// checkPurpose refuses a network with the wrong head. Any encoder of images gives embeddings.
func checkPurpose(name string, n *checkpoint.Network, purpose model.Head) error {
	switch embeds := purpose.Kind == model.Embeddings; {
	case n.Config.Family == model.Lettering && purpose.Kind != model.Pretraining:
		return errReader(name)
	case n.Config.Family.IsText() && (embeds || purpose.Kind == model.Pretraining):
		return errText(name)
	case embeds && (n.Config.TextOnly || n.Config.Family == model.LLaMA):
		return fmt.Errorf("%s has no encoder of images to embed them with", name)
	case embeds || n.Head.Fits(purpose):
		return nil
	case purpose.Kind == model.Pretraining:
		return fmt.Errorf("%s is a model for %s; this takes the checkpoint of `trainer pretrain`", name, n.Head)
	}
	return fmt.Errorf("%s is a model for %s, not for %s; `trainer finetune` teaches it that", name, n.Head, purpose)
}

func errReader(name string) error {
	return fmt.Errorf("%s is a reader, which is for `scans read`; this takes a model of pages, such as phd", name)
}

func errText(name string) error {
	return fmt.Errorf("%s is a text model, which is for datasets with labels, `scans ask` and `scans index`; this takes a model of pixels, such as phd", name)
}

// onDevice takes over the source of a text model's words.
func onDevice(o Options, saved *checkpoint.Model, purpose model.Head, words *wording.Source) (*Model, error) {
	d, err := device.Open(device.Options{Kind: o.Device, Replicas: o.Devices, Precision: o.Precision})
	if err != nil {
		words.Close()
		return nil, err
	}
	c := saved.Config
	var goal objective.Objective
	switch {
	case words != nil:
		goal = objective.NewText(c, purpose, saved.Tokenizer, objective.ShapesFor(d), words.Read)
	case purpose.Kind == model.Pretraining:
		goal = objective.ForPretraining(c, 0, objective.ShapesFor(d))
	default:
		goal = objective.NewTask(c, purpose, saved.Tokenizer, objective.ShapesFor(d))
	}
	batch := min(CPUSamples(goal), cpuBatch)
	if d.GPU {
		batch = gpuBatch
	}
	batch = (cmp.Or(o.Batch, batch) + d.Replicas - 1) / d.Replicas * d.Replicas
	m := &Model{Runner: NewRunner(d, goal, batch), Network: saved.Network, words: words}
	m.Weights, err = d.Fill(goal.Layout().Size, func(weights []float32) error {
		fresh, err := saved.Weights(weights, goal.Layout(), purpose, 0)
		if err == nil && len(fresh) > 0 {
			err = fmt.Errorf("%s lacks the weights of its %s", o.Checkpoint, fresh[0])
		}
		if purpose.Kind == model.Embeddings {
			m.Fingerprint = checkpoint.Fingerprint(weights, c.Heads, c.NormEpsilon, c.Mean, c.Deviation)
		}
		return err
	})
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}
