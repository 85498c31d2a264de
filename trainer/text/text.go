// Package text runs text models of the BERT family on the CPU: BERT, DistilBERT, RoBERTa, XLM-R and
// CamemBERT, from a folder or the Hugging Face hub. Texts go in, and their meanings come out as
// vectors, or the words that answer a question.
package text

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/tokens"
)

// passTokens go through the network at once: enough to be worth a pass over the weights, and few
// enough for the rest to stay in the CPU's cache.
const passTokens = 1024

// network is a text model in memory.
type network struct {
	framer  tokens.Framer
	device  *device.Device
	weights device.Array
	id      string
	compute func(in []*model.Node) []*model.Node

	mutex sync.Mutex
	idle  []*device.Program // each serves one goroutine at a time
}

// load reads a model's weights for a head. Finish turns what the model puts out into the results.
// The settings are whatever else decides those.
func (n *network) load(name string, stored *checkpoint.Model, head model.Head, finish func(out, lengths *model.Node) *model.Node, settings ...any) (err error) {
	encoder := model.NewTextModel(stored.Config, head)
	n.compute = func(in []*model.Node) []*model.Node {
		texts := device.Unpack[model.Texts[*model.Node]](in[1:])
		return []*model.Node{finish(encoder.Forward(model.NewPass(&encoder.Layout, in[0], n.device.DType, nil), texts), texts.Lengths)}
	}
	n.device, err = device.Open(device.Options{Kind: "cpu"})
	if err != nil {
		return err
	}
	n.weights, err = n.device.Fill(encoder.Size, func(weights []float32) error {
		fresh, err := stored.Weights(weights, &encoder.Layout, head, 0)
		if err == nil && len(fresh) > 0 {
			return fmt.Errorf("%s lacks the weights of its %s", name, fresh[0])
		}
		c := stored.Config
		n.id = checkpoint.Fingerprint(weights, c.Heads, c.NormEpsilon, n.framer.SHA256(), n.framer.Limit, settings)
		return err
	})
	if err != nil {
		n.device.Close()
	}
	return err
}

// Close frees the model's memory.
func (n *network) Close() { n.device.Close() }

// ID is the same for two models exactly when their results are.
func (n *network) ID() string { return n.id }

// run returns the results of each sequence.
func (n *network) run(ctx context.Context, sequences []tokens.Sequence) ([][]float32, error) {
	program := n.hire()
	defer n.release(program)
	order := make([]int, len(sequences))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(sequences[b].IDs), len(sequences[a].IDs)) })
	results := make([][]float32, len(sequences))
	for len(order) > 0 {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		var batch []tokens.Sequence
		for _, i := range order[:min(len(order), max(passTokens/len(sequences[order[0]].IDs), 1))] {
			batch = append(batch, sequences[i])
		}
		values, err := n.pass(program, batch)
		if err != nil {
			return nil, err
		}
		for own := range slices.Chunk(values, len(values)/len(batch)) {
			results[order[0]], order = own, order[1:]
		}
	}
	return results, nil
}

func (n *network) pass(program *device.Program, batch []tokens.Sequence) ([]float32, error) {
	inputs, err := n.device.Shard(device.Pack(n.framer.Pack(batch, true))...)
	if err != nil {
		return nil, err
	}
	defer device.Free(inputs...)
	outputs, err := program.Run(append([]device.Array{n.weights}, inputs...)...)
	if err != nil {
		return nil, err
	}
	defer device.Free(outputs...)
	return device.Read[float32](outputs[0])
}

func (n *network) hire() *device.Program {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if len(n.idle) == 0 {
		return n.device.Program("text model", n.compute)
	}
	program := n.idle[len(n.idle)-1]
	n.idle = n.idle[:len(n.idle)-1]
	return program
}

func (n *network) release(program *device.Program) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.idle = append(n.idle, program)
}
