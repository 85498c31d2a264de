// Package objective pairs each network with what it is asked to do: samples are packed into the
// tensors of a batch, and a graph turns those into losses and predictions.
package objective

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/learn"
	"foxing/trainer/internal/model"
)

// Objective can be computed on samples.
type Objective interface {
	learn.Objective
	// Check reports a decoded sample that the network cannot read.
	Check(sample feed.Sample) error
	// Pack turns checked samples into a batch, which [device.Pack] lists and Compute gets back from
	// [device.Unpack]. It is safe for concurrent use.
	Pack(samples []feed.Sample) []device.Host
}

// Prepare decodes or reads samples in place, checks them, and packs them as one batch.
func Prepare(o Objective, samples []feed.Sample) ([]device.Host, error) {
	text, reads := o.(*Text)
	ready := (*feed.Sample).Decode
	if reads {
		ready = text.read
	}
	for i := range samples {
		if err := ready(&samples[i]); err != nil {
			return nil, err
		}
		im, first := samples[i].Image, samples[0].Image
		err := o.Check(samples[i])
		_, cutsLines := o.(*Letters)
		if err == nil && !cutsLines && !reads && im.Bounds() != first.Bounds() {
			err = fmt.Errorf("it is %d wide, and others in its batch are %d", im.Width, first.Width)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", samples[i], err)
		}
	}
	return o.Pack(samples), nil
}

// ForPretraining returns the objective of a network's family. The seed decides the masks.
func ForPretraining(c model.Config, seed uint64, shapes Shapes) Objective {
	switch c.Family {
	case model.LLaMA:
		return NewLanguage(c, shapes)
	case model.Lettering:
		return NewLetters(c, seed)
	default:
		return NewMasked(c, seed, shapes)
	}
}

// sumWithin adds up each row of x [batch, place] as far as its length.
func sumWithin(x, lengths *model.Node) *model.Node {
	return graph.ReduceSum(graph.Mul(x, model.Attended(lengths, x.Shape().Dim(1))), 1)
}

func checkTokens(c model.Config, lists ...[]int32) error {
	for _, list := range lists {
		for _, id := range list {
			if c.Tokenised() && (id < 0 || int(id) >= c.Vocabulary) {
				return fmt.Errorf("it has the token %d, but the model knows %d", id, c.Vocabulary)
			}
		}
	}
	return nil
}
