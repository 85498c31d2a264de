package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/core/graph"
)

// Kind is what a network puts out.
type Kind string

// The kinds of network.
const (
	Pixels     Kind = "pixels"     // the masked patches; this is [MAE]
	Embeddings Kind = "embeddings" // the mean of the patches' states
	Classes    Kind = "classes"
	Score      Kind = "score"
	Answers    Kind = "answers" // for each patch, whether it holds the answer
)

// Head describes what follows the encoder.
type Head struct {
	Kind    Kind     `json:"kind"`
	Task    string   `json:"task,omitempty"`
	Classes []string `json:"classes,omitempty"`
}

// Fits reports whether two heads' outputs mean the same.
func (h Head) Fits(other Head) bool {
	return h.Kind == other.Kind && slices.Equal(h.Classes, other.Classes)
}

func (h Head) String() string {
	switch h.Kind {
	case Pixels:
		return "filling in masked pixels"
	case Classes:
		return fmt.Sprintf("classifying %s (%s)", h.Task, strings.Join(h.Classes, ", "))
	case Score:
		return "scoring " + h.Task
	case Answers:
		return "answering questions"
	}
	return string(h.Kind)
}

const (
	// poolerEpsilon is PyTorch's default, which PIXEL's head leaves alone.
	poolerEpsilon = 1e-5
	// encoderPrefix starts the names of the encoder's tensors.
	encoderPrefix = "vit."
)

// InEncoder reports whether the tensor belongs to the encoder, which all networks share.
func (t *Tensor) InEncoder() bool { return strings.HasPrefix(t.Name, encoderPrefix) }

// Reader is the encoder on unmasked images, with one of PIXEL's heads.
type Reader struct {
	Layout
	kind               Kind
	encoder            encoder
	pooler, classifier linear
	poolerNorm         layerNorm
}

// NewReader declares the network. The configuration must pass [Config.Check].
func NewReader(c Config, head Head) *Reader {
	m := &Reader{kind: head.Kind}
	l := &m.Layout
	m.encoder = newEncoder(l, c, Undecayed)
	outputs := map[Kind]int{Classes: len(head.Classes), Score: 1, Answers: 2}[head.Kind]
	if head.Kind == Classes || head.Kind == Score {
		m.pooler = newLinear(l, "pooler.linear", c.Width, c.Width)
		m.poolerNorm = newLayerNorm(l, "pooler.ln", c.Width, poolerEpsilon)
	}
	if outputs > 0 {
		m.classifier = newLinear(l, "classifier", c.Width, outputs)
		m.classifier.weight.start = normal(tokenDeviation) // so that the first predictions are near even
	}
	l.seal()
	return m
}

// Apply reads an image's first patches, uint8 [batch, patch, PatchValues], of which attention sees
// as many as lengths says (int32 [batch], or nil for all). The result is f32: [batch, patch, 2]
// for answers, and otherwise [batch, width, classes or 1].
func (m *Reader) Apply(p *Pass, patches, lengths *Node) *Node {
	batch, rate := size(patches, 0), m.encoder.config.Dropout
	states := m.encoder.read(p, patches, lengths)
	switch m.kind {
	case Embeddings:
		return MeanOverPatches(unrows(widen(states), batch), lengths)
	case Answers:
		return unrows(m.classifier.apply(p, widen(p.dropout(states, rate))), batch)
	}
	pooled := p.dropout(m.poolerNorm.apply(p, gelu(m.pooler.apply(p, states))), rate)
	return m.classifier.apply(p, MeanOverPatches(unrows(widen(pooled), batch), lengths))
}

// MeanOverPatches averages x [batch, patch, value] over each image's attended patches.
func MeanOverPatches(x, lengths *Node) *Node {
	if lengths == nil {
		return graph.ReduceMean(x, 1)
	}
	weights := graph.Div(attended(lengths, size(x, 1)), graph.InsertAxes(widen(lengths), -1))
	return graph.ReduceSum(graph.Mul(x, graph.InsertAxes(weights, -1)), 1)
}
