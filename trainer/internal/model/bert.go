package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/core/graph"
)

// IsText reports whether the family is one of BERT's, which read text and no pixels.
func (f Family) IsText() bool { return f == BERT || f == DistilBERT || f.likeRoBERTa() }

func (f Family) likeRoBERTa() bool {
	return slices.Contains([]Family{RoBERTa, XLMRoBERTa, CamemBERT}, f)
}

// firstPosition is the row of a text model's table of positions at which a text starts.
func (c Config) firstPosition() int {
	if c.Family.likeRoBERTa() {
		return c.PadToken + 1
	}
	return 0
}

// MaxTokens is the most that a text model reads at once.
func (c Config) MaxTokens() int { return c.MaxPositions - c.firstPosition() }

// Texts is a batch for a text model. Short texts share a row, so that next to no work goes on padding.
type Texts[T any] struct {
	// Tokens, their Types, and their Places within their texts are int32 [row, slot]. Padding has the place 0.
	Tokens, Types, Places T
	// Starts and Lengths are int32 [text]: the slot of its first token, counted through all rows, and how many it has.
	Starts, Lengths T
}

// TextModel is an encoder of the BERT family, with the head that transformers gives it for a task.
type TextModel struct {
	Layout
	config                  Config
	kind                    Kind
	words, positions, types *Tensor
	firstNorm               norm
	layers                  []textLayer
	pooler, output          linear
}

// textLayer normalises after each of its halves, where a [block] does so before.
type textLayer struct {
	attention                 attention
	feedForward               feedForward
	attentionNorm, outputNorm norm
}

// distilNames turn BERT's names for the parts of a layer into DistilBERT's.
var distilNames = strings.NewReplacer(
	"encoder.", "transformer.", "self.query", "q_lin", "self.key", "k_lin", "self.value", "v_lin",
	"attention.output.dense", "attention.out_lin", "attention.output.LayerNorm", "sa_layer_norm",
	"intermediate.dense", "ffn.lin1", "output.dense", "ffn.lin2", "output.LayerNorm", "output_layer_norm")

// NewTextModel declares the network. The configuration must pass [Config.Check].
func NewTextModel(c Config, head Head) *TextModel {
	m := &TextModel{Layout: Layout{mostlyFrozen: true}, config: c, kind: head.Kind}
	l, prefix := &m.Layout, string(c.Family)+"."
	defer l.seal()
	if c.Family.likeRoBERTa() {
		prefix = "roberta."
	}
	table := func(name string, role Role, rows int) *Tensor {
		return l.add(prefix+"embeddings."+name+"_embeddings.weight", role, normal(tokenDeviation), rows, c.Width)
	}
	l.begin(Body)
	// The words are half to five sixths of the weights, and a task's few thousand rows would move few of them.
	m.words, m.positions = table("word", Frozen, c.Vocabulary), table("position", Undecayed, c.MaxPositions)
	if c.TokenTypes > 0 {
		m.types = table("token_type", Undecayed, c.TokenTypes)
	}
	m.firstNorm = newLayerNorm(l, prefix+"embeddings.LayerNorm", c.Width, c.NormEpsilon)
	for number := range c.Layers {
		m.layers = append(m.layers, newTextLayer(l, c, prefix, number))
	}
	m.declareHead(head)
	return m
}

func newTextLayer(l *Layout, c Config, prefix string, number int) textLayer {
	name := func(part string) string {
		part = fmt.Sprintf("encoder.layer.%d.%s", number, part)
		if c.Family == DistilBERT {
			part = distilNames.Replace(part)
		}
		return prefix + part
	}
	square := func(part string) linear { return newLinear(l, name("attention."+part), c.Width, c.Width) }
	return textLayer{
		attention: attention{
			query: square("self.query"), key: square("self.key"), value: square("self.value"), output: square("output.dense"),
			headSize: c.Width / c.Heads,
		},
		attentionNorm: newLayerNorm(l, name("attention.output.LayerNorm"), c.Width, c.NormEpsilon),
		feedForward: feedForward{
			expand:       []linear{newLinear(l, name("intermediate.dense"), c.Width, c.Inner)},
			nonlinearity: gelu,
			contract:     newLinear(l, name("output.dense"), c.Inner, c.Width),
		},
		outputNorm: newLayerNorm(l, name("output.LayerNorm"), c.Width, c.NormEpsilon),
	}
}

func (m *TextModel) declareHead(head Head) {
	l, c := &m.Layout, m.config
	layer := func(part Part, name string, outputs int) linear {
		l.begin(part)
		made := newLinear(l, name, c.Width, outputs)
		made.weight.start = normal(tokenDeviation)
		return made
	}
	switch outputs := max(len(head.Classes), 1); {
	case head.Kind == Embeddings:
	case head.Kind == Answers:
		m.output = layer(TaskHead, "qa_outputs", 2)
	case c.Family == BERT:
		m.pooler, m.output = layer(pooler, "bert.pooler.dense", c.Width), layer(TaskHead, "classifier", outputs)
	case c.Family == DistilBERT:
		m.pooler, m.output = layer(TaskHead, "pre_classifier", c.Width), layer(TaskHead, "classifier", outputs)
	default:
		m.pooler, m.output = layer(TaskHead, "classifier.dense", c.Width), layer(TaskHead, "classifier.out_proj", outputs)
	}
}

// Forward returns f32 [text, classes or 1] for classes or a score. Otherwise each text has a row's
// length of values, of which its own come first: [text, slot, width] for embeddings, and for answers
// [text, slot, 2], the logits of starting and of ending there.
func (m *TextModel) Forward(p *Pass, in Texts[*Node]) *Node {
	slots := in.Tokens.Shape().Size()
	starts := graph.ModScalar(in.Starts, slots) // each replica has its share of the rows
	if m.kind == Classes || m.kind == Score {
		return m.classify(p, m.encode(p, in, starts))
	}
	x := CastF32(m.encode(p, in, nil))
	if m.kind == Answers {
		x = m.output.apply(p, x)
	}
	place := graph.Iota(x.Graph(), graph.BroadcastToDims(graph.InsertAxes(starts, -1), size(starts, 0), size(in.Tokens, 1)).Shape(), 1)
	return lookUp(x, graph.MinScalar(graph.Add(graph.InsertAxes(starts, -1), place), slots-1))
}

// encode returns the states [slot, width] of the given slots, or with nil of all.
func (m *TextModel) encode(p *Pass, in Texts[*Node], only *Node) *Node {
	c := m.config
	x := graph.Add(p.frozenRows(m.words, in.Tokens), lookUp(p.master(m.positions), graph.AddScalar(in.Places, c.firstPosition())))
	if m.types != nil {
		x = graph.Add(x, lookUp(p.master(m.types), in.Types))
	}
	x = p.dropout(m.firstNorm.apply(p, rows(x)), c.Dropout)
	// A text is known by the slot at which it starts.
	s := span{batch: size(in.Tokens, 0), texts: graph.Sub(graph.Iota(x.Graph(), in.Places.Shape(), 1), in.Places)}
	for i, layer := range m.layers {
		x = graph.Add(x, p.dropout(layer.attention.apply(p, x, s), c.Dropout))
		if only != nil && i == len(m.layers)-1 {
			x = lookUp(x, only)
		}
		x = layer.attentionNorm.apply(p, x)
		x = layer.outputNorm.apply(p, graph.Add(x, p.dropout(layer.feedForward.apply(p, x), c.Dropout)))
	}
	return x
}

func (m *TextModel) classify(p *Pass, first *Node) *Node {
	pooled := m.pooler.apply(p, CastF32(first))
	if m.config.Family == DistilBERT {
		pooled = graph.MaxScalar(pooled, 0)
	} else {
		pooled = graph.Tanh(pooled)
	}
	return m.output.apply(p, CastF32(p.dropout(pooled, m.config.Dropout)))
}

// frozenRows is [lookUp] straight from the flat vector, which spares a copy of the whole table.
func (p *Pass) frozenRows(table *Tensor, numbers *Node) *Node {
	width := table.Shape[1]
	starts := graph.AddScalar(graph.MulScalar(numbers, width), table.offset)
	return graph.StopGradient(graph.GatherSlices(p.flat, []int{0}, graph.InsertAxes(starts, -1), []int{width}, false))
}
